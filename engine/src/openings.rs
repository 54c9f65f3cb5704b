//! Openings for matches. The first player wins most large boards, so only games from balanced
//! openings say anything about the players.

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Level, Rules, parse_moves};

use crate::{Engine, Limits, Options, Value, mix};

/// Boards up to this size start empty: their games vary enough, and few stones decide them.
const TINY_BOARD: usize = 16;

/// Gomoku openings that our own long searches find even, one to a line. `train book` writes it.
const BOOK: &str = include_str!("../book.txt");

/// The opening for pair number `index` of a match. The same arguments give the same moves.
///
/// Gomoku's come from a book, in the seed's order. Other boards get the most even of a few random
/// ones, and so does gomoku once the book has run out.
pub fn opening(rules: Rules, seed: u64, index: u64) -> Vec<Cell> {
    const TRIES: usize = 12;
    const NODES: u64 = 1000;
    if rules.area() <= TINY_BOARD {
        return Vec::new();
    } else if let Some(moves) = from_book(rules, seed, index) {
        return moves;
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

fn from_book(rules: Rules, seed: u64, index: u64) -> Option<Vec<Cell>> {
    let mut lines: Vec<&str> = (rules == Rules::GOMOKU).then_some(BOOK)?.lines().collect();
    Rng::with_seed(mix(seed)).shuffle(&mut lines);
    parse_moves(lines.get(usize::try_from(index).ok()?)?).ok()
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_gomoku_match_goes_through_the_whole_book_and_on_without_a_repeat() {
        let book: HashSet<Vec<Cell>> =
            BOOK.lines().map(|line| parse_moves(line).unwrap()).collect();
        let mut seen = HashSet::new();
        for index in 0..BOOK.lines().count() + 3 {
            let moves = opening(Rules::GOMOKU, 7, index as u64);
            assert_eq!(book.contains(&moves), index < book.len());
            assert!(Game::from_moves(Rules::GOMOKU, &moves).unwrap().ending().is_none());
            assert!(seen.insert(moves));
        }
        assert_ne!(opening(Rules::GOMOKU, 7, 0), opening(Rules::GOMOKU, 8, 0));
    }
}
