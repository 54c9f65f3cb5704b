//! Minimax and α-β as a textbook gives them, with nothing added that would change what they visit.
//!
//! The side to move at the root is MAX, and every [`Score`] is theirs. Cells are tried in reading
//! order, and every position visited counts as a node, the root too.
//!
//! ```
//! use inarow_engine::{Limits, textbook::{Algorithm, Textbook}};
//! use inarow_protocol::{Outcome, Position, Rules};
//!
//! let search = Textbook { algorithm: Algorithm::AlphaBeta, looks_for_wins: false };
//! let report = search.solve(&Position::new(Rules::TICTACTOE), &Limits::default(), &mut ());
//! assert_eq!((report.outcome, report.nodes), (Some(Outcome::Draw), 16_811));
//! ```

mod board;
mod searches;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

use std::fmt;

use inarow_protocol::{Cell, Outcome, Position};

pub use self::tree::{Bound, Node, Tree};
use self::walk::Walk;
use crate::Limits;

/// What a position is worth to MAX. It displays as `-1`, `0` or `+1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Score {
    /// MIN wins.
    Loss,
    /// Nobody does.
    Draw,
    /// MAX wins.
    Win,
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Loss => "-1",
            Self::Draw => "0",
            Self::Win => "+1",
        })
    }
}

/// The scores that can still change the result at the root: those strictly between the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// What MAX is already sure of, by a move elsewhere.
    pub alpha: Score,
    /// What MIN can already hold MAX to, by a move elsewhere.
    pub beta: Score,
}

impl Window {
    const FULL: Self = Self { alpha: Score::Loss, beta: Score::Win };
}

/// Why the search went no further in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The last move made a line, or filled the board.
    GameOver,
    /// The side to move can win on this cell, and the search looks for such wins.
    WinInOne(Cell),
    /// Every move was searched.
    Exhausted,
    /// The value left the window, so the moves after this one were never looked at.
    CutOff(Cell),
}

/// Follows a search. Calls nest as the search does; `()` is the observer that does nothing.
pub trait Observer {
    /// The search reaches a position by `cell`, or starts at the root.
    fn enter(&mut self, cell: Option<Cell>, window: Window);
    /// The search returns from the latest position entered. A stopped search does not call it.
    fn leave(&mut self, score: Score, exit: Exit);
}

impl Observer for () {
    fn enter(&mut self, _: Option<Cell>, _: Window) {}
    fn leave(&mut self, _: Score, _: Exit) {}
}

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
    /// Who wins, unless the limits ended the search first.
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
        let mut walk = Walk::new(position, self.looks_for_wins, limits, observer);
        let found = match self.algorithm {
            Algorithm::Minimax => searches::minimax(&mut walk),
            Algorithm::AlphaBeta => searches::alpha_beta(&mut walk, Window::FULL),
        };
        let outcome = found.ok().map(|found| match found.score {
            Score::Win => Outcome::win_for(position.turn()),
            Score::Draw => Outcome::Draw,
            Score::Loss => Outcome::win_for(!position.turn()),
        });
        Report { outcome, best: found.ok().and_then(|found| found.cell), nodes: walk.nodes() }
    }
}
