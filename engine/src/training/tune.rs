//! Fits the numbers of the search, or of the prover, by trying them out.

use fastrand::Rng;
use inarow_protocol::Game;

use super::player::{Aim, Style};
use super::trials::{Tally, duel, nodes_to_win};

impl Aim {
    /// How much better the first style does than the second.
    fn lead(self, styles: [Style; 2], game: &Game) -> f64 {
        if self == Self::Proofs {
            let nodes = |style: Style| nodes_to_win(style, game).unwrap_or(3 * style.nodes);
            // Far below the limit a proof is as good as found.
            let [first, second] = styles.map(|style| (nodes(style) + style.nodes / 16) as f64);
            return (second / first).log2();
        }
        let mut tally = Tally::default();
        duel(styles, game, &mut tally);
        f64::from(tally.wins) - f64::from(tally.losses)
    }
}

/// Simultaneous perturbation: for each position, nudges all of the aim's numbers at random, tries
/// the nudged style against its mirror image, and moves a little towards the better.
pub fn tune(
    mut style: Style,
    aim: Aim,
    games: &[Game],
    rate: f64,
    mut report: impl FnMut(usize, Style),
) {
    const NUDGE: f64 = 1.5;
    let mut rng = Rng::with_seed(1);
    let mut values: Vec<f64> = style.knobs(aim).iter().map(|knob| f64::from(*knob.1)).collect();
    for (round, game) in games.iter().enumerate() {
        let steps = style.knobs(aim).into_iter().map(|knob| f64::from(knob.2));
        let nudges: Vec<f64> = steps.map(|step| if rng.bool() { step } else { -step }).collect();
        let nudged = |values: &[f64], by: f64| {
            let mut nudged = style;
            for ((knob, value), nudge) in nudged.knobs(aim).into_iter().zip(values).zip(&nudges) {
                *knob.1 = (value + by * nudge).round() as i32;
            }
            nudged
        };
        let lead = aim.lead([nudged(&values, NUDGE), nudged(&values, -NUDGE)], game);
        let rate = rate * (1.0 - 0.7 * round as f64 / games.len() as f64);
        values.iter_mut().zip(&nudges).for_each(|(value, nudge)| *value += rate * lead * nudge);
        report(round + 1, nudged(&values, 0.0));
    }
}
