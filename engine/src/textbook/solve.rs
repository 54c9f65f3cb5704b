//! Choosing a search, and running it.

use inarow_protocol::{Cell, Outcome, Position};

use super::observer::Observer;
use super::score::{Scale, Window};
use super::searches;
use super::walk::{Horizon, Walk};
use crate::Limits;

/// Which of the two searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// Visits the whole game tree.
    Minimax,
    /// Finds the same value, and skips the moves that cannot change it.
    AlphaBeta,
}

/// A textbook search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Textbook {
    /// The search to run.
    pub algorithm: Algorithm,
    /// Whether a position with a winning move is a leaf.
    pub looks_for_wins: bool,
}

/// What a textbook search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Who wins, unless the limits ended the search first, or it was cut off short of knowing.
    pub outcome: Option<Outcome>,
    /// The first move in reading order that keeps the outcome, unless the game is over.
    pub best: Option<Cell>,
    /// Positions visited.
    pub nodes: u64,
}

impl Textbook {
    /// Searches to the end of the game. The clock in `limits` is ignored.
    pub fn solve(
        self,
        position: &Position,
        limits: &Limits,
        observer: &mut impl Observer,
    ) -> Report {
        self.run(position, None, limits, observer)
    }

    pub(super) fn run<S: Scale>(
        self,
        position: &Position,
        horizon: Option<Horizon<S>>,
        limits: &Limits,
        observer: &mut impl Observer<S>,
    ) -> Report {
        let sees_the_end = horizon.is_none_or(|horizon| horizon.plies >= position.free_count());
        let mut walk = Walk::new(position, self.looks_for_wins, horizon, limits, observer);
        let found = match self.algorithm {
            Algorithm::Minimax => searches::minimax(&mut walk),
            Algorithm::AlphaBeta => searches::alpha_beta(&mut walk, Window::FULL),
        };
        let outcome = found.ok().and_then(|found| match found.score {
            score if score == S::WIN => Some(Outcome::win_for(position.turn())),
            score if score == S::LOSS => Some(Outcome::win_for(!position.turn())),
            _ => sees_the_end.then_some(Outcome::Draw),
        });
        Report { outcome, best: found.ok().and_then(|found| found.cell), nodes: walk.nodes() }
    }
}
