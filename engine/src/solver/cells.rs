//! A set of cells, one bit each.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// A set of up to `64 * N` cells, known by the numbers that a `Numbering` gave them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cells<const N: usize>([u64; N]);

impl<const N: usize> Cells<N> {
    pub(super) const NONE: Self = Self([0; N]);
    pub(super) const ALL: Self = Self([u64::MAX; N]);

    #[inline]
    pub(super) fn only(cell: usize) -> Self {
        let mut words = [0; N];
        words[cell / 64 % N] = 1 << (cell % 64);
        Self(words)
    }

    #[inline]
    pub(super) fn has(self, cell: usize) -> bool {
        self.0[cell / 64 % N] >> (cell % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub(super) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub(super) fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub(super) fn has_several(self) -> bool {
        let count = |&word: &u64| u8::from(word != 0) + u8::from(word & word.wrapping_sub(1) != 0);
        self.0.iter().map(count).sum::<u8>() > 1
    }

    #[inline]
    pub(super) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub(super) fn first(mut self) -> Option<usize> {
        self.pop()
    }

    #[inline]
    pub(super) fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.pop())
    }

    #[inline]
    fn pop(&mut self) -> Option<usize> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(index * 64 + bit)
    }

    #[inline]
    pub(super) fn words(self) -> [u64; N] {
        self.0
    }

    /// The smallest set that is sure to hold one of which only the first word was kept.
    #[inline]
    pub(super) fn around_first_word(word: u64) -> Self {
        let mut cells = Self::ALL;
        cells.0[0] = word;
        cells
    }
}

impl<const N: usize> FromIterator<usize> for Cells<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, |set, cell| set | Self::only(cell))
    }
}

impl<const N: usize> BitAnd for Cells<N> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const N: usize> BitOr for Cells<N> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl<const N: usize> Sub for Cells<N> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }
}

impl<const N: usize> BitAndAssign for Cells<N> {
    #[inline]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<const N: usize> BitOrAssign for Cells<N> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> SubAssign for Cells<N> {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
