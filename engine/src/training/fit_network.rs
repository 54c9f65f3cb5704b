//! Fits the network to games, and rounds it for the search.

use bytemuck::cast_slice_mut;
use fastrand::Rng;
use fearless_simd::{Level, dispatch};

use super::adam::Adam;
use super::backprop::{Cell, Fit};
use super::games::PlayedGame;
use super::parts::Parts;
use super::samples::{Sample, samples};
use crate::eval::network::{CHANNELS, CODES, Head, Network, ONE, RUN};
use crate::simd::prefetch;

const BATCH: usize = 512;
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
    pub const USUAL: Self = Self { epochs: 6, rate: 0.003, decay: 0.05, choice_weight: 0.12 };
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
    let mut fit = Fit::new(&mut rng, schedule.choice_weight);
    let mut part_adam = Adam::new(parts.weights.len() * CHANNELS);
    let mut head_adam = Adam::new(size_of::<Head>() / size_of::<f32>());
    let (mut step, steps) = (0, schedule.epochs * training.len().div_ceil(BATCH));
    dispatch!(Level::new(), simd => parts.add_up(simd, &mut fit.rows));
    for epoch in 1..=schedule.epochs {
        rng.shuffle(&mut training);
        let (mut seen, mut unseen) = ([0.0; 2], [0.0; 2]);
        for batch in training.chunks(BATCH) {
            let rate = schedule.rate * (1.0 - step as f32 / steps as f32);
            step += 1;
            pass(&mut fit, batch, true, &mut seen);
            dispatch!(Level::new(), simd => {
                parts.take_slopes(simd, &mut fit.row_slopes);
                let (weights, slopes) = (&mut parts.weights, &mut parts.slopes);
                let (weights, slopes) = (cast_slice_mut(weights), cast_slice_mut(slopes));
                part_adam.step(weights, slopes, rate, schedule.decay);
                let [head, slopes] = [&mut fit.head, &mut fit.head_slopes]
                    .map(|head| cast_slice_mut(std::slice::from_mut(head)));
                head_adam.step(head, slopes, rate, schedule.decay / 10.0);
                parts.add_up(simd, &mut fit.rows);
            });
        }
        pass(&mut fit, &held_out, false, &mut unseen);
        let [worth, choice] = seen.map(|loss| loss / training.len() as f64);
        let [unseen_worth, unseen_choice] = unseen.map(|loss| loss / held_out.len() as f64);
        report(format!(
            "epoch {epoch}: worth {worth:.5}, held out {unseen_worth:.5}; choice {choice:.4}, held out {unseen_choice:.4}"
        ));
    }
    bytemuck::bytes_of(&*rounded(&fit)).to_vec()
}

/// Adds the samples' losses to `losses`.
fn pass(fit: &mut Fit, samples: &[Sample<Cell>], learn: bool, losses: &mut [f64; 2]) {
    dispatch!(Level::new(), simd => for (index, sample) in samples.iter().enumerate() {
        if let Some(next) = samples.get(index + 1) {
            next.cells.iter().step_by(4).for_each(prefetch);
        }
        for (total, loss) in losses.iter_mut().zip(fit.pass(simd, sample, learn)) {
            *total += f64::from(loss);
        }
    });
}

fn rounded(fit: &Fit) -> Box<Network> {
    let mut network = bytemuck::zeroed_box::<Network>();
    network.head = fit.head;
    let rounded: &mut [i16] = cast_slice_mut(&mut network.rows);
    for (rounded, weight) in rounded.iter_mut().zip(fit.rows.0.as_flattened().as_flattened()) {
        // Eight rows must add up without overflow.
        *rounded = ((weight * f32::from(ONE)).round() as i16).clamp(i16::MIN / 8, i16::MAX / 8);
    }
    network
}
