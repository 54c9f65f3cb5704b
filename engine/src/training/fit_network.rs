//! Fits the network by backpropagation, in floating point, and rounds it for the search.

use bytemuck::{Zeroable, cast_slice_mut};
use fastrand::Rng;

use super::adam::Adam;
use super::games::PlayedGame;
use super::samples::{Sample, choice_loss, samples, worth_loss};
use crate::board::{Class, Code, LineTable};
use crate::eval::network::{
    CHANNELS, CODES, HIDDEN, Head, Network, ONE, POOL_SCALE, RUN, add_scaled, dot,
};
use crate::simd;

type Row = [f32; CHANNELS];
/// The rows of a cell's eight lines.
type Cell = [u16; 8];

const ROWS: usize = 4 * CODES;
const BATCH: usize = 512;
/// One game in this many is kept out of the fit, to measure it.
const HELD_OUT: usize = 40;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub epochs: usize,
    pub rate: f32,
    pub decay: f32,
    /// The weight of the moves' loss beside the worth's.
    pub choice_weight: f32,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Rows<const N: usize>([Row; N]);

/// A row is a sum of shared parts, so that a rare line learns from the lines like it.
struct Parts {
    /// Three for each row: its class, its code, and its code on straight or diagonal lines.
    of_row: Vec<(usize, [usize; 3])>,
    weights: Vec<Row>,
}

impl Parts {
    fn new(rng: &mut Rng) -> Self {
        let mut numbers = std::collections::HashMap::new();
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
        Self { of_row, weights }
    }

    #[inline(always)]
    fn add_up(&self, rows: &mut Rows<ROWS>) {
        for (row, parts) in &self.of_row {
            let mut sum = [0.0; CHANNELS];
            parts.iter().for_each(|&part| add_scaled(&mut sum, &self.weights[part], 1.0));
            rows.0[*row] = sum;
        }
    }
}

fn random<const N: usize>(rng: &mut Rng, spread: f32) -> [f32; N] {
    std::array::from_fn(|_| (2.0 * rng.f32() - 1.0) * spread)
}

struct Fit {
    rows: Box<Rows<ROWS>>,
    head: Head,
    row_slopes: Box<Rows<ROWS>>,
    head_slopes: Head,
    /// The clipped sums of the sample at hand.
    sums: Box<Rows<400>>,
    logits: Vec<f32>,
    choice_weight: f32,
}

impl Fit {
    /// The worth's loss and the moves'; with `learn`, their slopes are added up too.
    #[inline(always)]
    fn pass(&mut self, sample: &Sample<Cell>, learn: bool) -> [f32; 2] {
        let mut pool = [0.0; CHANNELS];
        for (cell, clipped) in sample.cells.iter().zip(&mut self.sums.0) {
            let mut sum = [0.0; CHANNELS];
            for &row in cell {
                add_scaled(&mut sum, &self.rows.0[usize::from(row) % ROWS], 1.0);
            }
            sum.iter_mut().for_each(|lane| *lane = lane.clamp(0.0, 1.0));
            add_scaled(&mut pool, &sum, POOL_SCALE);
            *clipped = sum;
        }
        let hidden = self.head.hidden(&pool);
        let policy = self.head.policy(&hidden);
        let (worth, worth_slope) = worth_loss(dot(&hidden, &self.head.worth), sample.target);
        self.logits.clear();
        let choice = sample.best.map_or(0.0, |best| {
            self.logits.extend(self.sums.0[..sample.choices].iter().map(|sum| dot(sum, &policy)));
            choice_loss(&mut self.logits, best)
        });
        if learn {
            self.learn(sample, (&pool, &hidden, &policy), worth_slope);
        }
        [worth, choice]
    }

    #[inline(always)]
    fn learn(
        &mut self,
        sample: &Sample<Cell>,
        layers: (&Row, &[f32; HIDDEN], &Row),
        worth_slope: f32,
    ) {
        let ((pool, hidden, policy), head, slopes) = (layers, &self.head, &mut self.head_slopes);
        let mut policy_slope = [0.0; CHANNELS];
        for (sum, slope) in self.sums.0.iter().zip(&mut self.logits) {
            *slope *= self.choice_weight;
            add_scaled(&mut policy_slope, sum, *slope);
        }
        add_scaled(&mut slopes.policy_bias, &policy_slope, 1.0);
        add_scaled(&mut slopes.worth, hidden, worth_slope);
        let mut hidden_slope = [0.0; HIDDEN];
        for unit in (0..HIDDEN).filter(|&unit| hidden[unit] > 0.0) {
            add_scaled(&mut slopes.policy[unit], &policy_slope, hidden[unit]);
            hidden_slope[unit] =
                worth_slope * head.worth[unit] + dot(&head.policy[unit], &policy_slope);
        }
        add_scaled(&mut slopes.hidden_bias, &hidden_slope, 1.0);
        let mut pool_slope = [0.0; CHANNELS];
        for channel in 0..CHANNELS {
            add_scaled(&mut slopes.hidden[channel], &hidden_slope, pool[channel]);
            pool_slope[channel] = POOL_SCALE * dot(&head.hidden[channel], &hidden_slope);
        }
        for (index, (cell, sum)) in sample.cells.iter().zip(&self.sums.0).enumerate() {
            let mut slope = pool_slope;
            add_scaled(&mut slope, policy, self.logits.get(index).copied().unwrap_or(0.0));
            for lane in 0..CHANNELS {
                slope[lane] = if (sum[lane] > 0.0) & (sum[lane] < 1.0) { slope[lane] } else { 0.0 };
            }
            for &row in cell {
                add_scaled(&mut self.row_slopes.0[usize::from(row) % ROWS], &slope, 1.0);
            }
        }
    }
}

/// The bytes of `weights/network.bin`, fitted to the games with five in a row.
pub fn fit_network(
    games: &[PlayedGame],
    schedule: Schedule,
    mut report: impl FnMut(String),
) -> Vec<u8> {
    let [mut training, held_out] = [false, true].map(|held_out| {
        let games = games.iter().filter(|game| game.rules.run() == RUN).enumerate();
        let games = games.filter(|(index, _)| index.is_multiple_of(HELD_OUT) == held_out);
        samples(games.map(|(_, game)| game), |board, spot| -> Cell {
            let sides = [board.turn(), !board.turn()].map(|side| board.lines(spot)[side as usize]);
            std::array::from_fn(|line| (line / 2 * CODES) as u16 + sides[line / 4][line % 4])
        })
    });
    report(format!("{} positions, and {} held out", training.len(), held_out.len()));
    let mut rng = Rng::with_seed(1);
    let mut parts = Parts::new(&mut rng);
    let mut part_slopes = vec![[0.0; CHANNELS]; parts.weights.len()];
    let mut fit = Fit {
        rows: bytemuck::zeroed_box(),
        head: Head {
            hidden: std::array::from_fn(|_| random(&mut rng, 0.1)),
            hidden_bias: [0.1; HIDDEN],
            worth: random(&mut rng, 0.1),
            policy: std::array::from_fn(|_| random(&mut rng, 0.05)),
            policy_bias: random(&mut rng, 0.5),
        },
        row_slopes: bytemuck::zeroed_box(),
        head_slopes: Head::zeroed(),
        sums: bytemuck::zeroed_box(),
        logits: Vec::new(),
        choice_weight: schedule.choice_weight,
    };
    let mut part_adam = Adam::new(part_slopes.len() * CHANNELS);
    let mut head_adam = Adam::new(size_of::<Head>() / size_of::<f32>());
    let (mut step, steps) = (0, schedule.epochs * training.len().div_ceil(BATCH));
    parts.add_up(&mut fit.rows);
    for epoch in 1..=schedule.epochs {
        rng.shuffle(&mut training);
        let mut seen = [0.0; 2];
        for batch in training.chunks(BATCH) {
            let rate = schedule.rate * (1.0 - step as f32 / steps as f32);
            step += 1;
            simd::widest(
                #[inline(always)]
                || {
                    for (index, sample) in batch.iter().enumerate() {
                        batch
                            .iter()
                            .skip(index + 1)
                            .take(1)
                            .flat_map(|next| next.cells.iter().step_by(4))
                            .for_each(simd::prefetch);
                        let losses = fit.pass(sample, true);
                        (0..2).for_each(|part| seen[part] += f64::from(losses[part]));
                    }
                    for (row, shared) in &parts.of_row {
                        let slope = std::mem::replace(&mut fit.row_slopes.0[*row], [0.0; CHANNELS]);
                        shared
                            .iter()
                            .for_each(|&part| add_scaled(&mut part_slopes[part], &slope, 1.0));
                    }
                    part_adam.step(
                        parts.weights.as_flattened_mut(),
                        part_slopes.as_flattened_mut(),
                        rate / 2.0,
                        schedule.decay,
                    );
                    let [head, slopes] = [&mut fit.head, &mut fit.head_slopes]
                        .map(|head| cast_slice_mut(std::slice::from_mut(head)));
                    head_adam.step(head, slopes, rate, schedule.decay / 10.0);
                    parts.add_up(&mut fit.rows);
                },
            );
        }
        let mut unseen = [0.0; 2];
        for sample in &held_out {
            let losses = fit.pass(sample, false);
            (0..2).for_each(|part| unseen[part] += f64::from(losses[part]));
        }
        let [worth, choice] = seen.map(|loss| loss / training.len() as f64);
        let [unseen_worth, unseen_choice] = unseen.map(|loss| loss / held_out.len() as f64);
        report(format!(
            "epoch {epoch}: worth {worth:.4}, held out {unseen_worth:.4}; choice {choice:.4}, held out {unseen_choice:.4}"
        ));
    }
    let mut network = bytemuck::zeroed_box::<Network>();
    network.head = fit.head;
    let rounded: &mut [i16] = cast_slice_mut(&mut network.rows);
    for (rounded, weight) in rounded.iter_mut().zip(fit.rows.0.as_flattened()) {
        // Eight rows must add up without overflow.
        *rounded = ((weight * f32::from(ONE)).round() as i16).clamp(i16::MIN / 8, i16::MAX / 8);
    }
    bytemuck::bytes_of(&*network).to_vec()
}
