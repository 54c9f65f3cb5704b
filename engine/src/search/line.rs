//! The expected line of play, read back from the table.

use inarow_protocol::Cell;

use super::Search;
use crate::board::{Shape, Situation, Spot};

impl Search<'_> {
    /// `first`, and the best replies for as long as they are known.
    pub(crate) fn line(&mut self, first: Spot) -> Vec<Cell> {
        self.follow(first, |search| {
            let known = search.only_move().or_else(|| search.proven_move());
            let known = known.or_else(|| search.table.get(search.board.key())?.best);
            let has_choice =
                matches!(search.board.situation(), Situation::Calm | Situation::Threatened);
            known.or_else(|| Some(has_choice.then(|| search.win_by_fours())??.0))
        })
    }

    /// A whole win by fours for the side to move, if so many nodes find one.
    pub(crate) fn line_of_fours(&mut self, nodes: u64) -> Option<Vec<Cell>> {
        let (attacker, first) = (self.board.turn(), self.next_four(nodes)?);
        Some(self.follow(first, |search| {
            if search.board.turn() == attacker {
                search.next_four(nodes)
            } else {
                search.only_move().or_else(|| search.board.blocks().next())
            }
        }))
    }

    /// Plays `first` and the moves that `next` names, and leaves the search as it was.
    fn follow(&mut self, first: Spot, next: impl Fn(&mut Self) -> Option<Spot>) -> Vec<Cell> {
        let (rules, before) = (self.board.rules(), (self.nodes, self.next_look, self.stopped));
        let (mut line, mut coming) = (Vec::new(), Some(first));
        while let Some(spot) = coming {
            line.push(spot.cell(rules));
            if self.board.shape(self.board.turn(), spot) >= Shape::WIN {
                break;
            }
            self.board.play(spot);
            coming = next(self).filter(|&spot| self.board.is_free(spot));
        }
        while self.board.ply() > 0 {
            self.board.undo();
        }
        (self.nodes, self.next_look, self.stopped) = before;
        line
    }
}
