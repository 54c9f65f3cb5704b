//! Turning games into what the evaluation learns from: positions, each with the score to expect
//! and the move to prefer.

use inarow_protocol::{Position, Side};

use super::games::{Kind, PlayedGame};
use crate::Value;
use crate::board::{Board, Situation, Spot, Spots};
use crate::eval::network::USUAL_MISS;

/// How much of a position's target comes from the game that followed and not from its own search.
const HINDSIGHT: f32 = 0.7;

/// A position's cells in play, each as the model sees it.
pub(super) struct Sample<Features> {
    /// The moves that the search would consider come first.
    pub(super) cells: Box<[Features]>,
    pub(super) choices: usize,
    /// Which choice the search made, where that teaches anything.
    pub(super) best: Option<usize>,
    /// The mover's expected score, 0 to 1.
    pub(super) target: f32,
}

/// One sample for each searched position that the evaluation could be asked about, with
/// either side to move or only with `mover`.
pub(super) fn samples<'a, Features>(
    games: impl Iterator<Item = &'a PlayedGame>,
    mover: Option<Side>,
    features: impl Fn(&Board, Spot) -> Features,
) -> Vec<Sample<Features>> {
    let mut samples = Vec::new();
    let mut boards: Vec<Board> = Vec::new();
    for game in games {
        let empty = Position::new(game.rules);
        let known = boards.iter().position(|board| board.rules() == game.rules);
        let index = known.unwrap_or_else(|| {
            boards.push(Board::new(&empty));
            boards.len() - 1
        });
        let board = &mut boards[index];
        board.load(&empty);
        for (note, target) in game.notes.iter().zip(targets(game)) {
            let is_wanted =
                note.kind != Kind::Unsearched && mover.is_none_or(|side| side == board.turn());
            let choices = if is_wanted { choices(board) } else { Spots::default() };
            if !choices.is_empty() {
                let in_play = board.spots_of_either(board.in_play());
                let chosen = || choices.filter(|&spot| in_play.contains(spot));
                let cells = chosen().chain(in_play.filter(|&spot| !choices.contains(spot)));
                samples.push(Sample {
                    cells: cells.map(|spot| features(board, spot)).collect::<Vec<_>>().into(),
                    choices: chosen().count(),
                    // In a lost position every move is as good as another.
                    best: chosen().position(|spot| spot == note.spot).filter(|_| target > 0.01),
                    target,
                });
            }
            if note.kind != Kind::Declined {
                board.play(note.spot);
            }
        }
    }
    samples
}

/// The moves that the search would ask the evaluation to rank.
pub(super) fn choices(board: &Board) -> Spots {
    match board.situation() {
        Situation::Calm => board.candidates(),
        Situation::Threatened => board.defences(),
        Situation::Blocks => board.blocks(),
        _ => Spots::default(),
    }
}

/// Each search's score, drawn towards the scores that followed while the best moves were played.
fn targets(game: &PlayedGame) -> Vec<f32> {
    let mut targets = vec![0.5; game.notes.len()];
    let mut later: Option<f32> = None;
    for (note, target) in game.notes.iter().zip(&mut targets).rev() {
        let own = Value::Estimate(note.points).expected_score() as f32;
        let is_decided = !(0.001..0.999).contains(&own);
        *target = match later {
            Some(later) if note.kind == Kind::Played && !is_decided => {
                own + HINDSIGHT * (1.0 - later - own)
            }
            _ => own,
        };
        later = (note.kind != Kind::Unsearched).then_some(*target);
    }
    targets
}

/// The squared error of a logit's expected score, and the slope of its cross-entropy.
#[inline(always)]
pub(super) fn worth_loss(logit: f32, target: f32) -> (f32, f32) {
    let error = 1.0 / (1.0 + (-logit.clamp(-14.0, 14.0)).exp()) - target;
    (error * error, error)
}

/// The logits between a worth and its target. Past odds of 30 to 1 all are alike.
#[inline(always)]
pub(super) fn miss(logit: f32, target: f32) -> f32 {
    const SURE: f32 = 3.4;
    (logit.clamp(-SURE, SURE) - (target / (1.0 - target)).ln().clamp(-SURE, SURE)).abs()
}

/// The loss of an unrest, as the logarithm of an exponential distribution's mean, and its slope.
#[inline(always)]
pub(super) fn unrest_loss(unrest: f32, miss: f32) -> (f32, f32) {
    // The floor keeps positions that are sure from drawing the unrest down without end.
    let surprise = (miss + 0.05) / USUAL_MISS * (-unrest.clamp(-3.0, 3.0)).exp();
    (unrest + surprise, 1.0 - surprise)
}

/// The cross-entropy of a softmax against its best entry. Each logit is replaced by its slope.
#[inline(always)]
pub(super) fn choice_loss(logits: &mut [f32], best: usize) -> f32 {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    // The floor keeps denormal numbers, which are slow, out of the gradients.
    logits.iter_mut().for_each(|logit| *logit = (*logit - top).max(-25.0).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|likelihood| *likelihood /= total);
    let loss = -logits[best].ln();
    logits[best] -= 1.0;
    loss
}
