//! Openings for matches. The first player wins most large boards, so only games from balanced
//! openings say anything about the players.

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Level, Rules};

use crate::{Engine, Limits, Options, Value, mix};

/// Boards up to this size start empty: their games vary enough, and few stones decide them.
const TINY_BOARD: usize = 16;

/// The opening for pair number `index` of a match. The same arguments give the same moves.
pub fn opening(rules: Rules, seed: u64, index: u64) -> Vec<Cell> {
    const TRIES: usize = 12;
    const NODES: u64 = 1000;
    if rules.area() <= TINY_BOARD {
        return Vec::new();
    }
    let mut rng = Rng::with_seed(mix(mix(seed) ^ index));
    let mut engine = Engine::new(Options::default());
    let tries = (0..TRIES).map(|_| {
        let game = scattered(rules, &mut rng);
        (imbalance(&mut engine, &game, NODES), game)
    });
    let fairest = tries.min_by_key(|(imbalance, _)| *imbalance);
    fairest.map(|(_, game)| game.moves().to_vec()).unwrap_or_default()
}

/// A few stones at random round a random point, too few to end the game.
pub(crate) fn scattered(rules: Rules, rng: &mut Rng) -> Game {
    let most = (2 * usize::from(rules.run()) - 3).min(rules.area() / 8).clamp(2, 7);
    let (stones, spread) = (rng.usize(2..=most), rng.i8(2..=4));
    let centre = rules.cell_at(rng.usize(..rules.area())).expect("the index is on the board");
    let mut game = Game::new(rules);
    while game.moves().len() < stones {
        if let Some(cell) = centre.offset(rng.i8(-spread..=spread), rng.i8(-spread..=spread)) {
            // A cell that is taken or off the board is refused, and another is drawn.
            let _ = game.play(cell);
        }
    }
    game
}

/// How far from even a search of so many nodes finds the game, in points.
pub(crate) fn imbalance(engine: &mut Engine, game: &Game, nodes: u64) -> i32 {
    match engine.choose(game.position(), Level::MAX, 0, &Limits::nodes(nodes)).map(|c| c.value) {
        Some(Value::Estimate(points)) => points.abs(),
        Some(Value::Draw) => 0,
        _ => i32::MAX,
    }
}
