//! Fits the pattern weights: a logistic regression for the worth, and a softmax for the moves.

use super::adam::Adam;
use super::games::PlayedGame;
use super::player::Weights;
use super::samples::{choice_loss, samples, worth_loss};
use crate::Value;
use crate::board::{Class, Shape};
use crate::eval::patterns::{PatternWeights, WORTH_SCALE};
use crate::eval::{LOGIT_SCALE, Model};

/// Indexed as [`PatternWeights`] is, with the worth first.
type Tables = [[[f32; Shape::COUNT]; 2]; 2];

const EPOCHS: usize = 12;
const BATCH: usize = 256;

/// With no games, they only say that longer lines are better.
pub fn fit_patterns(games: &[PlayedGame], mut report: impl FnMut(String)) -> Weights {
    let mut samples = samples(games.iter(), None, |board, spot| {
        [board.turn(), !board.turn()].map(|side| {
            (board.shape(side, spot).index() as u8, board.shape(side, spot) >= board.in_play())
        })
    });
    let (mut tables, mut gradients) = (prior(), [[[0.0; Shape::COUNT]; 2]; 2]);
    let mut adams = [(); 2].map(|()| Adam::new(2 * Shape::COUNT));
    let mut rng = fastrand::Rng::with_seed(1);
    for epoch in 0..EPOCHS {
        rng.shuffle(&mut samples);
        let mut losses = [0.0; 2];
        for batch in samples.chunks(BATCH) {
            for sample in batch {
                let counted = || {
                    let cells = sample.cells.iter();
                    cells.flat_map(|cell| cell.iter().enumerate().filter(|(_, shape)| shape.1))
                };
                let worth = counted().map(|(whose, shape)| tables[0][whose][usize::from(shape.0)]);
                let (loss, slope) = worth_loss(worth.sum(), sample.target);
                counted()
                    .for_each(|(whose, shape)| gradients[0][whose][usize::from(shape.0)] += slope);
                losses[0] += loss / samples.len() as f32;

                let Some(best) = sample.best else { continue };
                let choices = sample.cells[..sample.choices].iter();
                let choices = choices.map(|cell| cell.map(|shape| usize::from(shape.0)));
                let logit = |[mine, theirs]: [usize; 2]| tables[1][0][mine] + tables[1][1][theirs];
                let mut slopes: Vec<f32> = choices.clone().map(logit).collect();
                losses[1] += choice_loss(&mut slopes, best) / samples.len() as f32;
                for ([mine, theirs], slope) in choices.zip(slopes) {
                    gradients[1][0][mine] += slope;
                    gradients[1][1][theirs] += slope;
                }
            }
            let cooling = 1.0 - epoch as f32 / EPOCHS as f32;
            for (part, rate) in [0.001, 0.01].into_iter().enumerate() {
                let (weights, gradients) =
                    (tables[part].as_flattened_mut(), gradients[part].as_flattened_mut());
                adams[part].step(weights, gradients, rate * cooling * cooling, 0.0);
            }
        }
        report(format!("epoch {}: worth {:.4}, choice {:.4}", epoch + 1, losses[0], losses[1]));
    }
    let scaled = |part: usize, scale: i32| {
        tables[part].map(|table| table.map(|weight| (weight * scale as f32).round() as i16))
    };
    let worth = scaled(0, Value::ESTIMATE_SCALE * WORTH_SCALE);
    let weights = PatternWeights { worth, logit: scaled(1, LOGIT_SCALE) };
    Weights(Model::Patterns(Box::leak(Box::new(weights))))
}

/// Longer lines are better. Shapes that the games hardly hold, those of long runs, keep this.
fn prior() -> Tables {
    let mut tables = [[[0.0; Shape::COUNT]; 2]; 2];
    for best in Class::all() {
        for second in Class::all().take_while(|&second| second <= best) {
            let shape = Shape::new(best, second).index();
            let length = (best.index() + second.index() / 2) as f32;
            (tables[0][0][shape], tables[0][1][shape]) = (0.002 * length, -0.002 * length);
            (tables[1][0][shape], tables[1][1][shape]) = (0.3 * length, 0.25 * length);
        }
    }
    tables
}
