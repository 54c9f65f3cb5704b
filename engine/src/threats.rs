//! Which threat a move makes.

use inarow_protocol::{Cell, Position, Side};

use crate::Threat;
use crate::board::{Board, Class, Shape, Spot};

/// What a stone of `side` on `cell` would make. A cell that it may not take makes nothing.
pub fn threat(position: &Position, cell: Cell, side: Side) -> Threat {
    if !position.rules().contains(cell) {
        return Threat::None;
    } else if position.rules().has_gravity() {
        return threats(position, side)
            .into_iter()
            .find(|it| it.0 == cell)
            .map_or(Threat::None, |it| it.1);
    }
    threat_on(&Board::new(position), Spot::of(position.rules(), cell), side)
}

/// Every cell on which a stone of `side` would make something, in reading order.
pub fn threats(position: &Position, side: Side) -> Vec<(Cell, Threat)> {
    if position.rules().has_gravity() {
        return crate::gravity::threats(position, side);
    }
    let board = Board::new(position);
    let spots = board.spots(side, Shape::OPEN_THREE);
    let threats = spots.map(|spot| (spot.cell(position.rules()), threat_on(&board, spot, side)));
    threats.filter(|&(_, threat)| threat != Threat::None).collect()
}

fn threat_on(board: &Board, spot: Spot, side: Side) -> Threat {
    let shape = board.shape(side, spot);
    if shape < Shape::OPEN_THREE || board.is_foul(side, spot) {
        return Threat::None;
    }
    let threes = if board.has_fouls(side) {
        board.true_threes(spot)
    } else {
        board.lines_of_class(side, spot, Class::OPEN_THREE)
    };
    match threes {
        _ if shape >= Shape::WIN => Threat::Win,
        _ if shape >= Shape::FORK => Threat::Fork,
        0 if shape >= Shape::FOUR => Threat::Four,
        _ if shape >= Shape::FOUR => Threat::FourThree,
        0 => Threat::None,
        1 => Threat::OpenThree,
        _ => Threat::DoubleThree,
    }
}
