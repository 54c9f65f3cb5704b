//! The network's rows as sums of shared parts, so that a rare line learns from the lines like it.

use std::collections::HashMap;

use fastrand::Rng;
use fearless_simd::Simd;

use super::backprop::{ROWS, Row, Rows, random};
use crate::board::{Class, Code, LineTable};
use crate::eval::network::{CODES, RUN};
use crate::simd::Floats;

pub(super) struct Parts {
    /// Three for each row: its class, its code, and its code on straight or diagonal lines.
    of_row: Vec<(usize, [usize; 3])>,
    pub(super) weights: Vec<Row>,
    pub(super) slopes: Vec<Row>,
}

impl Parts {
    pub(super) fn new(rng: &mut Rng) -> Self {
        let mut numbers = HashMap::new();
        let mut weights = Vec::new();
        let mut of_row = Vec::new();
        for row in 0..ROWS {
            let (whose, slant, code) = (row / CODES / 2, row / CODES % 2, row % CODES);
            let (backward, forward) = (code >> RUN, code % (1 << RUN));
            if backward == 0 || forward == 0 {
                continue;
            }
            let either_way = code.min(forward << RUN | backward);
            let class = LineTable::for_run(RUN).class(code as Code);
            let spread = if class >= Class::TWO { 0.25 } else { 0.02 };
            let parts =
                [(0, class.index(), spread), (1, either_way, 0.02), (2 + slant, either_way, 0.0)];
            of_row.push((
                row,
                parts.map(|(kind, what, spread)| {
                    *numbers.entry((whose, kind, what)).or_insert_with(|| {
                        weights.push(random(rng, spread));
                        weights.len() - 1
                    })
                }),
            ));
        }
        Self { of_row, slopes: vec![Row::default(); weights.len()], weights }
    }

    #[inline(always)]
    pub(super) fn add_up<S: Simd>(&self, simd: S, rows: &mut Rows<ROWS>) {
        for (row, parts) in &self.of_row {
            let mut sum = Floats::zero(simd);
            for &part in parts {
                sum = sum + Floats::load(simd, &self.weights[part]);
            }
            rows.0[*row] = sum.stored();
        }
    }

    /// Moves the rows' slopes to their parts.
    #[inline(always)]
    pub(super) fn take_slopes<S: Simd>(&mut self, simd: S, slopes: &mut Rows<ROWS>) {
        for (row, parts) in &self.of_row {
            let slope = Floats::load(simd, &std::mem::take(&mut slopes.0[*row]));
            for &part in parts {
                slope.add_to(&mut self.slopes[part]);
            }
        }
    }
}
