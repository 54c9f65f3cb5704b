//! How good a move was, from its value and that of the best move there was.

use inarow_engine::Value;
use inarow_protocol::{Cell, Position, Side};
use serde::Serialize;

/// The expected score that a move must give up to be a mistake, and a blunder.
const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Best,
    Good,
    Mistake,
    Blunder,
}

impl Verdict {
    pub(super) fn of(value: Value, best: Value) -> Self {
        let cost = best.expected_score() - value.expected_score();
        match cost {
            _ if value >= best => Self::Best,
            BLUNDER.. => Self::Blunder,
            MISTAKE.. => Self::Mistake,
            // However bad things looked, walking into a forced loss is worth a word.
            _ if cost > 0.0 && matches!(value, Value::Loss { .. }) => Self::Mistake,
            _ => Self::Good,
        }
    }

    pub(super) fn is_error(self) -> bool {
        self >= Self::Mistake
    }
}

/// One move of a game, weighed.
#[derive(Clone, Debug)]
pub(super) struct Judgement {
    /// The number of the move, from 1.
    pub(super) ply: usize,
    pub(super) before: Position,
    pub(super) cell: Cell,
    pub(super) value: Value,
    /// The value of the best move there was.
    pub(super) best: Value,
    /// Best first; empty when no move was clearly better.
    pub(super) better: Vec<Cell>,
}

impl Judgement {
    pub(super) fn side(&self) -> Side {
        self.before.turn()
    }

    pub(super) fn is_proven(&self) -> bool {
        self.value.is_proven() && self.best.is_proven()
    }

    pub(super) fn cost(&self) -> f64 {
        self.best.expected_score() - self.value.expected_score()
    }

    pub(super) fn verdict(&self) -> Verdict {
        Verdict::of(self.value, self.best)
    }
}
