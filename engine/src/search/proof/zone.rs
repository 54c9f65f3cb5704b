//! The cells on which a further stone of the defender could spoil a proof.
//!
//! The attacker plays the same moves with such a stone on the board as without. That fails only if
//! the stone takes a cell that the proof needs, gives the defender a four in time, or changes a foul
//! on which the proof rests.

use crate::board::Spots;

/// The proof holds with a further stone outside the first set, and a second outside the second.
/// Each pass within a proof stands for one such stone, which is why there is more than one set.
#[derive(Clone, Copy, Default)]
pub(super) struct Zone(pub(super) [Spots; 2]);

impl Zone {
    pub(super) const EVERYWHERE: Self = Self([Spots::ALL; 2]);

    pub(super) fn of(cells: Spots) -> Self {
        Self([cells; 2])
    }

    pub(super) fn union(self, other: &Self) -> Self {
        Self([0, 1].map(|stones| self.0[stones].union(&other.0[stones])))
    }
}
