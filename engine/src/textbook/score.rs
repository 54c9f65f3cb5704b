//! What the searches pass up the tree, and down it.

use std::fmt;

use inarow_protocol::Cell;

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

/// What a position is worth to MAX in a search that is cut off: the lines that MAX could still
/// fill, less those that MIN could. It displays with its sign, and a win as `+∞`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(pub(super) i32);

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::WIN => formatter.pad("+∞"),
            Self::LOSS => formatter.pad("-∞"),
            Self::DRAW => formatter.pad("0"),
            Self(points) => formatter.pad(&format!("{points:+}")),
        }
    }
}

/// The scores of a search: [`Score`] or [`Points`].
pub trait Scale: Copy + Ord + fmt::Debug + fmt::Display {
    /// MIN has won.
    const LOSS: Self;
    /// Nobody has.
    const DRAW: Self;
    /// MAX has.
    const WIN: Self;
}

impl Scale for Score {
    const LOSS: Self = Self::Loss;
    const DRAW: Self = Self::Draw;
    const WIN: Self = Self::Win;
}

impl Scale for Points {
    const LOSS: Self = Self(-i32::MAX);
    const DRAW: Self = Self(0);
    const WIN: Self = Self(i32::MAX);
}

/// The scores that can still change the result at the root: those strictly between the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window<S = Score> {
    /// What MAX is already sure of, by a move elsewhere.
    pub alpha: S,
    /// What MIN can already hold MAX to, by a move elsewhere.
    pub beta: S,
}

impl<S: Scale> Window<S> {
    pub(super) const FULL: Self = Self { alpha: S::LOSS, beta: S::WIN };
}

/// The score of a position, and the move that gets it.
#[derive(Clone, Copy)]
pub(super) struct Best<S> {
    pub(super) score: S,
    pub(super) cell: Option<Cell>,
}

impl<S: Scale> Best<S> {
    /// The worst that can happen to the side to move.
    pub(super) fn worst(is_max: bool) -> Self {
        Self { score: if is_max { S::LOSS } else { S::WIN }, cell: None }
    }

    /// The first move is always taken, so that one is named even when all lose. A later one must
    /// be strictly better: after a cut-off, an equal score is only a bound.
    pub(super) fn consider(&mut self, cell: Cell, score: S, is_max: bool) {
        let is_better = if is_max { score > self.score } else { score < self.score };
        if is_better || self.cell.is_none() {
            *self = Self { score, cell: Some(cell) };
        }
    }
}
