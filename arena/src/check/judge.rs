//! Says whether a move keeps a position's result, and if not, what kind of mistake it is.

use inarow_engine::solver::Solver;
use inarow_engine::{Engine, Limits, Options};
use inarow_protocol::v2::Start;
use inarow_protocol::{Action, BySide, Cell, Game, Outcome, Referee, Side};

use super::{Answer, Failure};
use crate::player::{Fault, GameState};
use crate::{Control, prove};

const MEMORY: usize = 64 << 20;
/// The nodes in which a position must be solved, if it is to be asked.
pub(super) const NODES_TO_ASK: u64 = 20_000;
/// The nodes for a position that was given, and for one that a player's move leads to.
pub(super) const NODES_TO_JUDGE: u64 = 1_000_000;
/// On a board with more cells, a failure gets the solver's move and not every right one.
const SMALL_BOARD: usize = 49;

/// A kind of wrong answer, the plainest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FailureKind {
    /// No move came.
    NoMove,
    /// No move came, in a position where every move loses.
    NoMoveWhenLost,
    /// The cell is taken, off the board or forbidden.
    Illegal,
    /// A line could be made at once, and the win is gone.
    MissedWin,
    /// The other side can now make its line.
    DidNotBlock,
    /// A longer win is gone.
    MissedForcedWin,
    /// A draw has become a longer loss.
    LostDraw,
}

impl FailureKind {
    /// Its name for programs, and its words for people.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::NoMove => ("no_move", "no move"),
            Self::NoMoveWhenLost => ("no_move_when_lost", "no move when lost"),
            Self::Illegal => ("illegal", "illegal move"),
            Self::MissedWin => ("missed_win", "missed a win"),
            Self::DidNotBlock => ("did_not_block", "did not block"),
            Self::MissedForcedWin => ("missed_forced_win", "missed a forced win"),
            Self::LostDraw => ("lost_draw", "lost a drawn position"),
        }
    }
}

/// A position whose result is proven.
pub(super) struct Question {
    pub(super) game: Game,
    outcome: Outcome,
    best: Cell,
}

impl Question {
    pub(super) fn is_lost(&self) -> bool {
        self.outcome.winner() == Some(!self.game.position().turn())
    }
}

pub(super) struct Judge {
    solver: Solver,
    /// For the rules that the solver does not know.
    engine: Option<Engine>,
    limits: Limits,
}

impl Judge {
    pub(super) fn new(control: &Control) -> Self {
        Self {
            solver: Solver::new(MEMORY, 1),
            engine: None,
            limits: Limits { stop: control.stop(), ..Limits::default() },
        }
    }

    /// The game as a question, if it is unfinished and so many nodes solve it.
    pub(super) fn question(&mut self, game: &Game, nodes: u64) -> Option<Question> {
        // With gravity a node costs far less, and a game's first half needs more of them.
        self.limits.nodes = Some(if game.rules().has_gravity() { 10 * nodes } else { nodes });
        game.turn()?;
        let (outcome, best) = if Solver::knows(game.rules()) {
            self.solver.solve(game.position(), &self.limits).map(|it| (it.outcome, it.best))?
        } else {
            let new = || Engine::new(Options { memory: MEMORY, threads: 1 });
            prove(self.engine.get_or_insert_with(new), game, &self.limits, &mut 0)?
        };
        Some(Question { game: game.clone(), outcome, best })
    }

    /// Whether the answer is right, unless the solver cannot tell in time.
    pub(super) fn judge(
        &mut self,
        question: &Question,
        answer: Answer,
    ) -> Option<Result<(), Box<Failure>>> {
        let &Question { ref game, outcome, best } = question;
        let (kind, story) = match answer.clone().map(|cell| (cell, after(game, cell))) {
            Err(story) if question.is_lost() => (FailureKind::NoMoveWhenLost, Some(story)),
            Err(story) => (FailureKind::NoMove, Some(story)),
            Ok((_, Err(story))) => (FailureKind::Illegal, Some(story)),
            Ok((cell, Ok(_))) if cell == best || question.is_lost() => {
                return Some(Ok(()));
            }
            Ok((_, Ok(next))) => match self.outcome(&next, NODES_TO_JUDGE)? {
                result if result == outcome => return Some(Ok(())),
                _ => (kind_of(question, &next), None),
            },
        };
        let is_small = game.rules().area() <= SMALL_BOARD;
        let mut keeps = |cell: Cell| {
            let next = after(game, cell).ok().filter(|next| is_small || next.ending().is_some());
            cell == best || next.and_then(|next| self.outcome(&next, NODES_TO_ASK)) == Some(outcome)
        };
        let best = game.position().free_cells().filter(|&cell| keeps(cell)).collect();
        let (game, played) = (game.clone(), answer.ok());
        Some(Err(Box::new(Failure { game, outcome, played, best, kind, story })))
    }

    fn outcome(&mut self, game: &Game, nodes: u64) -> Option<Outcome> {
        let ended = game.ending().map(|ending| ending.result);
        ended.or_else(|| Some(self.question(game, nodes)?.outcome))
    }
}

/// The game after a move, or what a match would say against it.
fn after(game: &Game, cell: Cell) -> Result<Game, String> {
    let mut state = GameState::new(0, Referee::new(game.clone(), Start::Plain), BySide::default());
    match state.take(Action::Place(cell)) {
        Ok(_) => Ok(state.referee.game),
        Err(Fault::Forfeit(forfeit)) => Err(forfeit.story),
        Err(Fault::Fatal(error)) => Err(error.to_string()),
    }
}

/// The kind of a legal move that changes the result.
fn kind_of(Question { game, outcome, .. }: &Question, next: &Game) -> FailureKind {
    let side = game.position().turn();
    match outcome {
        _ if wins_at_once(game, side) => FailureKind::MissedWin,
        _ if wins_at_once(next, !side) => FailureKind::DidNotBlock,
        Outcome::Draw => FailureKind::LostDraw,
        _ => FailureKind::MissedForcedWin,
    }
}

pub(super) fn wins_at_once(game: &Game, side: Side) -> bool {
    let position = game.position();
    position.free_cells().any(|cell| position.would_win(cell, side))
}
