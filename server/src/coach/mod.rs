//! The coach's work for a client that has no engine of its own, as jobs for the bot's threads.
//!
//! A job is taken one short step at a time, so that jobs and the bot's games can take turns.

mod messages;
mod puzzle;
mod review;

use inarow_coach::{Coach, Note, Notebook, Supply, best_moves, hint, judge, line};
use inarow_protocol::v2::{Analysis, Event, Hint};
use inarow_protocol::{Cell, Game, GameId, Referee};

pub(crate) use self::messages::thoughts;
pub(crate) use self::puzzle::Sitting;
pub(crate) use self::review::{ReviewJob, own_game, saved_game};

/// The moves in a hint or an analysis.
const CANDIDATES: usize = 4;

#[derive(Debug)]
pub(crate) enum Job {
    Hint(GameId, Game),
    Analyze(Referee),
    Review(Box<ReviewJob>),
    FindPuzzle(Supply, Notebook),
    /// Without a cell, the player gives up.
    Attempt(Box<Sitting>, Option<Cell>),
}

/// What one step of a job has made.
#[derive(Debug, Default)]
pub(crate) struct Output {
    pub(crate) event: Option<Event>,
    pub(crate) note: Option<Note>,
    /// The connection's puzzles as they now stand.
    pub(crate) sitting: Option<Sitting>,
    pub(crate) rest: Option<Box<Job>>,
}

impl Output {
    fn of(event: impl Into<Event>) -> Self {
        Self { event: Some(event.into()), ..Self::default() }
    }
}

impl Job {
    /// `None` if the engine has no answer, as after its stop signal. `now` is in seconds since
    /// 1970.
    pub(crate) fn step(self, coach: &mut Coach, now: u64) -> Option<Output> {
        match self {
            Self::Hint(id, game) => {
                let first = hint(coach, game.position())?;
                let mut best = best_moves(coach, game.position(), CANDIDATES);
                // The text is about the hint's own move.
                best.sort_by_key(|candidate| candidate.cell != first.cell);
                let best: Vec<_> = best.iter().map(messages::candidate).collect();
                Some(Output::of(Hint::new(id, game.moves().len() as u16 + 1, first.text, best)))
            }
            Self::Analyze(referee) => Some(Output::of(analysis(coach, &referee))),
            Self::Review(review) => review.step(coach),
            Self::FindPuzzle(supply, notebook) => Some(puzzle::find(supply, notebook, coach, now)),
            Self::Attempt(sitting, cell) => sitting.attempt(cell, coach, now),
        }
    }
}

fn analysis(coach: &mut Coach, referee: &Referee) -> Analysis {
    let game = &referee.game;
    let mut before = game.clone();
    let verdict = before.undo().and_then(|cell| judge(coach, before.position(), cell));
    let found = game.turn().map(|_| best_moves(coach, game.position(), CANDIDATES));
    let mut best: Vec<_> = found.iter().flatten().map(messages::candidate).collect();
    if let Some(first) = best.first_mut() {
        first.line = Some(messages::cells(&line(coach, game.position(), first.cell)));
    }
    let mut analysis = ruling(referee).verdict(verdict.as_ref().map(messages::verdict));
    analysis.best = best;
    analysis
}

/// The part of an analysis that the rules alone decide.
pub(crate) fn ruling(referee: &Referee) -> Analysis {
    let game = &referee.game;
    Analysis::new(game.moves(), Vec::new())
        .forbidden(referee.forbidden())
        .legal(referee.legal())
        .result(game.ending().map(|ending| ending.result))
        .line(messages::winning_line(game))
}

/// The coach's word on a game's last move, if it was an error.
pub(crate) fn remark(coach: &mut Coach, id: GameId, game: &Game) -> Option<Event> {
    let verdict = inarow_coach::remark(coach, game)?;
    Some(inarow_protocol::v2::Remark::new(id).verdict(messages::verdict(&verdict)).into())
}
