//! Which of the defender's moves need a proof of their own.

use super::idle::IdleFours;
use super::zone::Zone;
use super::{Note, Role, Search};
use crate::board::{Shape, Situation, Spots};

/// The defender's moves that do not lose for a reason that is known already.
pub(super) struct OpenDefences {
    /// Each of these needs a proof.
    pub(super) moves: Spots,
    /// These need none, if they disturb none of those proofs.
    pub(super) idle: IdleFours,
    /// The cells on which a further stone of the defender could make other moves matter.
    pub(super) zone: Zone,
}

/// Whether a four whose position has this note is being searched, and so is not taken for idle.
type IsSearched = fn(&Note) -> bool;

impl Search<'_> {
    /// In a calm position, the defender's pass must be proven to lose.
    pub(super) fn open_defences(
        &mut self,
        situation: Situation,
        is_searched: IsSearched,
    ) -> OpenDefences {
        match situation {
            Situation::Calm => self.defences_when_calm(is_searched),
            Situation::Threatened => self.defences_to_a_three(is_searched),
            _ => self.defences_to_a_four(),
        }
    }

    fn defences_to_a_four(&self) -> OpenDefences {
        let (board, attacker) = (&*self.board, !self.board.turn());
        let needed = board.needed_by(attacker, board.spots(attacker, Shape::WIN));
        let zone = Zone::of(needed.union(&self.bearing_on_fouls(needed)));
        OpenDefences { moves: board.blocks(), idle: IdleFours::default(), zone }
    }

    fn defences_to_a_three(&self, is_searched: IsSearched) -> OpenDefences {
        let (board, defender) = (&*self.board, self.board.turn());
        let forks = board.forks(!defender);
        let needed = board.needed_by(!defender, forks);
        let of_fouls = self.bearing_on_fouls(needed.union(&board.spots(defender, Shape::FOUR)));
        let spoilers = board.spoilers(!defender, forks).union(&of_fouls);
        let idle = self.idle_fours(self.unsearched_fours(is_searched), &spoilers);
        let zone = self.lines_lacking(defender, 1).union(&Zone::of(needed.union(&of_fouls)));
        OpenDefences { moves: board.defences().without(&idle.spots()), idle, zone }
    }

    /// The moves in the zone of the pass, and those that would give an idle four a use.
    fn defences_when_calm(&mut self, is_searched: IsSearched) -> OpenDefences {
        let Zone([for_one, for_two]) = self.zone_of_pass();
        let mut moves = self.board.free_spots().intersection(&for_one);
        let mut idle = self.idle_fours(self.unsearched_fours(is_searched), &Spots::default());
        self.test_idle_fours(&mut idle, None);
        let Zone([near_fours, in_view_of_fours]) = idle.zone;
        if !idle.is_empty() {
            moves = moves.union(&near_fours);
        }
        let of_fouls = self.bearing_on_fouls(moves);
        idle.avoid(&of_fouls);
        // The defender's move is one further stone, so the next counts as a second.
        let zone = Zone([for_two.union(&in_view_of_fours).union(&of_fouls), Spots::ALL]);
        let moves = self.board.legal_spots().intersection(&moves).without(&idle.spots());
        OpenDefences { moves, idle, zone }
    }

    fn unsearched_fours(&self, is_searched: IsSearched) -> Spots {
        let note = |spot| self.proofs.get(self.board.key_after(spot), Role::Attacker);
        let fours = self.board.spots(self.board.turn(), Shape::FOUR);
        fours.filter(|&spot| !note(spot).as_ref().is_some_and(is_searched)).collect()
    }

    /// The cells on which a stone could make one of the defender's forbidden `answers` legal.
    pub(super) fn bearing_on_fouls(&self, answers: Spots) -> Spots {
        let (board, defender) = (&*self.board, self.board.turn());
        if !board.has_fouls(defender) {
            return Spots::default();
        }
        let suspects = answers.intersection(&board.spots(defender, Shape::DOUBLE_THREE));
        let fouls = suspects.filter(|&spot| board.is_foul(defender, spot));
        fouls.fold(Spots::default(), |cells, foul| cells.union(&board.bearing_on_foul(foul)))
    }
}
