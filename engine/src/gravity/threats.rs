//! What a disc makes, in the words of a hint or a review.

use inarow_protocol::{Cell, Position, Side};

use super::bits::Bits;
use super::board::Board;
use super::frame::{Frame, with_frame};
use crate::Threat;

/// The cells on which a disc of `side` could land now and make something, in reading order.
pub(crate) fn threats(position: &Position, side: Side) -> Vec<(Cell, Threat)> {
    let position = Position::set_up(position.rules(), position.stones(), side);
    let mut found = position.map_or(Vec::new(), |position| {
        with_frame!(position.rules(), frame => Board::of(frame, &position).map_or(Vec::new(), |it| made_on(&it)))
    });
    found.retain(|&(_, made)| made != Threat::None);
    found.sort();
    found
}

fn made_on<F: Frame>(board: &Board<F>) -> Vec<(Cell, Threat)> {
    let made = |cell: F::Bits| {
        let after = board.after(cell);
        let (threats, at_once) = (after.other_threats, after.other_threats & after.moves());
        match at_once.len() {
            _ if (board.wins() & cell).any() => Threat::Win,
            _ if !(at_once & !board.wins()).any() => Threat::None,
            // The block would only let the next disc win on top of it.
            1 if !(at_once.up(1) & threats).any() => Threat::Four,
            _ => Threat::Fork,
        }
    };
    board.moves().each().map(|cell| (board.frame.cell(cell), made(cell))).collect()
}
