//! Quick trials of a style: matches from balanced openings, and proofs.

use std::collections::HashSet;
use std::fmt;

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Rules, Side, Symmetry};

use super::games::{Kind, PlayedGame};
use super::player::{Player, Style};
use crate::bot::imbalance;
use crate::openings::scattered;
use crate::{Engine, Limits, Options, mix};

/// Games won, drawn and lost by the first of two styles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl fmt::Display for Tally {
    /// The margin is 95%, and counts each game alone, though the two of a pair are alike.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { wins, draws, losses } = *self;
        let games = f64::from(wins + draws + losses);
        let score = (f64::from(wins) + f64::from(draws) / 2.0) / games;
        let variance = (f64::from(wins) + f64::from(draws) / 4.0) / games - score * score;
        let (percent, margin) = (100.0 * score, 196.0 * (variance / games).sqrt());
        write!(formatter, "{wins} won, {draws} drawn, {losses} lost: {percent:.1}% ± {margin:.1}")
    }
}

/// Openings that searches of growing size, up to `nodes`, all find even. None mirrors another.
pub fn balanced_openings(rules: Rules, seed: u64, nodes: u64) -> impl Iterator<Item = Game> {
    let (mut rng, mut engine) = (Rng::with_seed(mix(seed)), Engine::new(Options::default()));
    let mut seen = HashSet::new();
    let games = std::iter::repeat_with(move || scattered(rules, &mut rng));
    games.filter(move |game| seen.insert(outline(game))).filter(move |game| {
        let sieves = [(nodes / 256, 150), (nodes / 16, 100), (nodes, 60)];
        sieves.into_iter().all(|(nodes, most)| {
            imbalance(&mut engine, game.position(), &Limits::nodes(nodes)) <= most
        })
    })
}

/// The stones, the same however the board is turned or mirrored.
fn outline(game: &Game) -> Option<Vec<(Cell, bool)>> {
    let images = Symmetry::all(game.rules()).map(|symmetry| {
        let stones = game.position().stones();
        let mut stones: Vec<_> =
            stones.map(|(cell, side)| (symmetry.apply(cell), side == Side::X)).collect();
        stones.sort_unstable();
        stones
    });
    images.min()
}

/// Plays an opening from both sides, and adds the games to the tally.
pub fn duel(styles: [Style; 2], opening: &Game, tally: &mut Tally) {
    for first in Side::BOTH {
        let mut players = styles.map(|style| Player::new(style, opening.rules()));
        match winner(&mut players, first, opening.clone()) {
            Some(side) if side == first => tally.wins += 1,
            Some(_) => tally.losses += 1,
            None => tally.draws += 1,
        }
    }
}

/// A win that is proven, or that both expect, ends the game. So does a long level spell.
fn winner(players: &mut [Player; 2], first: Side, mut game: Game) -> Option<Side> {
    const LEVEL_POINTS: i32 = 40;
    const SURE_POINTS: i32 = 500;
    let (mut level_moves, mut last_points) = (0, 0);
    while let Some(side) = game.turn() {
        let best = players[usize::from(side != first)].search(game.position(), 0).best_move();
        if best.score.is_proven_win() {
            return Some(side);
        }
        let points = best.score.points();
        if points >= SURE_POINTS && last_points <= -SURE_POINTS {
            return Some(side);
        }
        last_points = points;
        level_moves = if points.abs() < LEVEL_POINTS { level_moves + 1 } else { 0 };
        if game.moves().len() + 4 * level_moves > 85 && game.moves().len() > 45 {
            return None;
        }
        game.play(best.spot.cell(game.rules())).expect("the search picks a free cell");
    }
    game.ending()?.result.winner()
}

/// A game up to where its search first gave the side to move a clear lead, with no win in sight.
/// Most such positions are won by force.
pub fn first_clear_lead(game: &PlayedGame) -> Option<Game> {
    const CLEAR: i32 = 600;
    const IN_SIGHT: i32 = 2000;
    let played = game.notes.iter().filter(|note| note.kind != Kind::Declined);
    let (ply, lead) = played.clone().enumerate().find(|(_, note)| note.points >= CLEAR)?;
    let moves: Vec<Cell> = played.take(ply).map(|note| note.spot.cell(game.rules)).collect();
    Game::from_moves(game.rules, &moves).ok().filter(|_| lead.points < IN_SIGHT)
}

/// The nodes in which a style proves a win for the side to move, if it does.
pub fn nodes_to_win(style: Style, game: &Game) -> Option<u64> {
    let mut player = Player::new(style, game.rules());
    let mut search = player.search(game.position(), 0);
    search.best_move().score.is_proven_win().then(|| search.nodes())
}
