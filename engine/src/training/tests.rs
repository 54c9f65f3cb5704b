//! Holds the trainer's slopes to finite differences, and the search's network to the trainer's.

use bytemuck::{Zeroable, cast_slice_mut};
use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use inarow_protocol::{Game, Rules, Side, Variant};

use super::backprop::{CellRows, Fit, UNREST_WEIGHT};
use super::fit_network::{Learner, rounded};
use super::samples::Sample;
use super::*;
use crate::Value;
use crate::board::{Board, Situation};
use crate::eval::network::{Head, Outputs};
use crate::eval::{Evaluator, LOGIT_SCALE, Model, Networks};
use crate::testing::RULE_SETS;

fn games(rules: Rules, count: u64) -> Vec<PlayedGame> {
    let mut style = Style::new(rules, Weights::shipped(rules)).unwrap();
    style.set("nodes", 30).unwrap();
    (0..count).map(|seed| self_play(style, rules, seed)).collect()
}

/// The loss whose slopes the trainer follows, worked out from its outputs alone.
/// The miss that the unrest learns from is held still.
fn loss(fit: &mut Fit, sample: &Sample<CellRows>, miss: f32) -> f64 {
    let (Outputs { worth, unrest }, logits) = outputs(fit, sample);
    let likelihoods = logits.iter().map(|&logit| f64::from(logit).exp());
    let choice = likelihoods.sum::<f64>().ln() - f64::from(logits[sample.best.unwrap()]);
    let worth = f64::from(worth).exp().ln_1p() - f64::from(sample.target * worth);
    worth
        + f64::from(Schedule::AFRESH.choice_weight) * choice
        + f64::from(UNREST_WEIGHT * samples::unrest_loss(unrest, miss).0)
}

fn outputs(fit: &mut Fit, sample: &Sample<CellRows>) -> (Outputs, Vec<f32>) {
    let outputs = dispatch!(Level::new(), simd => fit.forward(simd, sample).outputs);
    (outputs, fit.logits.clone())
}

#[test]
fn slopes_equal_finite_differences() {
    type Numbers = fn(&mut Fit) -> &mut [f32];
    const NUDGE: f32 = 2e-3;
    let groups: [(Numbers, Numbers); 2] = [
        (|fit| cast_slice_mut(&mut fit.rows.0), |fit| cast_slice_mut(&mut fit.row_slopes.0)),
        (
            |fit| cast_slice_mut(std::slice::from_mut(&mut fit.head)),
            |fit| cast_slice_mut(std::slice::from_mut(&mut fit.head_slopes)),
        ),
    ];
    let mut learner = Learner::new(Variant::Freestyle, Side::X, None, Schedule::AFRESH);
    let samples = learner.samples(&games(Rules::GOMOKU, 2).iter().collect::<Vec<_>>());
    let (fit, mut checked) = (&mut learner.fit, [0; 2]);
    // These start at zero, where no slope would pass through them.
    (fit.head.unrest, fit.head.deep_unrest) = (fit.head.worth, fit.head.deep_worth);
    for sample in samples.iter().filter(|sample| sample.best.is_some()).take(2) {
        (fit.head_slopes, fit.row_slopes) = (Head::zeroed(), bytemuck::zeroed_box());
        dispatch!(Level::new(), simd => fit.pass(simd, sample, true));
        let miss = samples::miss(outputs(fit, sample).0.worth, sample.target);
        let level = loss(fit, sample, miss);
        for (group, (weights, slopes)) in groups.into_iter().enumerate() {
            let is_used =
                |index: usize| sample.cells.as_flattened().contains(&((index / 64) as u16));
            for index in (0..weights(fit).len()).step_by(7).filter(|&at| group == 1 || is_used(at))
            {
                let (weight, slope) = (weights(fit)[index], f64::from(slopes(fit)[index]));
                let [up, down] = [NUDGE, -NUDGE].map(|nudge| {
                    weights(fit)[index] = weight + nudge;
                    (loss(fit, sample, miss) - level) / f64::from(nudge)
                });
                weights(fit)[index] = weight;
                // Where a clip lies within the nudge, the two sides differ and bracket the slope.
                let slack = 1e-3 + 0.01 * slope.abs() + (up - down).abs();
                assert!(
                    (slope - (up + down) / 2.0).abs() < slack,
                    "{group}, {index}: {slope}, {up}, {down}"
                );
                checked[group] += usize::from(slope.abs() > 4.0 * slack);
            }
        }
    }
    assert!(checked.iter().all(|&count| count > 100), "only {checked:?} slopes were telling");
}

#[test]
fn the_rounded_network_in_the_search_agrees_with_the_float_one() {
    for (rules, mover) in
        RULE_SETS.into_iter().flat_map(|rules| Side::BOTH.map(|side| (rules, side)))
    {
        let (variant, games) = (rules.variant(), games(rules, 4));
        let Model::Networks(shipped) = Model::shipped(rules) else {
            panic!("{rules} has a network")
        };
        let start = Some(shipped.by_mover[mover as usize]);
        let mut learner = Learner::new(variant, mover, start, Schedule::ONWARD);
        // The shipped rows are round already.
        let mut rng = Rng::with_seed(1);
        let rows: &mut [f32] = cast_slice_mut(&mut learner.fit.rows.0);
        rows.iter_mut().for_each(|weight| *weight += (rng.f32() - 0.5) / 50.0);
        let model = Model::Networks(Networks::made(variant, |_| rounded(&learner.fit)));
        let mut board = Board::new(Game::new(rules).position());
        let (mut evaluator, mut compared) = (Evaluator::new(model, &board), 0);
        for game in &games {
            let mut samples = learner.samples(&[game]).into_iter();
            let mut played = Game::new(rules);
            for note in &game.notes {
                board.load(played.position());
                let is_sampled = note.kind != games::Kind::Unsearched
                    && !samples::choices(&board).is_empty()
                    && (variant != Variant::Renju || board.turn() == mover);
                let sample = is_sampled.then(|| samples.next().unwrap());
                if let Some(sample) = sample.filter(|_| board.situation() == Situation::Calm) {
                    let ((Outputs { worth, .. }, logits), mut ranked) =
                        (outputs(&mut learner.fit, &sample), Vec::new());
                    evaluator.set_root(&board);
                    let points =
                        evaluator.evaluate(&board).points as f32 / Value::ESTIMATE_SCALE as f32;
                    assert!((points - worth).abs() < 0.1, "{rules}: {points} and {worth}");
                    evaluator.rank(&board, board.candidates(), &mut ranked);
                    assert_eq!(ranked.len(), logits.len());
                    for (ranked, logit) in ranked.iter().zip(logits) {
                        let rounded = ranked.logit() as f32 / LOGIT_SCALE as f32;
                        assert!((rounded - logit).abs() < 0.1, "{rules}: {rounded} and {logit}");
                    }
                    compared += 1;
                }
                if note.kind != games::Kind::Declined {
                    played.play(note.spot.cell(rules)).unwrap();
                }
            }
        }
        assert!(compared > 10, "only {compared} positions of {rules}");
    }
}

#[test]
fn a_fit_lowers_both_losses_and_repeats_exactly() {
    for rules in [Rules::GOMOKU, Rules::RENJU] {
        let games = games(rules, 30);
        let games: Vec<_> = games.iter().collect();
        let [first, second] = [(); 2].map(|()| {
            let schedule = Schedule { epochs: 5, rate: 0.02, ..Schedule::AFRESH };
            let mut learner = Learner::new(rules.variant(), Side::X, None, schedule);
            let before = learner.losses(&games);
            learner.learn(&games, &mut |_| ());
            (before, learner.losses(&games))
        });
        let (before, after) = first;
        assert!(after[0] < before[0] && after[1] < before[1], "{rules}: {first:?}");
        assert_eq!(first, second);
    }
}

#[test]
fn a_matrix_made_orthogonal_keeps_its_directions_and_evens_their_sizes() {
    // Its rows are orthogonal already, and the longest is 32 times the shortest.
    let sign = |row: u32, column: usize| {
        if (row & column as u32).count_ones().is_multiple_of(2) { 1.0 } else { -1.0 }
    };
    let row =
        |row: u32| [std::array::from_fn(|column| sign(row, column) * (1 << (row % 6)) as f32)];
    let mut rows: Vec<[[f32; 16]; 1]> = (0..16).map(row).collect();
    dispatch!(Level::new(), simd => muon::make_orthogonal(simd, &mut rows));
    for ([after], row) in rows.iter().zip(0..) {
        for (column, weight) in after.iter().enumerate() {
            assert!((0.6..1.25).contains(&(4.0 * weight * sign(row, column))), "{row}: {after:?}");
        }
    }
}

#[test]
fn games_are_read_back_up_to_a_torn_end() {
    let games = RULE_SETS.map(|rules| games(rules, 1).remove(0));
    let bytes: Vec<u8> = games.iter().flat_map(PlayedGame::to_bytes).collect();
    assert_eq!(read_games(&bytes), Some((games.to_vec(), bytes.len())));
    let whole = bytes.len() - games[3].to_bytes().len();
    for cut in [whole + 1, bytes.len() - 1] {
        assert_eq!(read_games(&bytes[..cut]), Some((games[..3].to_vec(), whole)));
    }
    assert_eq!(read_games(b"not a file of games"), None);
}
