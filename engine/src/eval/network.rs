//! The evaluation for five in a row: a small network over the codes of each free cell's lines.
//!
//! A cell in play adds up one row of weights for each of its eight line codes and clips the sum.
//! The cells' sums are pooled, and a hidden layer turns the pool into the weights by which each
//! cell's sum becomes its logit. That layer and a deeper one give the position's worth.

use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use inarow_protocol::Side;

use super::rows::{CODES, RowOf};
use crate::board::Lines;
use crate::simd::{Floats, Shorts, Stored};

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
    pub(crate) deep_unrest: Stored<DEEP_BLOCKS>,
    pub(crate) unrest: Stored<HIDDEN_BLOCKS>,
}

/// What the head says of a position.
pub(crate) struct Outputs {
    /// The logit of the mover's expected score.
    pub(crate) worth: f32,
    /// The logarithm of how far a search is likely to move the worth, over [`USUAL_MISS`].
    pub(crate) unrest: f32,
}

/// The logits by which a search moves the worth of an ordinary position.
#[cfg(any(test, feature = "training"))]
pub(crate) const USUAL_MISS: f32 = 0.45;

impl Head {
    /// The deep layer, and what follows from it.
    #[inline(always)]
    pub(crate) fn outputs<S: Simd>(
        &self,
        simd: S,
        hidden: Floats<S, HIDDEN_BLOCKS>,
    ) -> (Floats<S, DEEP_BLOCKS>, Outputs) {
        let deep = self.deep.apply(simd, &hidden.stored()).at_least(0.0);
        let worth = hidden.dot(&self.worth) + deep.dot(&self.deep_worth);
        (deep, Outputs { worth, unrest: hidden.dot(&self.unrest) + deep.dot(&self.deep_unrest) })
    }
}

/// For each two channels, each hidden unit's weights for the two.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct QuickHidden([[[i16; 32]; HIDDEN_BLOCKS]; CHANNELS / 2]);

impl QuickHidden {
    const WEIGHT_ONE: f32 = 2048.0;
    /// Leaves room in an `i16` for 270 cells with a channel at its clip.
    const TOTAL_SCALE: f32 = 0.125;

    #[cfg(any(test, feature = "training"))]
    pub(crate) fn of(head: &Head) -> Self {
        use std::array::from_fn;
        let weight = |input: usize, block: usize, unit: usize| {
            (head.hidden.0[input][block][unit] * Self::WEIGHT_ONE).round() as i16
        };
        Self(from_fn(|pair| {
            from_fn(|block| from_fn(|lane| weight(2 * pair + lane % 2, block, lane / 2)))
        }))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Network {
    /// By whose line it is (the mover's first), and by the code's row: straight, then diagonal.
    pub(crate) rows: [[StoredSum; 2 * CODES]; 2],
    pub(crate) head: Head,
    /// The head's hidden layer, which takes the longest, in whole numbers.
    pub(crate) quick_hidden: QuickHidden,
}

impl Network {
    /// The hidden layer, for the totals of the cells' clipped sums.
    #[inline(always)]
    pub(super) fn hidden<S: Simd>(
        &self,
        simd: S,
        totals: Floats<S, CHANNEL_BLOCKS>,
    ) -> Floats<S, HIDDEN_BLOCKS> {
        const SCALE: f32 =
            POOL_SCALE / ONE as f32 / QuickHidden::TOTAL_SCALE / QuickHidden::WEIGHT_ONE;
        let inputs = Sum::from_floats(totals * QuickHidden::TOTAL_SCALE);
        let biases = Floats::load(simd, &self.head.hidden.0[CHANNELS]);
        (inputs.times(&self.quick_hidden.0) * SCALE + biases).at_least(0.0)
    }

    /// Those of one side's lines, the straight ones first.
    #[inline(always)]
    pub(super) fn rows_of(&self, side: usize, mover: Side) -> &[StoredSum; 2 * CODES] {
        &self.rows[side ^ mover as usize]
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
        for side in 0..2 {
            for direction in 0..4 {
                let row = rows.slanted_row(side, lines, direction);
                sum = sum + Sum::load(simd, &self.rows_of(side, mover)[row]);
            }
        }
        sum
    }
}
