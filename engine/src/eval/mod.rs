//! Judging a position without searching it: who stands better, and which moves look likely.

mod accumulator;
pub(crate) mod network;
pub(crate) mod patterns;

use inarow_protocol::Rules;

use crate::board::{Board, Spot, Spots};
use accumulator::Accumulator;
use network::Network;
use patterns::PatternWeights;

/// The units in which a move is `e` times as likely as another.
pub(crate) const LOGIT_SCALE: i32 = 64;

/// A set of fitted weights.
#[derive(Clone, Copy)]
pub(crate) enum Model {
    Patterns(&'static PatternWeights),
    /// Only for [`network::RUN`] in a row.
    Network(&'static Network),
}

impl Model {
    /// The best of the shipped weights for these rules.
    pub(crate) fn shipped(rules: Rules) -> Self {
        if rules.run() == network::RUN {
            Self::Network(Network::shipped())
        } else {
            Self::Patterns(PatternWeights::shipped())
        }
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
    Network(Box<Accumulator>),
}

impl Evaluator {
    pub(crate) fn new(model: Model, rules: Rules) -> Self {
        match model {
            Model::Patterns(weights) => Self::Patterns(weights),
            Model::Network(network) => Self::Network(Box::new(Accumulator::new(network, rules))),
        }
    }

    /// Must follow every [`Board::load`].
    pub(crate) fn set_root(&mut self, board: &Board) {
        if let Self::Network(accumulator) = self {
            accumulator.set_root(board);
        }
    }

    /// The position's worth to the side to move, in the points of [`crate::Value::Estimate`].
    #[inline]
    pub(crate) fn evaluate(&mut self, board: &Board) -> i32 {
        match self {
            Self::Patterns(weights) => weights.evaluate(board),
            Self::Network(accumulator) => accumulator.evaluate(board),
        }
    }

    /// Appends each of `spots` with the logit of its being the best move.
    #[inline]
    pub(crate) fn rank(&mut self, board: &Board, spots: Spots, moves: &mut Vec<Ranked>) {
        match self {
            Self::Patterns(weights) => weights.rank(board, spots, moves),
            Self::Network(accumulator) => accumulator.rank(board, spots, moves),
        }
    }
}
