//! Plain questions about a position, which need no search and have no words.

use inarow_engine::{Threat, threats};
use inarow_protocol::{Cell, Position, Side};

/// The position in which the stone on `last` was played, unless the side that has just moved has
/// none there, or a disc lies on it.
pub fn position_before(position: &Position, last: Cell) -> Option<Position> {
    let mover = !position.turn();
    let others = position.stones().filter(|&(cell, _)| cell != last);
    let before = Position::set_up(position.rules(), others, mover).ok()?;
    (position.at(last) == Some(mover)).then_some(before)
}

/// A winning line that stands on the board, and whose it is.
pub fn winning_line(position: &Position) -> Option<(Side, Vec<Cell>)> {
    position.stones().find_map(|(cell, side)| Some((side, position.line_through(cell, side)?)))
}

/// Each move of a line with the position in which it is played.
pub(crate) fn with_positions(
    start: &Position,
    cells: &[Cell],
) -> impl Iterator<Item = (Position, Cell)> {
    cells.iter().scan(*start, |position, &cell| {
        let after = position.after(cell).ok()?;
        Some((std::mem::replace(position, after), cell))
    })
}

pub(crate) fn winning_cells(position: &Position, side: Side) -> Vec<Cell> {
    let wins = threats(position, side).into_iter().filter(|&(_, made)| made == Threat::Win);
    wins.map(|(cell, _)| cell).collect()
}

/// Whether the rules deny the free cell to the side to move.
pub(crate) fn is_forbidden(position: &Position, cell: Cell) -> bool {
    position.foul(cell).is_some()
}
