//! What a move makes, in the words of a hint or a review.

use inarow_protocol::{Cell, Position, Side};

use crate::board::{Board, Shape, Spot};

/// What a stone makes, weakest first. The names are gomoku's, and hold for any run: a four is one
/// stone short of winning, and an open three is one short of a fork.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Threat {
    /// Nothing that must be answered.
    None,
    /// It threatens a fork.
    OpenThree,
    /// It threatens a fork on each of two lines.
    DoubleThree,
    /// It threatens to win next move.
    Four,
    /// It threatens to win next move, and to fork after the block.
    FourThree,
    /// It makes two ways to win next move.
    Fork,
    /// It wins.
    Win,
}

/// What a stone of `side` on `cell` would make. A cell that is not free makes nothing.
pub fn threat(position: &Position, cell: Cell, side: Side) -> Threat {
    if !position.rules().contains(cell) {
        return Threat::None;
    }
    let shape = Board::new(position).shape(side, Spot::of(position.rules(), cell));
    [
        (Shape::WIN, Threat::Win),
        (Shape::FORK, Threat::Fork),
        (Shape::FOUR_THREE, Threat::FourThree),
        (Shape::FOUR, Threat::Four),
        (Shape::DOUBLE_THREE, Threat::DoubleThree),
        (Shape::OPEN_THREE, Threat::OpenThree),
    ]
    .into_iter()
    .find_map(|(least, threat)| (shape >= least).then_some(threat))
    .unwrap_or(Threat::None)
}
