//! The optimiser for the head's layers: momentum, made orthogonal (Muon).
//!
//! The pool's channels rise and fall together, so a few directions take up nearly all of a layer's
//! slope. An orthogonal step moves along the others as well.

use fearless_simd::Simd;

use crate::eval::network::Layer;
use crate::simd::{Floats, Stored};

const MOMENTUM: f32 = 0.9;
const DECAY: f32 = 0.02;

/// Moves a layer's weights against their slopes, and clears those. The biases are left alone.
#[inline(always)]
pub(super) fn step<S: Simd, const ROWS: usize, const BLOCKS: usize>(
    simd: S,
    [layer, slopes, momentum]: [&mut Layer<ROWS, BLOCKS>; 3],
    rate: f32,
) {
    let mut direction = Vec::with_capacity(ROWS);
    for (slope, momentum) in slopes.0[..ROWS - 1].iter_mut().zip(&mut momentum.0) {
        let slope = Floats::load(simd, &std::mem::replace(slope, [[0.0; 16]; BLOCKS]));
        // The trace keeps the momentum of an unused input from becoming denormal.
        *momentum = (Floats::load(simd, momentum) * MOMENTUM + slope)
            .stored()
            .map(|block| block.map(|it| it + 1e-12));
        direction.push((Floats::load(simd, momentum) * MOMENTUM + slope).stored());
    }
    make_orthogonal(simd, &mut direction);
    for (weights, direction) in layer.0.iter_mut().zip(&direction) {
        (Floats::load(simd, weights) * (-rate * DECAY) + Floats::load(simd, direction) * -rate)
            .add_to(weights);
    }
}

/// Brings each of a matrix's singular values near 1, by the iteration of Newton and Schulz.
#[inline(always)]
pub(super) fn make_orthogonal<S: Simd, const BLOCKS: usize>(simd: S, rows: &mut [Stored<BLOCKS>]) {
    /// Those of Keller Jordan's polynomial, which gives up exactness to need few rounds.
    const COEFFICIENTS: [f32; 3] = [3.4445, -4.775, 2.0315];
    const ROUNDS: usize = 5;
    let mut square = 1e-12;
    for row in rows.iter() {
        square += Floats::load(simd, row).dot(row);
    }
    for row in rows.iter_mut() {
        *row = (Floats::load(simd, row) * square.sqrt().recip()).stored();
    }
    let (mut gram, mut factor) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        gram.clear();
        for column in 0..16 * BLOCKS {
            gram.push(
                weighted_sum(simd, rows, rows.iter().map(|row| row.as_flattened()[column]))
                    .stored(),
            );
        }
        factor.clear();
        for (at, row) in gram.iter().enumerate() {
            let squared = weighted_sum(simd, &gram, row.as_flattened().iter().copied());
            factor.push(
                (squared * COEFFICIENTS[2] + Floats::load(simd, row) * COEFFICIENTS[1]).stored(),
            );
            factor[at].as_flattened_mut()[at] += COEFFICIENTS[0];
        }
        for row in rows.iter_mut() {
            *row = weighted_sum(simd, &factor, row.as_flattened().iter().copied()).stored();
        }
    }
}

#[inline(always)]
fn weighted_sum<S: Simd, const BLOCKS: usize>(
    simd: S,
    rows: &[Stored<BLOCKS>],
    weights: impl Iterator<Item = f32>,
) -> Floats<S, BLOCKS> {
    let mut sum = Floats::zero(simd);
    for (row, weight) in rows.iter().zip(weights) {
        sum = sum + Floats::load(simd, row) * weight;
    }
    sum
}
