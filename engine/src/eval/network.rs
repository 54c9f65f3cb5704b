//! The evaluation for five in a row: a small network over the codes of each free cell's lines.
//!
//! A cell in play adds up one row of weights for each of its eight line codes and clips the sum.
//! The cells' sums are pooled, and a hidden layer turns the pool into the weights by which each
//! cell's sum becomes its logit. That layer and a deeper one give the position's worth.

use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use inarow_protocol::Side;

use super::rows::RowOf;
use crate::board::Lines;
use crate::simd::{Floats, Shorts, Stored};

/// The run length whose line codes the network knows.
pub(crate) const RUN: u8 = 5;
pub(crate) const CODES: usize = 1 << (2 * RUN);
pub(crate) const CHANNELS: usize = 64;
pub(crate) const HIDDEN: usize = 64;
pub(crate) const DEEP_BLOCKS: usize = 2;
pub(crate) const CHANNEL_BLOCKS: usize = CHANNELS / 16;
pub(crate) const HIDDEN_BLOCKS: usize = HIDDEN / 16;

/// Where a cell's sum is clipped. The 33 cells within four steps of a move then fit in an `i16`;
/// those at five, which a variant also changes, hardly stir.
pub(crate) const ONE: i16 = 960;
/// Keeps the pool of a whole board near the size of the other activations.
pub(crate) const POOL_SCALE: f32 = 0.25;

pub(super) type Sum<S> = Shorts<S, { CHANNELS / 32 }>;
pub(super) type StoredSum = [[i16; 32]; CHANNELS / 32];

/// A dense layer: a row of weights for each input, and then the biases.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Layer<const ROWS: usize, const BLOCKS: usize>(pub(crate) [Stored<BLOCKS>; ROWS]);

impl<const ROWS: usize, const BLOCKS: usize> Layer<ROWS, BLOCKS> {
    /// For at most 64 inputs, none of them negative.
    #[inline(always)]
    pub(crate) fn apply<S: Simd>(&self, simd: S, inputs: &[[f32; 16]]) -> Floats<S, BLOCKS> {
        let mut sum = Floats::load(simd, &self.0[ROWS - 1]);
        // Most inputs are zero.
        let mut active = 0_u64;
        for (block, inputs) in inputs.iter().enumerate() {
            active |=
                f32x16::load_array_ref(simd, inputs).simd_gt(0.0).to_bitmask() << (16 * block);
        }
        while active != 0 {
            let input = active.trailing_zeros() as usize % (ROWS - 1);
            active &= active - 1;
            sum = sum + Floats::load(simd, &self.0[input]) * inputs.as_flattened()[input];
        }
        sum
    }
}

/// The layers after the pool. The trainer fits these very numbers.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Head {
    pub(crate) hidden: Layer<{ CHANNELS + 1 }, HIDDEN_BLOCKS>,
    pub(crate) deep: Layer<{ HIDDEN + 1 }, DEEP_BLOCKS>,
    pub(crate) deep_worth: Stored<DEEP_BLOCKS>,
    pub(crate) worth: Stored<HIDDEN_BLOCKS>,
    pub(crate) policy: Layer<{ HIDDEN + 1 }, CHANNEL_BLOCKS>,
}

impl Head {
    /// The deep layer, and the logit of the mover's expected score.
    #[inline(always)]
    pub(crate) fn worth<S: Simd>(
        &self,
        simd: S,
        hidden: Floats<S, HIDDEN_BLOCKS>,
    ) -> (Floats<S, DEEP_BLOCKS>, f32) {
        let deep = self.deep.apply(simd, &hidden.stored()).at_least(0.0);
        (deep, hidden.dot(&self.worth) + deep.dot(&self.deep_worth))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Network {
    /// By whose line it is (the mover's first), straight or diagonal, and the code's row.
    pub(crate) rows: [[[StoredSum; CODES]; 2]; 2],
    pub(crate) head: Head,
}

impl Network {
    #[inline(always)]
    pub(super) fn row<S: Simd>(
        &self,
        simd: S,
        whose: usize,
        direction: usize,
        row: usize,
    ) -> Sum<S> {
        Sum::load(simd, &self.rows[whose][direction / 2][row])
    }

    /// A cell's sum, not yet clipped.
    #[inline(always)]
    pub(super) fn sum<S: Simd>(
        &self,
        simd: S,
        rows: impl RowOf,
        lines: &Lines,
        mover: Side,
    ) -> Sum<S> {
        let mut sum = Sum::zero(simd);
        for (whose, side) in [mover as usize, !mover as usize].into_iter().enumerate() {
            for (direction, &code) in lines[side].iter().enumerate() {
                sum = sum + self.row(simd, whose, direction, rows.row_of(side, code));
            }
        }
        sum
    }
}
