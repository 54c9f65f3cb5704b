//! A review, a move at a time, and then the puzzles in the player's own errors.

use inarow_coach::{Puzzle, Review, Summary};
use inarow_engine::{Engine, Limits};
use inarow_protocol::v2::{self, PastGame};
use inarow_protocol::{Game, MovesError, Side};

use super::{Job, Note, Output, messages};

/// The most puzzles that are looked for in one game.
const LEADS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct ReviewJob {
    /// What every part repeats.
    head: v2::Review,
    game: Game,
    winner: Option<Side>,
    review: Review,
    /// Once the review is done, the errors that may still give a puzzle.
    leads: Vec<usize>,
}

impl ReviewJob {
    pub(crate) fn new(past: PastGame) -> Result<Self, MovesError> {
        let game = Game::from_moves(past.rules, &past.moves)?;
        let review = Review::new(&game, past.opening.into());
        let head = v2::Review::new(past.game, past.rules, past.x, past.o, past.moves);
        let head = head.you(past.you).line(past.line);
        Ok(Self { head, game, winner: past.result.winner(), review, leads: Vec::new() })
    }

    pub(crate) fn head(&self) -> v2::Review {
        self.head.clone()
    }

    pub(super) fn step(mut self, engine: &mut Engine, limits: &Limits) -> Option<Output> {
        if let Some(ply) = self.leads.pop() {
            let note = Puzzle::from_mistake(engine, &self.game, ply, limits).map(Note::Found);
            let is_over = self.leads.is_empty();
            return Some(self.going_on(Output { note, ..Output::default() }, is_over));
        }
        let mut part = self.head();
        if !self.review.is_done() {
            part.verdicts.push(messages::verdict(self.review.step(engine, limits)?));
        }
        if !self.review.is_done() {
            return Some(self.going_on(Output::of(part), false));
        }
        let verdicts = self.review.verdicts();
        let summary = Summary::of(verdicts, part.you, self.winner);
        let note = part.you.map(|_| {
            let errors = verdicts.iter().filter(|verdict| summary.errors.contains(&verdict.ply));
            let leads = errors.clone().filter(|verdict| verdict.may_make_a_puzzle());
            self.leads = leads.map(|verdict| verdict.ply).take(LEADS).collect();
            Note::Reviewed(part.game, errors.filter_map(|verdict| verdict.mistake).collect())
        });
        let turning_ply = summary.turning_ply.map(|ply| ply as u16);
        let last = part.done(true).summary(summary.text).turning_ply(turning_ply);
        let is_over = self.leads.is_empty();
        Some(self.going_on(Output { note, ..Output::of(last) }, is_over))
    }

    fn going_on(self, output: Output, is_over: bool) -> Output {
        Output { rest: (!is_over).then(|| Box::new(Job::Review(Box::new(self)))), ..output }
    }
}
