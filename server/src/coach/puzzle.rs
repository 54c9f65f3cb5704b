//! Finding a puzzle, and playing it out.

use inarow_coach::{Maker, Progress, Puzzle, Theme, hint, line};
use inarow_engine::{Engine, Limits};
use inarow_protocol::v2::{self, ErrorCode, PuzzleState, Refusal};
use inarow_protocol::{Cell, Game, Rules};

use super::{Job, Note, Output, messages};

#[derive(Debug)]
pub(crate) struct PuzzleSearch(Rules, Maker);

impl PuzzleSearch {
    pub(crate) fn new(rules: Rules, rating: i32, seed: u64) -> Self {
        Self(rules, Maker::new(rules, &Theme::ALL, rating, seed))
    }

    pub(super) fn step(mut self, engine: &mut Engine, limits: &Limits) -> Output {
        if let Some(puzzle) = self.1.step(engine, limits).and_then(PuzzleInPlay::new) {
            puzzle.posed()
        } else if self.1.has_given_up() {
            let message = format!("no puzzle was found for {}: try again, or other rules", self.0);
            Output::of(Refusal::new(ErrorCode::NoSuchGame, message))
        } else {
            Output { rest: Some(Box::new(Job::FindPuzzle(self))), ..Output::default() }
        }
    }
}

/// A puzzle, with the right moves that have been played in it so far.
#[derive(Clone, Debug)]
pub(crate) struct PuzzleInPlay {
    puzzle: Puzzle,
    game: Game,
}

impl PuzzleInPlay {
    pub(crate) fn new(puzzle: Puzzle) -> Option<Self> {
        Some(Self { game: puzzle.game()?, puzzle })
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn posed(self) -> Output {
        let task = self.puzzle.task();
        self.waiting(task)
    }

    pub(super) fn attempt(
        mut self,
        engine: &mut Engine,
        cell: Cell,
        limits: &Limits,
    ) -> Option<Output> {
        let response = self.puzzle.answer(engine, self.game.position(), cell, limits)?;
        if response.progress != Progress::Unproven {
            self.game.play(cell).ok()?;
        }
        Some(match response.progress {
            Progress::Unproven => self.waiting(response.text),
            Progress::GoOn(reply) => {
                self.game.play(reply).ok()?;
                self.waiting(response.text)
            }
            Progress::Solved => self.over(self.shown(PuzzleState::Solved, response.text)),
            Progress::Refuted(steps) => self.over(
                self.shown(PuzzleState::Failed, response.text).refutation(messages::cells(&steps)),
            ),
        })
    }

    pub(super) fn give_up(self, engine: &mut Engine, limits: &Limits) -> Option<Output> {
        let is_untouched = self.game.moves().len() == self.puzzle.moves.len();
        let first = match self.puzzle.solutions.first().filter(|_| is_untouched) {
            Some(&cell) => cell,
            None => hint(engine, self.game.position(), limits)?.cell,
        };
        let solution = messages::cells(&line(engine, self.game.position(), first, limits));
        Some(self.over(
            self.shown(PuzzleState::Failed, format!("The move was {first}.")).solution(solution),
        ))
    }

    fn shown(&self, state: PuzzleState, text: String) -> v2::Puzzle {
        let referee = inarow_protocol::Referee::new(self.game.clone(), v2::Start::Plain);
        v2::Puzzle::new(self.puzzle.rules, self.game.moves(), state, text)
            .forbidden(referee.forbidden())
            .legal(referee.legal().filter(|_| state == PuzzleState::Open))
            .line(messages::winning_line(&self.game))
    }

    fn waiting(self, text: String) -> Output {
        let event = Some(self.shown(PuzzleState::Open, text).into());
        Output { event, puzzle: Some(self), ..Output::default() }
    }

    fn over(&self, shown: v2::Puzzle) -> Output {
        let note = Some(Note::Tried(self.puzzle.clone(), shown.state == PuzzleState::Solved));
        Output { note, ..Output::of(shown.theme(self.puzzle.theme.name().to_owned())) }
    }
}
