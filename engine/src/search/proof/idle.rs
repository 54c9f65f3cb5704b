//! The defender's fours that need no search, since they only put off the loss.
//!
//! Each such four would double the proof or worse, as fours can come in any order between the
//! threes. But suppose that a four and its block disturb nothing up to the defender's next free
//! move, and that the four can still be played there. Then playing it now leads to a position that
//! playing it then also leads to, and that one is lost already.

use inarow_protocol::Side;

use super::Search;
use super::zone::Zone;
use crate::board::{Class, MOST_PASSES, Shape, Situation, Spot, Spots};

const MOST_IDLE: usize = 12;
/// The most stones on the board that a proof has passed over: idle fours, their blocks and far moves.
pub(super) const MOST_FURTHER_STONES: usize = 2 * MOST_IDLE + MOST_PASSES;

#[derive(Clone, Copy)]
struct Four {
    spot: Spot,
    block: Spot,
}

/// Fours that lead to no further four, alone or together, and have disturbed nothing so far.
#[derive(Default)]
pub(super) struct IdleFours {
    fours: [Option<Four>; MOST_IDLE],
    /// Where a further stone of the defender could give one of them a use.
    pub(super) zone: Zone,
    /// The plies of the longest win that leaves the defender no further free move.
    last_plies: u16,
}

impl IdleFours {
    fn iter(&self) -> impl Iterator<Item = Four> {
        self.fours.into_iter().flatten()
    }

    pub(super) fn spots(&self) -> Spots {
        self.iter().map(|four| four.spot).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// The most plies to a win before which they are all played.
    pub(super) fn plies(&self) -> u16 {
        let cells: Spots = self.iter().flat_map(|four| [four.spot, four.block]).collect();
        self.last_plies + cells.count() as u16
    }

    fn retain(&mut self, keeps: impl Fn(Four) -> bool) {
        self.fours = self.fours.map(|four| four.filter(|&four| keeps(four)));
    }

    pub(super) fn avoid(&mut self, cells: &Spots) {
        self.retain(|four| !cells.contains(four.spot) && !cells.contains(four.block));
    }
}

impl Search<'_> {
    /// Those of the defender's `fours` that may turn out idle, and keep off the `needed` cells.
    pub(super) fn idle_fours(&self, fours: Spots, needed: &Spots) -> IdleFours {
        let (board, defender) = (&*self.board, self.board.turn());
        let mut idle = IdleFours { last_plies: 4, ..IdleFours::default() };
        if board.is_nearly_crowded(MOST_FURTHER_STONES) {
            return idle;
        }
        let lone =
            fours.filter_map(|spot| Some(Four { spot, block: board.lone_block(defender, spot)? }));
        let lone = lone.filter(|&four| !needed.contains(four.spot) && !needed.contains(four.block));
        let (mut seen, mut count) = (Spots::default(), 0);
        for four in lone.filter(|&four| self.is_undisturbed(four, defender)).take(MOST_IDLE) {
            // A four from its other end sees the same cells, but cannot be played as well.
            let is_mirror = idle.iter().any(|it| (it.spot, it.block) == (four.block, four.spot));
            if is_mirror || !seen.contains(four.spot) && !seen.contains(four.block) {
                seen = seen.union(&board.in_sight(four.spot)).union(&board.in_sight(four.block));
                (idle.fours[count], count) = (Some(four), count + 1);
                let least = if board.has_fouls(defender) { Class::DEAD } else { Class::TWO };
                let lines = [least, Class::DEAD]
                    .map(|least| board.on_lines_of(defender, four.spot, least).collect());
                idle.zone = idle.zone.union(&Zone(lines));
            }
        }
        idle
    }

    /// Follows the proof after a defence, and drops the fours that would disturb it.
    pub(super) fn test_idle_fours(&mut self, idle: &mut IdleFours, defence: Option<Spot>) {
        if idle.is_empty() {
            return;
        }
        let Some(spot) = defence else {
            return self.after_pass(|search| search.follow_attack(idle, false, 1));
        };
        // A four that has a stone on this cell never meets this defence.
        let meets = |four: Four| four.spot != spot && four.block != spot;
        let others = idle.fours.map(|four| four.filter(|&four| !meets(four)));
        idle.retain(meets);
        if !idle.is_empty() {
            self.play(spot);
            self.follow_attack(idle, false, 1);
            self.board.undo();
        }
        idle.fours = std::array::from_fn(|at| idle.fours[at].or(others[at]));
    }

    /// Goes as far as the defender's next free move. `plies` have been played since the fours.
    fn follow_attack(&mut self, idle: &mut IdleFours, is_by_fours: bool, plies: u16) {
        let attacker = self.board.turn();
        idle.retain(|four| self.is_undisturbed(four, !attacker));
        if idle.is_empty() {
            return;
        }
        let lines = idle.iter().flat_map(|four| self.board.in_line_with(!attacker, four.spot));
        idle.zone = idle.zone.union(&Zone::of(lines.collect()));
        let Some((spot, is_by_fours)) = self.move_of_proof(is_by_fours) else {
            return idle.retain(|_| false);
        };
        if self.board.shape(attacker, spot) >= Shape::WIN
            || self.board.situation() == Situation::Fork
        {
            idle.avoid(&self.board.spoilers(attacker, Spots::of(spot)));
            idle.last_plies = idle.last_plies.max(plies + 3);
            return;
        }
        self.play(spot);
        idle.retain(|four| self.is_undisturbed(four, !attacker));
        let wins = self.board.spots(attacker, Shape::WIN);
        if !wins.is_empty() {
            let needed = self.board.spoilers(attacker, wins);
            idle.avoid(&needed.union(&self.bearing_on_fouls(needed)));
            idle.last_plies = idle.last_plies.max(plies + 3);
            for block in self.board.blocks() {
                self.play(block);
                self.follow_attack(idle, is_by_fours, plies + 2);
                self.board.undo();
            }
        }
        self.board.undo();
    }

    /// Whether the four is still a single one, whose block is legal and changes nothing that is forced.
    fn is_undisturbed(&self, Four { spot, block }: Four, defender: Side) -> bool {
        let board = &*self.board;
        // In renju a three that the block makes could turn a later move into a foul.
        let too_much = if board.has_fouls(!defender) { Shape::OPEN_THREE } else { Shape::FOUR };
        (Shape::FOUR..Shape::FORK).contains(&board.shape(defender, spot))
            && (Shape::FREE..too_much).contains(&board.shape(!defender, block))
            && board.stoppers(defender, spot).eq([block])
            && !board.may_become_foul(defender, spot)
    }
}
