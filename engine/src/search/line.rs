//! The expected line of play, read back from the table.

use inarow_protocol::Cell;

use super::Search;
use crate::board::{Shape, Spot};

impl Search<'_> {
    /// `first`, and the best replies for as long as they are known.
    pub(crate) fn line(&mut self, first: Spot) -> Vec<Cell> {
        let (rules, nodes) = (self.board.rules(), self.nodes);
        let mut line = Vec::new();
        let mut next = Some(first);
        while let Some(spot) = next {
            line.push(spot.cell(rules));
            if self.board.shape(self.board.turn(), spot) >= Shape::WIN {
                break;
            }
            self.board.play(spot);
            next = self
                .only_move()
                .or_else(|| self.table.get(self.board.key())?.best)
                .or_else(|| Some(self.win_by_fours()?.0))
                .filter(|&spot| self.board.is_free(spot));
        }
        while self.board.ply() > 0 {
            self.board.undo();
        }
        self.nodes = nodes;
        line
    }
}
