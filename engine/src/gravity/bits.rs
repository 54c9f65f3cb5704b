//! Sets of cells as the bits of one word, of two, or of as many as the largest board needs.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

pub(super) trait Bits:
    Copy + Ord + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    const NONE: Self;
    const WORDS: usize;

    fn word(self, index: usize) -> u64;

    fn only(bit: u32) -> Self;

    /// Shifts towards the high bits, by any distance.
    fn up(self, bits: u32) -> Self;

    fn down(self, bits: u32) -> Self;

    /// Subtracts, as numbers that wrap round.
    fn minus(self, other: Self) -> Self;

    fn len(self) -> u32;

    /// The number of the lowest bit that is set.
    fn first(self) -> u32;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        self & self.minus(Self::only(0))
    }

    /// Each bit as a set of its own, the lowest first.
    #[inline(always)]
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let all = self;
            self = all.without_first();
            all.any().then_some(all & !self)
        })
    }
}

macro_rules! bits_of {
    ($($number:ty)*) => {$(
        impl Bits for $number {
            const NONE: Self = 0;
            const WORDS: usize = size_of::<Self>() / 8;

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                (self >> (64 * index)) as u64
            }

            #[inline(always)]
            fn only(bit: u32) -> Self {
                1 << bit
            }

            #[inline(always)]
            fn up(self, bits: u32) -> Self {
                self.unbounded_shl(bits)
            }

            #[inline(always)]
            fn down(self, bits: u32) -> Self {
                self.unbounded_shr(bits)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn len(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }
        }
    )*};
}

bits_of!(u64 u128);

/// Enough for 20 columns of 20 cells, each with a spare bit. The lowest word is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wide([u64; 7]);

impl Wide {
    /// The 64 bits from this one up. Those outside the set are zeros.
    fn word_from(self, bit: isize) -> u64 {
        let word = |index: isize| self.0.get(index as usize).copied().unwrap_or_default();
        let (index, offset) = (bit.div_euclid(64), bit.rem_euclid(64) as u32);
        word(index) >> offset | word(index + 1).unbounded_shl(64 - offset)
    }
}

impl Bits for Wide {
    const NONE: Self = Self([0; _]);
    const WORDS: usize = size_of::<Self>() / 8;

    fn word(self, index: usize) -> u64 {
        self.0[index]
    }

    fn only(bit: u32) -> Self {
        Self(from_fn(|index| u64::from(index == bit as usize / 64) << (bit % 64)))
    }

    fn up(self, bits: u32) -> Self {
        Self(from_fn(|index| self.word_from(64 * index as isize - bits as isize)))
    }

    fn down(self, bits: u32) -> Self {
        Self(from_fn(|index| self.word_from(64 * index as isize + bits as isize)))
    }

    fn minus(self, other: Self) -> Self {
        let mut borrow = false;
        Self(from_fn(|index| {
            let word;
            (word, borrow) = self.0[index].borrowing_sub(other.0[index], borrow);
            word
        }))
    }

    fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn first(self) -> u32 {
        let index = self.0.iter().position(|&word| word != 0).unwrap_or_default();
        64 * index as u32 + self.0[index].trailing_zeros()
    }
}

impl BitAnd for Wide {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl BitOr for Wide {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl Not for Wide {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}
