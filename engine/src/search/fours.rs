//! Wins by continuous fours, which the search looks for as a chess engine searches captures.

use super::{Score, Search};
use crate::board::{Class, Shape, Spot, Spots};

/// A four that makes less than this on its other lines leads to no further four.
const PROMISING: Shape = Shape::new(Class::FOUR, Class::THREE);

/// The nodes that one look may take. Fours in any order can multiply without end.
const MOST_NODES: u64 = 200;

impl Search<'_> {
    /// The first move and the score of a win by fours, for a mover who faces no four and has no
    /// fork.
    #[inline]
    pub(super) fn win_by_fours(&mut self) -> Option<(Spot, Score)> {
        let starts = self.board.spots(self.board.turn(), PROMISING);
        if starts.is_empty() {
            return None;
        }
        let last_node = self.nodes + MOST_NODES;
        let quick = starts.into_iter().find_map(|spot| Some((spot, self.four_three(spot)?)));
        quick.or_else(|| {
            starts.into_iter().find_map(|spot| Some((spot, self.four(spot, last_node)?)))
        })
    }

    /// A four with an open three wins, unless the forced reply makes a four of its own.
    #[inline]
    fn four_three(&self, spot: Spot) -> Option<Score> {
        let (board, attacker) = (&*self.board, self.board.turn());
        if board.shape(attacker, spot) < Shape::FOUR_THREE {
            return None;
        }
        let reply = board.wins_after(attacker, spot).next()?;
        (board.shape(!attacker, reply) < Shape::FOUR).then(|| Score::win_at(board.ply() + 5))
    }

    /// Plays a four and its forced reply, and goes on from there.
    fn four(&mut self, spot: Spot, last_node: u64) -> Option<Score> {
        let attacker = self.board.turn();
        if self.board.shape(attacker, spot) >= Shape::FORK {
            return Some(Score::win_at(self.board.ply() + 3));
        }
        let reply = self.board.wins_after(attacker, spot).next()?;
        if self.nodes >= last_node || self.board.shape(!attacker, reply) >= Shape::FORK {
            return None;
        }
        self.play(spot);
        // A reply that makes a four must be blocked, and the block must be a four in its turn.
        let block = self.board.wins_after(!attacker, reply).next();
        self.play(reply);
        let score = match block {
            Some(block) if self.board.shape(attacker, block) >= Shape::FOUR => {
                self.four(block, last_node)
            }
            Some(_) => None,
            None => self.follow_up(spot, last_node),
        };
        self.board.undo();
        self.board.undo();
        score
    }

    /// Tries the fours that the stone on `last` has made possible.
    fn follow_up(&mut self, last: Spot, last_node: u64) -> Option<Score> {
        let attacker = self.board.turn();
        if self.board.top_shape(attacker) >= Shape::FORK {
            return Some(Score::win_at(self.board.ply() + 3));
        }
        let mut fours = Spots::default();
        for spot in self.board.in_line_with(attacker, last) {
            if self.board.shape(attacker, spot) >= PROMISING {
                if let Some(score) = self.four_three(spot) {
                    return Some(score);
                }
                fours.insert(spot);
            }
        }
        fours.find_map(|spot| self.four(spot, last_node))
    }
}
