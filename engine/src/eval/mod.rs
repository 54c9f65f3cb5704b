//! Judging a position without searching it: who stands better, and which moves look likely.

mod accumulator;
pub(crate) mod network;
pub(crate) mod patterns;
pub(crate) mod rows;
mod weights;

use inarow_protocol::Variant;

use crate::board::{Board, Spot, Spots};
use accumulator::Accumulator;
use patterns::PatternWeights;
use rows::{Direct, Shared};
pub(crate) use weights::{Model, Networks};

/// The units in which a move is `e` times as likely as another.
pub(crate) const LOGIT_SCALE: i32 = 64;

/// What the evaluation makes of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Judgement {
    /// Its worth to the side to move, in the points of [`crate::Value::Estimate`].
    pub(crate) points: i32,
    pub(crate) unrest: Unrest,
}

/// How far a search is likely to move an evaluation, in eight steps of about a third more each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unrest(pub(crate) u8);

impl Unrest {
    pub(crate) const USUAL: Self = Self(4);

    #[inline(always)]
    fn of(logarithm: f32) -> Self {
        const STEP: f32 = 0.3;
        Self(((logarithm / STEP + f32::from(Self::USUAL.0) + 0.5) as u8).min(7))
    }

    /// The steps above the usual, from -4 to 3.
    #[inline]
    pub(crate) fn excess(self) -> i32 {
        i32::from(self.0) - i32::from(Self::USUAL.0)
    }
}

/// A move and its logit, in one word that sorts by the logit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ranked(i32);

impl Ranked {
    #[inline(always)]
    pub(crate) fn new(spot: Spot, logit: i32) -> Self {
        Self(logit << Spot::BITS | spot.index() as i32)
    }

    #[inline(always)]
    pub(crate) fn spot(self) -> Spot {
        Spot::new(self.0 as usize % Spot::COUNT)
    }

    #[inline(always)]
    pub(crate) fn logit(self) -> i32 {
        self.0 >> Spot::BITS
    }
}

/// A model, with what it remembers of the positions on the way to the board's.
pub(crate) enum Evaluator {
    Patterns(&'static PatternWeights),
    Freestyle(Box<Accumulator<Direct>>),
    Variant(Box<Accumulator<Shared>>),
}

impl Evaluator {
    pub(crate) fn new(model: Model, board: &Board) -> Self {
        match model {
            Model::Patterns(weights) => Self::Patterns(weights),
            Model::Networks(Networks { variant: Variant::Freestyle, by_mover }) => {
                Self::Freestyle(Box::new(Accumulator::new(by_mover, Direct, board)))
            }
            Model::Networks(Networks { variant, by_mover }) => {
                Self::Variant(Box::new(Accumulator::new(by_mover, Shared::of(variant), board)))
            }
        }
    }

    /// Must follow every [`Board::load`].
    pub(crate) fn set_root(&mut self, board: &Board) {
        match self {
            Self::Patterns(_) => {}
            Self::Freestyle(accumulator) => accumulator.set_root(board),
            Self::Variant(accumulator) => accumulator.set_root(board),
        }
    }

    #[inline]
    pub(crate) fn evaluate(&mut self, board: &Board) -> Judgement {
        match self {
            Self::Patterns(weights) => {
                Judgement { points: weights.evaluate(board), unrest: Unrest::USUAL }
            }
            Self::Freestyle(accumulator) => accumulator.evaluate(board),
            Self::Variant(accumulator) => accumulator.evaluate(board),
        }
    }

    /// Appends each of `spots` with the logit of its being the best move.
    #[inline]
    pub(crate) fn rank(&mut self, board: &Board, spots: Spots, moves: &mut Vec<Ranked>) {
        match self {
            Self::Patterns(weights) => weights.rank(board, spots, moves),
            Self::Freestyle(accumulator) => accumulator.rank(board, spots, moves),
            Self::Variant(accumulator) => accumulator.rank(board, spots, moves),
        }
    }
}
