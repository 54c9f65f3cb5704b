//! Wins by continuous fours, which the search looks for as a chess engine searches captures.

use super::{Score, Search};
use crate::board::{Class, Shape, Situation, Spot, Spots};

/// A four that makes less than this on its other lines leads to no further four.
const PROMISING: Shape = Shape::new(Class::FOUR, Class::THREE);

/// How far a look for a win by fours may go.
#[derive(Clone, Copy)]
struct Reach {
    /// The count of nodes at which it gives up.
    last_node: u64,
    /// In a thorough look, how many more fours may be idle: not led to by the four before them, or
    /// leading to none by themselves.
    idle_fours: Option<u8>,
}

/// The positions in which a thorough look has found nothing, since fours come in any order.
pub(super) struct DeadEnds {
    keys: Box<[u64; 1 << 13]>,
    /// Whether a four was left out for being idle.
    has_left_out: bool,
}

impl DeadEnds {
    pub(super) fn new() -> Self {
        Self { keys: bytemuck::zeroed_box(), has_left_out: false }
    }

    /// Notes a position that is about to be searched, and says whether it is new.
    fn insert(&mut self, key: u64) -> bool {
        std::mem::replace(&mut self.keys[key as usize % self.keys.len()], key) != key
    }
}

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
        let reach =
            Reach { last_node: self.nodes.saturating_add(self.fours_nodes), idle_fours: None };
        let quick = starts.into_iter().find_map(|spot| Some((spot, self.four_three(spot)?)));
        quick.or_else(|| self.any_four(starts, reach))
    }

    /// A win by any fours at all, if so many nodes find one. It tries the plainest wins first, and
    /// leaves its line in the table.
    pub(super) fn long_win_by_fours(&mut self, nodes: u64) -> Option<(Spot, Score)> {
        let (attacker, last_node) = (self.board.turn(), self.nodes.saturating_add(nodes));
        let fours = self.board.spots(attacker, Shape::FOUR);
        if fours.is_empty() {
            return None;
        }
        self.dead_ends.keys.fill(0);
        for idle_fours in 0..u8::MAX {
            self.dead_ends.has_left_out = false;
            let promising = self.board.spots(attacker, PROMISING);
            let found = self.any_four(promising, Reach { last_node, idle_fours: Some(idle_fours) });
            if found.is_some() || !self.dead_ends.has_left_out || self.nodes >= last_node {
                return found;
            }
        }
        None
    }

    /// Tries the fours of `first`, and in a thorough look the idle ones too.
    #[inline]
    fn any_four(&mut self, first: Spots, reach: Reach) -> Option<(Spot, Score)> {
        let among = |search: &mut Self, mut fours: Spots, reach| {
            fours.find_map(|spot| Some((spot, search.four(spot, reach)?)))
        };
        let Some(idle_fours) = reach.idle_fours else { return among(self, first, reach) };
        if !self.dead_ends.insert(self.board.key().wrapping_add(idle_fours.into())) {
            return None;
        }
        let (spot, score) = among(self, first, reach).or_else(|| {
            let fours = self.board.spots(self.board.turn(), Shape::FOUR);
            let idle: Spots = fours.filter(|&spot| !first.contains(spot)).collect();
            self.dead_ends.has_left_out |= idle_fours == 0 && !idle.is_empty();
            among(self, idle, Reach { idle_fours: Some(idle_fours.checked_sub(1)?), ..reach })
        })?;
        let mut entry = self.new_entry();
        entry.prove(spot, score.to_table(self.board.ply()));
        self.table.put(self.board.key(), entry);
        Some((spot, score))
    }

    /// The next move of a win by fours in any position, if so many nodes find one.
    pub(crate) fn next_four(&mut self, nodes: u64) -> Option<Spot> {
        let (attacker, last_node) = (self.board.turn(), self.nodes.saturating_add(nodes));
        let reach = Reach { last_node, idle_fours: None };
        self.fours_nodes = nodes;
        match self.board.situation() {
            Situation::Win | Situation::Fork => self.only_move(),
            Situation::Full | Situation::Lost => None,
            Situation::Block(_) | Situation::Blocks => self.board.blocks().find(|&block| {
                self.board.shape(attacker, block) >= Shape::FOUR
                    && self.four(block, reach).is_some()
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
    fn four(&mut self, spot: Spot, reach: Reach) -> Option<Score> {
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
        if self.nodes >= reach.last_node
            || self.stopped
            || forks(reply)
            || other_reply.is_some_and(forks)
        {
            return None;
        }
        self.play(spot);
        let mut score = self.after_reply(spot, reply, reach);
        if let (Some(first), Some(reply)) = (score, other_reply) {
            score = self.after_reply(spot, reply, reach).map(|second| second.min(first));
        }
        self.board.undo();
        score
    }

    #[inline]
    fn after_reply(&mut self, four: Spot, reply: Spot, reach: Reach) -> Option<Score> {
        let defender = self.board.turn();
        // A reply that makes a four must be blocked, and the block must be a four in its turn.
        let block = self.board.stoppers(defender, reply).next();
        self.play(reply);
        let score = match block {
            Some(block) if self.board.shape(!defender, block) >= Shape::FOUR => {
                self.four(block, reach)
            }
            Some(_) => None,
            None => self.follow_up(four, reach),
        };
        self.board.undo();
        score
    }

    /// Tries the fours that the stone on `last` has made possible.
    fn follow_up(&mut self, last: Spot, reach: Reach) -> Option<Score> {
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
        Some(self.any_four(fours, reach)?.1)
    }
}
