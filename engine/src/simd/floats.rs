//! Rows of `f32`, sixteen lanes to a block.

use std::ops::{Add, Mul};

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

/// A row in memory.
pub(crate) type Stored<const BLOCKS: usize> = [[f32; 16]; BLOCKS];

/// A row in registers.
#[derive(Clone, Copy)]
pub(crate) struct Floats<S: Simd, const BLOCKS: usize>(pub(crate) [f32x16<S>; BLOCKS]);

impl<S: Simd, const BLOCKS: usize> Floats<S, BLOCKS> {
    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self([f32x16::splat(simd, 0.0); BLOCKS])
    }

    #[inline(always)]
    pub(crate) fn load(simd: S, stored: &Stored<BLOCKS>) -> Self {
        let mut row = Self::zero(simd);
        for (block, stored) in row.0.iter_mut().zip(stored) {
            *block = f32x16::load_array_ref(simd, stored);
        }
        row
    }

    #[inline(always)]
    pub(crate) fn stored(self) -> Stored<BLOCKS> {
        let mut stored = [[0.0; 16]; BLOCKS];
        for (block, stored) in self.0.into_iter().zip(&mut stored) {
            block.store_array(stored);
        }
        stored
    }

    #[cfg(any(test, feature = "training"))]
    #[inline(always)]
    pub(crate) fn add_to(self, stored: &mut Stored<BLOCKS>) {
        for (block, stored) in self.0.into_iter().zip(stored) {
            (block + f32x16::load_array_ref(block.simd, stored)).store_array(stored);
        }
    }

    #[inline(always)]
    pub(crate) fn at_least(mut self, least: f32) -> Self {
        for block in &mut self.0 {
            *block = block.max(least);
        }
        self
    }

    #[inline(always)]
    pub(crate) fn dot(self, stored: &Stored<BLOCKS>) -> f32 {
        let simd = self.0[0].simd;
        let mut sum = f32x16::splat(simd, 0.0);
        for (block, stored) in self.0.into_iter().zip(stored) {
            sum += block * f32x16::load_array_ref(simd, stored);
        }
        sum.reduce_sum()
    }
}

impl<S: Simd, const BLOCKS: usize> Add for Floats<S, BLOCKS> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for (block, other) in self.0.iter_mut().zip(other.0) {
            *block += other;
        }
        self
    }
}

impl<S: Simd, const BLOCKS: usize> Mul<f32> for Floats<S, BLOCKS> {
    type Output = Self;

    #[inline(always)]
    fn mul(mut self, scale: f32) -> Self {
        for block in &mut self.0 {
            *block *= scale;
        }
        self
    }
}
