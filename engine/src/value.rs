//! What a search reports: the worth of a move, the move chosen, or the worth of every move.

use std::cmp::Ordering;

use inarow_protocol::{Cell, Outcome};

/// What a move is worth to the side that plays it. Better values are greater: a quick win, a slow
/// win, estimates with a draw at their zero, a slow loss, a quick loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A proven win.
    Win {
        /// Moves to the end, this one included; an upper bound unless the search was exact.
        plies: u16,
    },
    /// A proven draw.
    Draw,
    /// A proven loss.
    Loss {
        /// Moves to the end, this one included; an upper bound unless the search was exact.
        plies: u16,
    },
    /// Not proven. Zero is even, and each [`Value::ESTIMATE_SCALE`] points multiply the odds of
    /// winning by e.
    Estimate(i32),
}

impl Value {
    /// The estimate at which a side expects to score 73%.
    pub const ESTIMATE_SCALE: i32 = 200;

    /// Whether the value is certain.
    pub fn is_proven(self) -> bool {
        !matches!(self, Self::Estimate(_))
    }

    /// The score that the mover can expect: 0 for a loss, ½ for a draw, 1 for a win.
    pub fn expected_score(self) -> f64 {
        match self {
            Self::Win { .. } => 1.0,
            Self::Draw => 0.5,
            Self::Loss { .. } => 0.0,
            Self::Estimate(points) => {
                1.0 / (1.0 + (-f64::from(points) / f64::from(Self::ESTIMATE_SCALE)).exp())
            }
        }
    }

    fn rank(self) -> (i8, i32, bool) {
        match self {
            Self::Win { plies } => (1, -i32::from(plies), true),
            Self::Draw => (0, 0, true),
            Self::Loss { plies } => (-1, i32::from(plies), true),
            Self::Estimate(points) => (0, points, false),
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The move that the bot plays, and what it thinks of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub cell: Cell,
    /// Its worth.
    pub value: Value,
    /// Whether it was given a worth. The lowest levels play at a glance, and `value` then says nothing.
    pub has_value: bool,
    /// The expected line of play, starting with the move.
    pub line: Vec<Cell>,
    /// The depth of the last search that finished.
    pub depth: u16,
    /// Positions visited.
    pub nodes: u64,
}

/// The worth of the moves in one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The moves, best first; never empty. An exact analysis lists every legal cell, and another
    /// may leave out cells far from play.
    pub cells: Vec<(Cell, Value)>,
    /// The expected line of play, starting with the best move.
    pub line: Vec<Cell>,
    /// The depth of the last search that finished.
    pub depth: u16,
    /// Positions visited.
    pub nodes: u64,
}

/// Who wins a position with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The result of the game.
    pub outcome: Outcome,
    /// A move that keeps the result. It need not be the quickest win or the slowest loss.
    pub best: Cell,
    /// Positions visited.
    pub nodes: u64,
}

/// The moves that share a position's best exact value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BestMoves {
    /// What each is worth, with its exact distance.
    pub value: Value,
    /// The moves, in reading order; never empty.
    pub cells: Vec<Cell>,
    /// Positions visited.
    pub nodes: u64,
}
