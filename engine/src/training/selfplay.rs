//! The engine plays itself from scattered openings, and notes what its search thought.

use fastrand::Rng;
use inarow_protocol::{Game, Rules};

use super::games::{Kind, Note, PlayedGame};
use super::player::{Player, Style};
use crate::board::{Situation, Spot};
use crate::eval::LOGIT_SCALE;
use crate::mix;
use crate::openings::scattered;
use crate::search::{FOURS_NODES, Search};

/// Where games are broken off. A long one is mostly a draw being filled in, so few need be long.
const MOST_MOVES: [usize; 4] = [45, 55, 65, 120];
/// An opening worse than this, in points, is drawn again.
const MOST_LOPSIDED: i32 = 260;
/// A search looks at poor moves too, so the evaluation has to meet some.
const STRAY_CHANCE: f64 = 0.06;

/// The game for this seed.
pub fn self_play(style: Style, rules: Rules, seed: u64) -> PlayedGame {
    let mut rng = Rng::with_seed(mix(seed));
    let mut player = Player::new(style, rules);
    let mut game = fair_opening(style, rules, &mut rng);
    let most_moves = MOST_MOVES[rng.usize(..MOST_MOVES.len())];
    let unsearched = |spot| Note { spot, kind: Kind::Unsearched, points: 0 };
    let mut notes: Vec<_> =
        game.moves().iter().map(|&cell| unsearched(Spot::of(rules, cell))).collect();
    while game.ending().is_none() && game.moves().len() < most_moves {
        let mut search = player.search(game.position(), rng.u64(..));
        let best = search.best_move();
        let points = best.score.points();
        let may_stray = search.board().situation() == Situation::Calm && !best.score.is_loss();
        // Only the side that is not behind strays, which keeps games even for longer.
        let strays = may_stray && points > -60 && rng.f64() < STRAY_CHANCE;
        let spot = if strays { plausible_move(&mut search, &mut rng) } else { best.spot };
        if spot == best.spot {
            notes.push(Note { spot, kind: Kind::Played, points });
        } else {
            notes
                .extend([Note { spot: best.spot, kind: Kind::Declined, points }, unsearched(spot)]);
        }
        // What is left is a run of fours, which the search finds without an evaluation.
        if best.score.is_proven_win()
            && spot == best.spot
            && search.next_four(FOURS_NODES).is_some()
        {
            break;
        }
        game.play(spot.cell(rules)).expect("the search picks a free cell");
    }
    PlayedGame { rules, notes }
}

fn fair_opening(mut style: Style, rules: Rules, rng: &mut Rng) -> Game {
    const TRIES: usize = 20;
    style.nodes = 150;
    let mut judge = Player::new(style, rules);
    for _ in 1..TRIES {
        let game = scattered(rules, rng);
        if judge.search(game.position(), 0).best_move().score.points().abs() <= MOST_LOPSIDED {
            return game;
        }
    }
    scattered(rules, rng)
}

/// Draws a move by its ranking, flattened.
fn plausible_move(search: &mut Search<'_>, rng: &mut Rng) -> Spot {
    const TEMPERATURE: f64 = 1.7;
    let ranked = search.ranked(search.board().candidates());
    let drawn = ranked.iter().map(|ranked| {
        let logit = f64::from(ranked.logit()) / f64::from(LOGIT_SCALE) / TEMPERATURE;
        (logit - (-rng.f64().ln()).ln(), ranked.spot())
    });
    drawn.max_by(|a, b| a.0.total_cmp(&b.0)).expect("the board has a free cell").1
}
