//! Random rules and positions for the engine's own tests.

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Position, Rules, Side, Variant};

use crate::Value;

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

/// Five in a row under the seed's variant, which is never freestyle.
pub(crate) fn variant_rules(seed: u64, width: u8, height: u8) -> Rules {
    // Renju has the most ways to go wrong.
    let variants =
        [Variant::Exact, Variant::Renju, Variant::Caro, Variant::Renju, Variant::CaroOverline];
    Rules::new(width, height, 5).unwrap().with_variant(variants[seed as usize % 5]).unwrap()
}

/// A game of a variant in play with at most `free` cells left, and many threats on them.
pub(crate) fn random_endgame(seed: u64, free: usize) -> Game {
    let mut rng = Rng::with_seed(seed);
    loop {
        let rules = variant_rules(seed, rng.u8(7..=9), rng.u8(5..=8));
        let game = clustered_game(&mut rng, rules, rules.area() - free);
        if game.position().free_count() <= free {
            return game;
        }
    }
}

/// A game in play of up to so many moves, in which each side likes to play in line with its stones.
pub(crate) fn clustered_game(rng: &mut Rng, rules: Rules, moves: usize) -> Game {
    let mut game = Game::new(rules);
    for _ in 0..20 * moves {
        let own: Vec<Cell> = game.moves().iter().rev().skip(1).step_by(2).copied().collect();
        let ((columns, rows), steps) = (Rules::DIRECTIONS[rng.usize(..4)], rng.i8(-2..=2));
        let near = rng.choice(own).and_then(|cell| cell.offset(columns * steps, rows * steps));
        let cell = near.filter(|_| rng.u8(..12) > 0).or(rules.cell_at(rng.usize(..rules.area())));
        if game.moves().len() < moves && game.play(cell.unwrap()).is_ok() && game.ending().is_some()
        {
            game.undo();
        }
    }
    game
}

/// The same stones and one more, with the other side to move.
pub(crate) fn with_stone(position: &Position, cell: Cell, side: Side) -> Position {
    Position::set_up(position.rules(), position.stones().chain([(cell, side)]), !side).unwrap()
}

/// The exact value of a legal move, by the referee alone.
pub(crate) fn minimax(game: &mut Game, cell: Cell) -> Value {
    game.play(cell).unwrap();
    let value = match game.ending() {
        Some(ending) if ending.line.is_some() => Value::Win { plies: 1 },
        Some(_) => Value::Draw,
        None => {
            let replies: Vec<Cell> = game.position().legal_cells().collect();
            match replies.into_iter().map(|reply| minimax(game, reply)).max().unwrap() {
                Value::Win { plies } => Value::Loss { plies: plies + 1 },
                Value::Loss { plies } => Value::Win { plies: plies + 1 },
                draw => draw,
            }
        }
    };
    game.undo();
    value
}

/// Five in a row, under each variant that has weights of its own.
pub(crate) const RULE_SETS: [Rules; 4] =
    [Rules::GOMOKU, Rules::STANDARD, Rules::RENJU, Rules::CARO];
