//! Fits a variant's networks to games, and rounds them for the search.

use bytemuck::cast_slice_mut;
use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use inarow_protocol::{Rules, Side, Variant};

use super::adam::Adam;
use super::backprop::{CellRows, Fit, Losses, ROWS, Rows};
use super::games::PlayedGame;
use super::muon;
use super::parts::Parts;
use super::player::Weights;
use super::samples::{Sample, samples};
use crate::board::{Board, Spot};
use crate::eval::network::{CHANNELS, Head, Network, ONE, QuickHidden};
use crate::eval::rows::{CODES, RUN};
use crate::eval::rows::{Direct, RowOf, Shared};
use crate::eval::{Model, Networks};
use crate::simd::{Floats, prefetch};

const BATCH: usize = 512;
/// The rate of the head's layers, over that of the other weights.
const LAYER_RATE: f32 = 6.0;
/// The games whose samples are in memory at one time, to be shuffled together: about 100 MB.
const WINDOW: usize = 2500;
/// One game in this many is kept out of the fit, to measure it: a prime, to meet every board.
const HELD_OUT: usize = 47;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub epochs: usize,
    pub rate: f32,
    pub decay: f32,
    /// The weight of the moves' loss beside the worth's.
    pub choice_weight: f32,
}

impl Schedule {
    /// For a network that starts at random.
    pub const AFRESH: Self = Self { epochs: 6, rate: 0.003, decay: 0.05, choice_weight: 0.12 };
    /// For one that starts from fitted weights.
    pub const ONWARD: Self = Self { epochs: 3, rate: 0.0015, ..Self::AFRESH };
}

/// Weights for these rules, fitted to the games of their variant, from `start` or else at random.
pub fn fit_network(
    rules: Rules,
    games: &[PlayedGame],
    start: Option<Weights>,
    schedule: Schedule,
    mut report: impl FnMut(String),
) -> Result<Weights, String> {
    let variant = Networks::serving(rules.variant());
    let start = match start.map(|start| start.0.for_rules(rules)).transpose()? {
        Some(Model::Patterns(_)) => return Err("a network cannot start from patterns".into()),
        Some(Model::Networks(networks)) => Some(networks),
        None => None,
    };
    let belongs = |game: &&PlayedGame| game.rules.run() == RUN && game.rules.variant() == variant;
    let games: Vec<&PlayedGame> = games.iter().filter(belongs).collect();
    if games.len() < 2 {
        return Err(format!("there are too few games of five in a row under {variant}"));
    }
    Ok(Weights(Model::Networks(Networks::made(variant, |mover| {
        let start = start.map(|networks| networks.by_mover[mover as usize]);
        let mut learner = Learner::new(variant, mover, start, schedule);
        learner.learn(&games, &mut report);
        rounded(&learner.fit)
    }))))
}

/// One network on its way.
pub(super) struct Learner {
    variant: Variant,
    mover: Side,
    schedule: Schedule,
    pub(super) fit: Fit,
    parts: Parts,
    part_adam: Adam,
    /// For what is in the head besides its layers' weights.
    head_adam: Adam,
    /// For those weights.
    momentum: Box<Head>,
    steps: f32,
    rng: Rng,
}

impl Learner {
    pub(super) fn new(
        variant: Variant,
        mover: Side,
        start: Option<&Network>,
        schedule: Schedule,
    ) -> Self {
        let mut rng = Rng::with_seed(1);
        let parts = Parts::new(variant, mover, start.map(unrounded), &mut rng);
        let mut fit = Fit::new(&mut rng, schedule.choice_weight);
        fit.head = start.map_or(fit.head, |start| start.head);
        dispatch!(Level::new(), simd => parts.add_up(simd, &mut fit.rows));
        let part_adam = Adam::new(parts.weights.len() * CHANNELS);
        let head_adam = Adam::new(size_of::<Head>() / size_of::<f32>());
        let momentum = bytemuck::zeroed_box();
        Self {
            variant,
            mover,
            schedule,
            fit,
            parts,
            part_adam,
            head_adam,
            momentum,
            steps: 0.0,
            rng,
        }
    }

    pub(super) fn learn(&mut self, games: &[&PlayedGame], report: &mut impl FnMut(String)) {
        let [mut training, held_out] = [false, true].map(|held_out| {
            let games = games.iter().enumerate();
            let games = games.filter(|(index, _)| index.is_multiple_of(HELD_OUT) == held_out);
            games.map(|(_, &game)| game).collect::<Vec<_>>()
        });
        report(format!("at the start, held out: {}", told(self.losses(&held_out))));
        let (mut done, work) = (0.0, (self.schedule.epochs * training.len()) as f32);
        for epoch in 1..=self.schedule.epochs {
            self.rng.shuffle(&mut training);
            let (mut seen, mut count) = (Losses::default(), 0);
            for window in training.chunks(WINDOW) {
                let mut samples = self.samples(window);
                self.rng.shuffle(&mut samples);
                for batch in samples.chunks(BATCH) {
                    self.pass(batch, true, &mut seen);
                    self.step(batch.len(), (1.0 - done / work).max(0.0));
                    done += (window.len() * batch.len()) as f32 / samples.len() as f32;
                }
                count += samples.len();
            }
            let [seen, unseen] =
                [seen.map(|loss| loss / count as f64), self.losses(&held_out)].map(told);
            report(format!("epoch {epoch}, {count} positions: {seen}; held out: {unseen}"));
        }
    }

    /// The means.
    pub(super) fn losses(&mut self, games: &[&PlayedGame]) -> Losses<f64> {
        let (mut losses, mut count) = (Losses::default(), 0);
        for window in games.chunks(WINDOW) {
            let samples = self.samples(window);
            self.pass(&samples, false, &mut losses);
            count += samples.len();
        }
        losses.map(|loss| loss / count as f64)
    }

    pub(super) fn samples(&self, games: &[&PlayedGame]) -> Vec<Sample<CellRows>> {
        let mover = Some(self.mover).filter(|_| Networks::movers(self.variant).len() > 1);
        match self.variant {
            Variant::Freestyle => samples(games.iter().copied(), mover, cell_rows(Direct)),
            variant => samples(games.iter().copied(), mover, cell_rows(Shared::of(variant))),
        }
    }

    /// Adds the samples' losses to `losses`.
    fn pass(&mut self, samples: &[Sample<CellRows>], learn: bool, losses: &mut Losses<f64>) {
        dispatch!(Level::new(), simd => for (index, sample) in samples.iter().enumerate() {
            if let Some(next) = samples.get(index + 1) {
                next.cells.iter().step_by(4).for_each(prefetch);
            }
            for (total, loss) in losses.iter_mut().zip(self.fit.pass(simd, sample, learn)) {
                *total += f64::from(loss);
            }
        });
    }

    /// Moves the weights against the slopes that so many samples have added up, at this share of
    /// the schedule's rate.
    fn step(&mut self, samples: usize, share: f32) {
        const WARM_UP: f32 = 200.0;
        let Self { fit, parts, part_adam, head_adam, momentum, steps, schedule, .. } = self;
        *steps += 1.0;
        let rate = schedule.rate * share * (*steps / WARM_UP).min(1.0);
        dispatch!(Level::new(), simd => {
            parts.take_slopes(simd, &mut fit.row_slopes);
            let (weights, slopes) = (&mut parts.weights, &mut parts.slopes);
            part_adam.step(cast_slice_mut(weights), cast_slice_mut(slopes), rate, schedule.decay);
            parts.add_up(simd, &mut fit.rows);

            // The hidden layer learns from how a pool differs from the mean, which is far from zero.
            let mean = (Floats::load(simd, &std::mem::take(&mut fit.pools)) * (samples as f32).recip()).stored();
            let (head, slopes) = (&mut fit.head, &mut fit.head_slopes);
            let bias_slope = Floats::load(simd, &slopes.hidden.0[CHANNELS]);
            for (slope, &mean) in slopes.hidden.0.iter_mut().zip(mean.as_flattened()) {
                (bias_slope * -mean).add_to(slope);
            }
            let (at_mean, layer_rate) = (head.hidden.apply(simd, &mean), rate * LAYER_RATE);
            muon::step(simd, [&mut head.hidden, &mut slopes.hidden, &mut momentum.hidden], layer_rate);
            (at_mean + head.hidden.apply(simd, &mean) * -1.0).add_to(&mut head.hidden.0[CHANNELS]);
            muon::step(simd, [&mut head.deep, &mut slopes.deep, &mut momentum.deep], layer_rate);
            muon::step(simd, [&mut head.policy, &mut slopes.policy, &mut momentum.policy], layer_rate);
            let [head, slopes] = [head, slopes].map(|head| cast_slice_mut(std::slice::from_mut(head)));
            head_adam.step(head, slopes, rate, 0.0);
        });
    }
}

fn told([worth, choice, unrest]: Losses<f64>) -> String {
    format!("worth {worth:.5}, choice {choice:.4}, unrest {unrest:.4}")
}

pub(super) fn cell_rows(rows: impl RowOf) -> impl Fn(&Board, Spot) -> CellRows {
    move |board, spot| {
        std::array::from_fn(|line| {
            let side = board.turn() as usize ^ (line / 4);
            (line / 4 * 2 * CODES + rows.slanted_row(side, board.lines(spot), line % 4)) as u16
        })
    }
}

pub(super) fn rounded(fit: &Fit) -> Box<Network> {
    let mut network = bytemuck::zeroed_box::<Network>();
    (network.head, network.quick_hidden) = (fit.head, QuickHidden::of(&fit.head));
    let rounded: &mut [i16] = cast_slice_mut(&mut network.rows);
    for (rounded, weight) in rounded.iter_mut().zip(fit.rows.0.as_flattened().as_flattened()) {
        // Eight rows must add up without overflow.
        *rounded = ((weight * f32::from(ONE)).round() as i16).clamp(i16::MIN / 8, i16::MAX / 8);
    }
    network
}

fn unrounded(network: &Network) -> Box<Rows<ROWS>> {
    let mut rows = bytemuck::zeroed_box::<Rows<ROWS>>();
    let weights = rows.0.as_flattened_mut().as_flattened_mut();
    for (weight, &rounded) in weights.iter_mut().zip(bytemuck::cast_slice::<_, i16>(&network.rows))
    {
        *weight = f32::from(rounded) / f32::from(ONE);
    }
    rows
}
