//! Wins by continuous fours, which the search looks for as a chess engine searches captures.

use super::{Score, Search};
use crate::board::{Class, Shape, Situation, Spot, Spots};

/// A four that makes less than this on its other lines leads to no further four.
const PROMISING: Shape = Shape::new(Class::FOUR, Class::THREE);

impl Search<'_> {
    /// The first move and the score of a win by fours, for a mover who faces no four.
    #[inline]
    pub(super) fn win_by_fours(&mut self) -> Option<(Spot, Score)> {
        let attacker = self.board.turn();
        if self.board.has_fouls(!attacker)
            && let Some(spot) = self.trap()
        {
            return Some((spot, Score::win_at(self.board.ply() + 3)));
        }
        let starts = self.board.spots(attacker, PROMISING);
        if starts.is_empty() {
            return None;
        }
        let last_node = self.nodes.saturating_add(self.fours_nodes);
        let quick = starts.into_iter().find_map(|spot| Some((spot, self.four_three(spot)?)));
        quick.or_else(|| {
            starts.into_iter().find_map(|spot| Some((spot, self.four(spot, last_node)?)))
        })
    }

    /// The next move of a win by fours in any position, if so many nodes find one.
    pub(crate) fn next_four(&mut self, nodes: u64) -> Option<Spot> {
        let (attacker, last_node) = (self.board.turn(), self.nodes.saturating_add(nodes));
        self.fours_nodes = nodes;
        match self.board.situation() {
            Situation::Win | Situation::Fork => self.only_move(),
            Situation::Full | Situation::Lost => None,
            Situation::Block(_) | Situation::Blocks => self.board.blocks().find(|&block| {
                self.board.shape(attacker, block) >= Shape::FOUR
                    && self.four(block, last_node).is_some()
            }),
            Situation::Threatened | Situation::Calm => Some(self.win_by_fours()?.0),
        }
    }

    /// A four with an open three wins, unless the forced reply makes a four of its own.
    #[inline]
    fn four_three(&self, spot: Spot) -> Option<Score> {
        let (board, attacker) = (&*self.board, self.board.turn());
        // Whether X may extend its three in renju shows only when the four has been played.
        if board.shape(attacker, spot) < Shape::FOUR_THREE
            || board.has_fouls(attacker)
            || board.is_crowded()
        {
            return None;
        }
        let is_harmless = |reply| board.shape(!attacker, reply) < Shape::FOUR;
        board.stoppers(attacker, spot).all(is_harmless).then(|| Score::win_at(board.ply() + 5))
    }

    /// A four of O in renju whose only answer is forbidden.
    fn trap(&mut self) -> Option<Spot> {
        let attacker = self.board.turn();
        if self.board.top_shape(!attacker) < Shape::DOUBLE_THREE {
            return None;
        }
        self.board.spots(attacker, Shape::FOUR).find(|&spot| {
            let board = &mut *self.board;
            board.stoppers(attacker, spot).any(|reply| board.is_foul(!attacker, reply)) && {
                // The four's own stone may spoil one of the lines that made the foul.
                board.play(spot);
                let is_lost = board.situation() == Situation::Lost;
                board.undo();
                is_lost
            }
        })
    }

    /// Plays a four and each forced reply, and goes on from there.
    fn four(&mut self, spot: Spot, last_node: u64) -> Option<Score> {
        let (board, attacker) = (&*self.board, self.board.turn());
        if board.is_crowded() || board.is_foul(attacker, spot) {
            return None;
        } else if board.shape(attacker, spot) >= Shape::FORK {
            return Some(Score::win_at(board.ply() + 3));
        }
        let (reply, other_reply) = {
            let mut replies = board.stoppers(attacker, spot);
            (replies.next()?, replies.next())
        };
        let forks = |reply| board.shape(!attacker, reply) >= Shape::FORK;
        if self.nodes >= last_node || forks(reply) || other_reply.is_some_and(forks) {
            return None;
        }
        self.play(spot);
        let mut score = self.after_reply(spot, reply, last_node);
        if let (Some(first), Some(reply)) = (score, other_reply) {
            score = self.after_reply(spot, reply, last_node).map(|second| second.min(first));
        }
        self.board.undo();
        score
    }

    #[inline]
    fn after_reply(&mut self, four: Spot, reply: Spot, last_node: u64) -> Option<Score> {
        let defender = self.board.turn();
        // A reply that makes a four must be blocked, and the block must be a four in its turn.
        let block = self.board.stoppers(defender, reply).next();
        self.play(reply);
        let score = match block {
            Some(block) if self.board.shape(!defender, block) >= Shape::FOUR => {
                self.four(block, last_node)
            }
            Some(_) => None,
            None => self.follow_up(four, last_node),
        };
        self.board.undo();
        score
    }

    /// Tries the fours that the stone on `last` has made possible.
    fn follow_up(&mut self, last: Spot, last_node: u64) -> Option<Score> {
        let (board, attacker) = (&*self.board, self.board.turn());
        let can_fork = board.top_shape(attacker) >= Shape::FORK
            && !board.is_crowded()
            && !board.forks(attacker).is_empty();
        if can_fork || board.has_fouls(!attacker) && self.trap().is_some() {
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
