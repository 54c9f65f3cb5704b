//! The network in floating point: its losses on one sample, and their slopes.

use bytemuck::Zeroable;
use fastrand::Rng;
use fearless_simd::prelude::*;

use super::samples::{Sample, choice_loss, miss, unrest_loss, worth_loss};
use crate::eval::network::{
    CHANNEL_BLOCKS, CHANNELS, DEEP_BLOCKS, HIDDEN, HIDDEN_BLOCKS, Head, Layer, Outputs, POOL_SCALE,
};
use crate::eval::rows::CODES;
use crate::simd::{Floats, Stored};

pub(super) type Row = Stored<CHANNEL_BLOCKS>;
/// The rows of a cell's eight lines.
pub(super) type CellRows = [u16; 8];

pub(super) const ROWS: usize = 4 * CODES;
const MOST_CELLS: usize = 400;
/// The weight of the unrest's loss beside the worth's.
pub(super) const UNREST_WEIGHT: f32 = 0.02;

/// Of the worth, the moves and the unrest.
pub(super) type Losses<T> = [T; 3];

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Rows<const N: usize>(pub(super) [Row; N]);

pub(super) fn random<const BLOCKS: usize>(rng: &mut Rng, spread: f32) -> Stored<BLOCKS> {
    [[(); 16]; BLOCKS].map(|block| block.map(|()| (2.0 * rng.f32() - 1.0) * spread))
}

pub(super) struct Fit {
    pub(super) rows: Box<Rows<ROWS>>,
    pub(super) head: Head,
    pub(super) row_slopes: Box<Rows<ROWS>>,
    pub(super) head_slopes: Head,
    /// The sum of the pools whose slopes have been added up.
    pub(super) pools: Row,
    /// The clipped sums of the sample at hand.
    sums: Box<Rows<MOST_CELLS>>,
    /// Those of its moves, and then their slopes.
    pub(super) logits: Vec<f32>,
    choice_weight: f32,
}

/// What the forward pass leaves for the backward one.
pub(super) struct Activations {
    pool: Row,
    hidden: Stored<HIDDEN_BLOCKS>,
    deep: Stored<DEEP_BLOCKS>,
    policy: Row,
    pub(super) outputs: Outputs,
}

impl Fit {
    pub(super) fn new(rng: &mut Rng, choice_weight: f32) -> Self {
        let mut head = Head {
            hidden: Layer(std::array::from_fn(|_| random(rng, 0.1))),
            worth: random(rng, 0.1),
            deep: Layer(std::array::from_fn(|_| random(rng, 0.2))),
            deep_worth: random(rng, 0.1),
            policy: Layer(std::array::from_fn(|_| random(rng, 0.05))),
            ..Head::zeroed()
        };
        head.hidden.0[CHANNELS] = [[0.1; _]; _];
        head.policy.0[HIDDEN] = random(rng, 0.5);
        Self {
            rows: bytemuck::zeroed_box(),
            head,
            row_slopes: bytemuck::zeroed_box(),
            head_slopes: Head::zeroed(),
            pools: Row::default(),
            sums: bytemuck::zeroed_box(),
            logits: Vec::new(),
            choice_weight,
        }
    }

    /// The losses; with `learn`, their slopes are added up too.
    #[inline(always)]
    pub(super) fn pass<S: Simd>(
        &mut self,
        simd: S,
        sample: &Sample<CellRows>,
        learn: bool,
    ) -> Losses<f32> {
        let activations = self.forward(simd, sample);
        let outputs = &activations.outputs;
        let (worth, worth_slope) = worth_loss(outputs.worth, sample.target);
        let (unrest, unrest_slope) =
            unrest_loss(outputs.unrest, miss(outputs.worth, sample.target));
        let choice = sample.best.map_or(0.0, |best| choice_loss(&mut self.logits, best));
        if sample.best.is_none() {
            self.logits.clear();
        }
        if learn {
            let slopes = Outputs { worth: worth_slope, unrest: UNREST_WEIGHT * unrest_slope };
            self.backward(simd, sample, &activations, slopes);
        }
        [worth, choice, unrest]
    }

    #[inline(always)]
    pub(super) fn forward<S: Simd>(&mut self, simd: S, sample: &Sample<CellRows>) -> Activations {
        let mut pool = Floats::zero(simd);
        for (cell, clipped) in sample.cells.iter().zip(&mut self.sums.0) {
            let mut sum = Floats::zero(simd);
            for &row in cell {
                sum = sum + Floats::load(simd, &self.rows.0[usize::from(row) % ROWS]);
            }
            for block in &mut sum.0 {
                *block = block.max(0.0).min(1.0);
            }
            (pool, *clipped) = (pool + sum, sum.stored());
        }
        let pool = (pool * POOL_SCALE).stored();
        let hidden = self.head.hidden.apply(simd, &pool).at_least(0.0);
        let policy = self.head.policy.apply(simd, &hidden.stored());
        let (deep, outputs) = self.head.outputs(simd, hidden);
        self.logits.clear();
        for sum in &self.sums.0[..sample.choices] {
            self.logits.push(policy.dot(sum));
        }
        Activations {
            pool,
            hidden: hidden.stored(),
            deep: deep.stored(),
            policy: policy.stored(),
            outputs,
        }
    }

    #[inline(always)]
    fn backward<S: Simd>(
        &mut self,
        simd: S,
        sample: &Sample<CellRows>,
        activations: &Activations,
        Outputs { worth: worth_slope, unrest: unrest_slope }: Outputs,
    ) {
        let Activations { pool, hidden, deep, policy, .. } = activations;
        let (head, slopes) = (&self.head, &mut self.head_slopes);
        Floats::load(simd, pool).add_to(&mut self.pools);
        let mut policy_slope = Floats::zero(simd);
        for (sum, slope) in self.sums.0.iter().zip(&mut self.logits) {
            *slope *= self.choice_weight;
            policy_slope = policy_slope + Floats::load(simd, sum) * *slope;
        }
        (Floats::load(simd, hidden) * worth_slope).add_to(&mut slopes.worth);
        (Floats::load(simd, deep) * worth_slope).add_to(&mut slopes.deep_worth);
        (Floats::load(simd, hidden) * unrest_slope).add_to(&mut slopes.unrest);
        (Floats::load(simd, deep) * unrest_slope).add_to(&mut slopes.deep_unrest);
        let deep_slope = Floats::load(simd, &head.deep_worth) * worth_slope
            + Floats::load(simd, &head.deep_unrest) * unrest_slope;
        let deep_slope = where_unclipped(deep_slope, deep, f32::INFINITY);
        let hidden_slope = back(&head.deep, &mut slopes.deep, hidden, deep_slope)
            + back(&head.policy, &mut slopes.policy, hidden, policy_slope)
            + Floats::load(simd, &head.worth) * worth_slope
            + Floats::load(simd, &head.unrest) * unrest_slope;
        let hidden_slope = where_unclipped(hidden_slope, hidden, f32::INFINITY);
        let pool_slope = back(&head.hidden, &mut slopes.hidden, pool, hidden_slope) * POOL_SCALE;
        let policy = Floats::load(simd, policy);
        for (index, (cell, sum)) in sample.cells.iter().zip(&self.sums.0).enumerate() {
            let logit_slope = self.logits.get(index).copied().unwrap_or(0.0);
            let slope = where_unclipped(pool_slope + policy * logit_slope, sum, 1.0);
            for &row in cell {
                slope.add_to(&mut self.row_slopes.0[usize::from(row) % ROWS]);
            }
        }
    }
}

/// Adds a layer's slopes to `slopes`, and returns those of its inputs.
#[inline(always)]
fn back<S: Simd, const N: usize, const IN: usize, const OUT: usize>(
    layer: &Layer<N, OUT>,
    slopes: &mut Layer<N, OUT>,
    inputs: &Stored<IN>,
    output_slope: Floats<S, OUT>,
) -> Floats<S, IN> {
    let mut input_slope = [[0.0; 16]; IN];
    output_slope.add_to(&mut slopes.0[N - 1]);
    for (unit, &input) in inputs.as_flattened().iter().enumerate() {
        (output_slope * input).add_to(&mut slopes.0[unit]);
        input_slope.as_flattened_mut()[unit] = output_slope.dot(&layer.0[unit]);
    }
    Floats::load(output_slope.0[0].simd, &input_slope)
}

/// No slope passes through a value that was clipped to zero or to `most`.
#[inline(always)]
fn where_unclipped<S: Simd, const BLOCKS: usize>(
    mut slope: Floats<S, BLOCKS>,
    values: &Stored<BLOCKS>,
    most: f32,
) -> Floats<S, BLOCKS> {
    let simd = slope.0[0].simd;
    let (values, zero) = (Floats::load(simd, values), Floats::<S, 1>::zero(simd).0[0]);
    for (slope, value) in slope.0.iter_mut().zip(values.0) {
        *slope = (value.simd_gt(0.0) & value.simd_lt(most)).select(*slope, zero);
    }
    slope
}
