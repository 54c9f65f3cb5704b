//! The hash of a set of lines, under which the table keeps what is proven about them.

use super::cells::Cells;
use super::lines::Line;

/// What the hashed lines are to the search. The values only have to differ in many bits.
#[derive(Clone, Copy)]
#[repr(u64)]
pub(super) enum Role {
    Maker = 0x243f_6a88_85a3_08d3,
    Blocker = 0x4528_21e6_38d0_1377,
    AttackerToMove = 0x1319_8a2e_0370_7344,
    AttackerWaiting = 0xa409_3822_299f_31d0,
    Defender = 0x082e_fa98_ec4e_6c89,
}

/// 96 bits of hash. It depends on the lines alone, and not on their order, the stones or the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Key {
    pub(super) check: u64,
    pub(super) place: u32,
}

impl Key {
    #[inline]
    pub(super) fn of<const N: usize>(role: Role, lines: &[Line<N>]) -> Self {
        Self::default().and(role, lines.iter().map(|line| line.cells))
    }

    #[inline]
    pub(super) fn and<const N: usize>(
        mut self,
        role: Role,
        lines: impl Iterator<Item = Cells<N>>,
    ) -> Self {
        for cells in lines {
            let hash = cells.words().into_iter().fold(role as u64, |hash, word| mix(hash ^ word));
            self.check = self.check.wrapping_add(hash);
            self.place ^= (hash.wrapping_mul(ODD) >> 32) as u32;
        }
        self
    }

    /// A name for the search of one move from here.
    #[inline]
    pub(super) fn of_move(self, cell: usize) -> u64 {
        mix(self.check ^ cell as u64)
    }
}

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline]
fn mix(word: u64) -> u64 {
    let fold = |word: u64| {
        let product = u128::from(word) * u128::from(ODD);
        product as u64 ^ (product >> 64) as u64
    };
    fold(fold(word))
}
