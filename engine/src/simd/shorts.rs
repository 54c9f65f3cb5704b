//! Rows of `i16`, thirty-two lanes to a block. Sums wrap.

use std::ops::{Add, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16};

use super::Floats;

/// A row in registers.
#[derive(Clone, Copy)]
pub(crate) struct Shorts<S: Simd, const BLOCKS: usize>([i16x32<S>; BLOCKS]);

impl<S: Simd, const BLOCKS: usize> Shorts<S, BLOCKS> {
    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self([i16x32::splat(simd, 0); BLOCKS])
    }

    #[inline(always)]
    pub(crate) fn load(simd: S, stored: &[[i16; 32]; BLOCKS]) -> Self {
        let mut row = Self::zero(simd);
        for (block, stored) in row.0.iter_mut().zip(stored) {
            *block = i16x32::load_array_ref(simd, stored);
        }
        row
    }

    #[inline(always)]
    pub(crate) fn stored(self) -> [[i16; 32]; BLOCKS] {
        let mut stored = [[0; 32]; BLOCKS];
        for (block, stored) in self.0.into_iter().zip(&mut stored) {
            block.store_array(stored);
        }
        stored
    }

    /// Rounds towards zero.
    #[inline(always)]
    pub(crate) fn from_floats<const TWICE: usize>(floats: Floats<S, TWICE>) -> Self {
        const { assert!(TWICE == 2 * BLOCKS) };
        let mut row = Self::zero(floats.0[0].simd);
        for (block, [low, high]) in row.0.iter_mut().zip(floats.0.as_chunks().0) {
            *block = low.to_int::<i32x16<S>>().saturating_narrow(high.to_int::<i32x16<S>>());
        }
        row
    }

    #[inline(always)]
    pub(crate) fn to_floats<const TWICE: usize>(self) -> Floats<S, TWICE> {
        const { assert!(TWICE == 2 * BLOCKS) };
        let mut floats = Floats::zero(self.0[0].simd);
        for (block, pair) in self.0.into_iter().zip(floats.0.as_chunks_mut().0) {
            let (low, high) = block.widen();
            *pair = [low.to_float::<f32x16<S>>(), high.to_float::<f32x16<S>>()];
        }
        floats
    }

    /// Clips each lane to between zero and `most`.
    #[inline(always)]
    pub(crate) fn clipped(mut self, most: i16) -> Self {
        for block in &mut self.0 {
            *block = block.max(0).min(most);
        }
        self
    }

    /// The product with a matrix that has, for each two lanes, each output's weights for the two.
    #[inline(always)]
    pub(crate) fn times<const PAIRS: usize, const OUT: usize>(
        self,
        matrix: &[[[i16; 32]; OUT]; PAIRS],
    ) -> Floats<S, OUT> {
        const { assert!(PAIRS == 16 * BLOCKS) };
        let (simd, mut pairs) = (self.0[0].simd, [[0; 16]; BLOCKS]);
        for (block, pairs) in self.0.into_iter().zip(&mut pairs) {
            block.bitcast::<i32x16<S>>().store_array(pairs);
        }
        let mut sums = [i32x16::splat(simd, 0); OUT];
        for (&pair, weights) in pairs.as_flattened().iter().zip(matrix) {
            let pair = i32x16::splat(simd, pair).bitcast::<i16x32<S>>();
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum += pair.pairwise_dot_product(i16x32::load_array_ref(simd, weights));
            }
        }
        let mut floats = Floats::zero(simd);
        for (block, sum) in floats.0.iter_mut().zip(sums) {
            *block = sum.to_float();
        }
        floats
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> i32 {
        let mut sum = i32x16::splat(self.0[0].simd, 0);
        for (block, other) in self.0.into_iter().zip(other.0) {
            sum += block.pairwise_dot_product(other);
        }
        sum.reduce_sum()
    }
}

impl<S: Simd, const BLOCKS: usize> Add for Shorts<S, BLOCKS> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for (block, other) in self.0.iter_mut().zip(other.0) {
            *block += other;
        }
        self
    }
}

impl<S: Simd, const BLOCKS: usize> Sub for Shorts<S, BLOCKS> {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for (block, other) in self.0.iter_mut().zip(other.0) {
            *block -= other;
        }
        self
    }
}
