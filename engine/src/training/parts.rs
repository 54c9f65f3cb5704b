//! The network's rows as sums of shared parts, so that a rare line learns from the lines like it.

use std::collections::HashMap;

use fastrand::Rng;
use fearless_simd::Simd;
use inarow_protocol::{Rules, Side, Variant};

use super::backprop::{ROWS, Row, Rows, random};
use crate::board::{Class, Layout, LineTable};
use crate::eval::rows::CODES;
use crate::eval::rows::{Likeness, RowMap};
use crate::simd::Floats;

pub(super) struct Parts {
    /// Three for each row: its class, its line, and its line on straight or diagonal ways.
    of_row: Vec<(usize, [usize; 3])>,
    /// What the parts are added to: the rows of the network that the fit started from, or zeros.
    start: Box<Rows<ROWS>>,
    pub(super) weights: Vec<Row>,
    pub(super) slopes: Vec<Row>,
}

impl Parts {
    /// For the network of `mover`. With no rows to start from, the parts start at random.
    pub(super) fn new(
        variant: Variant,
        mover: Side,
        start: Option<Box<Rows<ROWS>>>,
        rng: &mut Rng,
    ) -> Self {
        let (mut numbers, mut weights, mut of_row) = (HashMap::new(), Vec::new(), Vec::new());
        let scale = if start.is_some() { 0.0 } else { 1.0 };
        for (table, side) in [mover, mover, !mover, !mover].into_iter().enumerate() {
            let (whose, slant) = (table / 2, table % 2);
            for (row, Likeness { freestyle, class }) in likenesses(variant, side) {
                let freestyle_class = LineTable::of(Rules::GOMOKU, side).class(freestyle);
                let (line, spread) =
                    (freestyle.into(), if class >= Class::TWO { 0.25 } else { 0.02 });
                let parts =
                    [(0, freestyle_class.index(), spread), (1, line, 0.02), (2 + slant, line, 0.0)];
                let parts = parts.map(|(kind, what, spread)| {
                    *numbers.entry((whose, class, kind, what)).or_insert_with(|| {
                        weights.push(random(rng, scale * spread));
                        weights.len() - 1
                    })
                });
                of_row.push((table * CODES + row, parts));
            }
        }
        let start = start.unwrap_or_else(bytemuck::zeroed_box);
        Self { of_row, start, slopes: vec![Row::default(); weights.len()], weights }
    }

    #[inline(always)]
    pub(super) fn add_up<S: Simd>(&self, simd: S, rows: &mut Rows<ROWS>) {
        for (row, parts) in &self.of_row {
            let mut sum = Floats::load(simd, &self.start.0[*row]);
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

/// The rows that a side's codes can pick, and the line that each stands for.
fn likenesses(variant: Variant, side: Side) -> Vec<(usize, Likeness)> {
    if variant != Variant::Freestyle {
        return RowMap::of(variant, side).likenesses.iter().copied().enumerate().collect();
    }
    let (layout, table) = (Layout::of(Rules::GOMOKU), LineTable::of(Rules::GOMOKU, side));
    let likeness =
        |code| Likeness { freestyle: layout.mirrored(code).min(code), class: table.class(code) };
    layout.codes().map(|code| (code.into(), likeness(code))).collect()
}
