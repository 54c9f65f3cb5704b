//! Random rules and positions for the engine's own tests.

use fastrand::Rng;
use inarow_protocol::{Game, Rules};

pub(crate) fn random_rules(rng: &mut Rng, longest_side: u8) -> Rules {
    loop {
        let [width, height] = [(); 2].map(|()| rng.u8(3..=longest_side));
        if let Ok(rules) = Rules::new(width, height, rng.u8(3..=Rules::MAX_RUN)) {
            return rules;
        }
    }
}

/// A game in play with so many free cells, or with more where every further move would end it.
pub(crate) fn random_game(rng: &mut Rng, rules: Rules, free: usize) -> Game {
    let mut game = Game::new(rules);
    let mut cells: Vec<_> = rules.cells().collect();
    rng.shuffle(&mut cells);
    for cell in cells {
        if game.position().free_count() > free && game.play(cell).is_ok() && game.ending().is_some()
        {
            game.undo();
        }
    }
    game
}
