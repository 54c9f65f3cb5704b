//! The evaluation for any run length: a weight for each shape that either side could make.

use bytemuck::{Pod, Zeroable};

use super::Ranked;
use crate::board::{Board, Shape, Spots};

/// Each table is indexed by whose shape it is, the mover's first, and by the shape.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PatternWeights {
    /// In sixteenths of a point.
    pub(crate) worth: [[i16; Shape::COUNT]; 2],
    pub(crate) logit: [[i16; Shape::COUNT]; 2],
}

pub(crate) const WORTH_SCALE: i32 = 16;

impl PatternWeights {
    pub(super) fn evaluate(&self, board: &Board) -> i32 {
        let sides = [board.turn(), !board.turn()].into_iter().zip(&self.worth);
        let total = sides.map(|(side, worth)| {
            let spots = board.spots(side, board.in_play());
            spots.map(|spot| i32::from(worth[board.shape(side, spot).index()])).sum::<i32>()
        });
        total.sum::<i32>() / WORTH_SCALE
    }

    pub(super) fn rank(&self, board: &Board, spots: Spots, moves: &mut Vec<Ranked>) {
        moves.extend(spots.map(|spot| {
            let mine = self.logit[0][board.shape(board.turn(), spot).index()];
            let theirs = self.logit[1][board.shape(!board.turn(), spot).index()];
            Ranked::new(spot, i32::from(mine) + i32::from(theirs))
        }));
    }
}
