//! Best play from a move on, told move by move.

use inarow_engine::Value;
use inarow_protocol::{Cell, Position, Side};

use crate::Coach;
use crate::board::{is_forbidden, with_positions};
use crate::tactics;
use crate::weigher::Weigher;

/// The moves told of a line that is only expected, and the most of one that wins.
const EXPECTED: usize = 5;
const WINNING: usize = 61;

/// One move of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Who plays it.
    pub side: Side,
    /// Where.
    pub cell: Cell,
    /// What it does, to follow the cell's name: `blocks X's win`. Empty for a quiet move.
    pub text: String,
}

/// `first`, and best play after it: to the end of the game where a side is winning.
pub fn line(coach: &mut Coach, position: &Position, first: Cell) -> Vec<Step> {
    told(position, &play_out(&mut coach.weigher(), position, first))
}

pub(crate) fn play_out(weigher: &mut Weigher<'_>, position: &Position, first: Cell) -> Vec<Cell> {
    let (mut position, mut cell, mut cells) = (*position, first, Vec::new());
    while let Ok(after) = position.after(cell) {
        cells.push(cell);
        if position.would_win(cell, position.turn()) || is_forbidden(&position, cell) {
            break;
        }
        let Some((reply, value)) = weigher.first_choice(&after) else { break };
        if cells.len() >= if is_decided(value) { WINNING } else { EXPECTED } {
            break;
        }
        (position, cell) = (after, reply);
    }
    cells
}

/// Whether a side has won by force, or so nearly that the proof comes a few moves later.
fn is_decided(value: Value) -> bool {
    !(0.005..0.995).contains(&value.expected_score())
}

pub(crate) fn told(position: &Position, cells: &[Cell]) -> Vec<Step> {
    let step = |(position, cell): (Position, Cell)| Step {
        side: position.turn(),
        cell,
        text: tactics::purpose(&position, cell).unwrap_or_default(),
    };
    with_positions(position, cells).map(step).collect()
}
