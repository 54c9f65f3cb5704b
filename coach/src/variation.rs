//! One line of an analysis.

use inarow_engine::Value;
use inarow_protocol::{Cell, Position};

use crate::hint::described;

/// A move, and what is expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// The move, and then its line.
    pub moves: Vec<Cell>,
    /// What it is worth to its side.
    pub value: Value,
    /// How many plies deep it was searched, where the search goes by depth.
    pub depth: Option<u16>,
    /// Its value and what it does: `about 55%, makes an open three`.
    pub text: String,
}

impl Variation {
    pub(crate) fn new(position: &Position, moves: Vec<Cell>, value: Value) -> Self {
        Self { text: described(position, moves[0], value), moves, value, depth: None }
    }
}
