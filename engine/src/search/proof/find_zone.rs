//! Works out the zone of a proof, by following it move by move.

use inarow_protocol::Side;

use super::idle::MOST_FURTHER_STONES;
use super::open_defences::OpenDefences;
use super::zone::Zone;
use super::{Note, Role, Search};
use crate::board::{Class, MOST_PASSES, Shape, Situation, Spot, Spots};
use crate::search::FOURS_NODES;

impl Search<'_> {
    /// The zone of the proof that follows the defender's pass.
    pub(super) fn zone_of_pass(&mut self) -> Zone {
        let known = self.proofs.zone(self.board.key_after_pass());
        known.unwrap_or_else(|| self.after_pass(|search| search.attackers_zone(false)))
    }

    /// The attacker's move in a proven position, and whether a win by fours is being followed.
    /// There is none if the proof has been forgotten, or if a far stone could make the move a foul.
    pub(super) fn move_of_proof(&mut self, is_by_fours: bool) -> Option<(Spot, bool)> {
        let proof = self.proofs.proof(self.board.key(), Role::Attacker);
        let is_by_fours = proof.map_or(is_by_fours, |proof| proof.is_by_fours);
        let spot = match proof.and_then(|proof| proof.best) {
            _ if self.stopped || self.board.is_nearly_crowded(MOST_FURTHER_STONES) => None,
            _ if matches!(self.board.situation(), Situation::Win | Situation::Fork) => {
                self.only_move()
            }
            None if is_by_fours => self.next_four(FOURS_NODES),
            best => best,
        };
        spot.filter(|&spot| !self.board.may_become_foul(self.board.turn(), spot))
            .map(|spot| (spot, is_by_fours))
    }

    /// Walks the proof again. Where that fails, the zone is everywhere.
    fn attackers_zone(&mut self, is_by_fours: bool) -> Zone {
        let (key, attacker) = (self.board.key(), self.board.turn());
        if let Some(zone) = self.proofs.zone(key) {
            return zone;
        }
        let Some((spot, is_by_fours)) = self.move_of_proof(is_by_fours) else {
            return Zone::EVERYWHERE;
        };
        // A line that the defender could finish at once would come before the attacker's move.
        let zone = self.lines_lacking(!attacker, 0);
        if matches!(self.board.situation(), Situation::Win | Situation::Fork) {
            return zone.union(&Zone::of(self.board.needed_by(attacker, Spots::of(spot))));
        }
        self.play(spot);
        let zone = zone.union(&self.defenders_zone(is_by_fours)).union(&Zone::of(Spots::of(spot)));
        self.board.undo();
        if !self.stopped {
            self.proofs.put_zone(key, zone);
        }
        zone
    }

    fn defenders_zone(&mut self, is_by_fours: bool) -> Zone {
        let situation = self.board.situation();
        let is_open = match situation {
            Situation::Calm => self.proofs.passes == MOST_PASSES,
            Situation::Win | Situation::Fork | Situation::Full => true,
            _ => false,
        };
        if is_open {
            return Zone::EVERYWHERE;
        }
        let OpenDefences { moves, mut idle, zone } = self.open_defences(situation, Note::is_proven);
        let (mut zone, idle_count) = (zone.union(&Zone::of(moves)), idle.spots().count());
        for spot in moves {
            if zone.0[0].is_all() {
                break;
            }
            self.test_idle_fours(&mut idle, Some(spot));
            self.play(spot);
            zone = zone.union(&self.attackers_zone(is_by_fours));
            self.board.undo();
        }
        if idle.spots().count() < idle_count { Zone::EVERYWHERE } else { zone.union(&idle.zone) }
    }

    /// The cells where one further stone, or two, would bring a line of `side` within so many
    /// stones of a four.
    pub(super) fn lines_lacking(&self, side: Side, stones: u8) -> Zone {
        Zone(
            [1, 2].map(|further| {
                self.board.spots(side, Shape::with(Class::lacking(stones + further)))
            }),
        )
    }
}
