//! Openings for matches. The first player wins most large boards, so only games from balanced
//! openings say anything about the players.

mod guesser;

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Level, Position, Rules, parse_moves};

pub(crate) use self::guesser::Guesser;
use crate::{Engine, Limits, Options, Value, mix};

/// Boards up to this size start empty: their games vary enough, and few stones decide them.
const TINY_BOARD: usize = 16;

/// The opening for pair number `index` of a match. The same arguments give the same moves.
///
/// They come from the rules' book, in the seed's order. Where there is none, or it has run out,
/// each is the most even of some random ones.
pub fn opening(rules: Rules, seed: u64, index: u64) -> Vec<Cell> {
    const DRAWS: usize = 32;
    if rules.area() <= TINY_BOARD {
        return Vec::new();
    } else if let Some(moves) = from_book(rules, seed, index) {
        return moves;
    }
    let mut rng = Rng::with_seed(mix(mix(seed) ^ index));
    if rules.is_freestyle() && (rules.run() != 5 || rules.area() < Rules::GOMOKU.area()) {
        return searched(rules, &mut rng);
    }
    let stones = rng.usize(3.min(most_stones(rules))..=most_stones(rules));
    Guesser::new(&Position::new(rules)).evenest(stones, DRAWS, &mut rng).swap_remove(0)
}

/// An opening that long searches have found even, at once, if these rules have a book.
pub fn book_opening(rules: Rules, seed: u64) -> Option<Vec<Cell>> {
    from_book(rules, seed, 0)
}

/// Openings that our own long searches find even, one to a line. `train book` writes them.
fn book(rules: Rules) -> Option<&'static str> {
    Some(match (rules.width(), rules.height(), rules.run(), rules.variant()) {
        (15, 15, 5, _) => include_str!("../../books/freestyle.txt"),
        _ => return None,
    })
}

fn from_book(rules: Rules, seed: u64, index: u64) -> Option<Vec<Cell>> {
    let mut lines: Vec<&str> = book(rules)?.lines().collect();
    Rng::with_seed(mix(seed)).shuffle(&mut lines);
    parse_moves(lines.get(usize::try_from(index).ok()?)?).ok()
}

fn searched(rules: Rules, rng: &mut Rng) -> Vec<Cell> {
    const TRIES: usize = 12;
    const NODES: u64 = 1000;
    let mut engine = Engine::new(Options::default());
    let tries = (0..TRIES).map(|_| {
        let game = scattered(rules, rng);
        (imbalance(&mut engine, game.position(), &Limits::nodes(NODES)), game)
    });
    let fairest = tries.min_by_key(|(imbalance, _)| *imbalance);
    fairest.map(|(_, game)| game.moves().to_vec()).unwrap_or_default()
}

fn most_stones(rules: Rules) -> usize {
    (2 * usize::from(rules.run()) - 3).min(rules.area() / 8).clamp(2, 7)
}

/// A few stones at random round a random point, too few to end the game.
pub(crate) fn scattered(rules: Rules, rng: &mut Rng) -> Game {
    let (stones, spread) = (rng.usize(2..=most_stones(rules)), rng.i8(2..=4));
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

/// How far from even a search finds the position, in points.
pub(crate) fn imbalance(engine: &mut Engine, position: &Position, limits: &Limits) -> i32 {
    match engine.choose(position, Level::MAX, 0, limits).map(|choice| choice.value) {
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
        let lines = book(Rules::GOMOKU).unwrap();
        let book: HashSet<Vec<Cell>> =
            lines.lines().map(|line| parse_moves(line).unwrap()).collect();
        let mut seen = HashSet::new();
        for index in 0..lines.lines().count() + 3 {
            let moves = opening(Rules::GOMOKU, 7, index as u64);
            assert_eq!(book.contains(&moves), index < book.len());
            assert!(Game::from_moves(Rules::GOMOKU, &moves).unwrap().ending().is_none());
            assert!(seen.insert(moves));
        }
        assert_ne!(opening(Rules::GOMOKU, 7, 0), opening(Rules::GOMOKU, 8, 0));
    }
}
