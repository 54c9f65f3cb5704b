//! Openings for matches. The first player wins most large boards, so only games from balanced
//! openings say anything about the players.

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Position, Rules, Variant, parse_moves};

use crate::bot::{Guesser, imbalance};
use crate::{Engine, Limits, Options, gravity, mix};

/// Boards up to this size start empty: their games vary enough, and few stones decide them.
const TINY_BOARD: usize = 16;

/// With a run this short a few stones decide most games, which only a search can tell.
const SHARP_RUN: u8 = 4;

const BOOK_LINES: u64 = 400;

/// The opening for pair number `index` of a match. The same arguments give the same moves.
///
/// They come from the rules' book, in the seed's order. Where there is none, or it has run out,
/// each is a random one that the evaluation finds even, or with a run below five a short search.
/// Connect Four's are proven draws.
pub fn opening(rules: Rules, seed: u64, index: u64) -> Vec<Cell> {
    if rules.area() <= TINY_BOARD {
        return Vec::new();
    } else if let Some(moves) = from_book(rules, seed, index) {
        return moves;
    }
    let mut rng = Rng::with_seed(mix(mix(seed) ^ index));
    if rules.has_gravity() {
        return gravity::opening(rules, &mut rng);
    } else if rules.run() <= SHARP_RUN {
        return searched(rules, &mut rng);
    }
    let stones = rng.usize(3.min(most_stones(rules))..=most_stones(rules));
    Guesser::new(&Position::new(rules)).even(stones, &mut rng)
}

/// An opening that long searches have found even, at once, if these rules have a book.
pub fn book_opening(rules: Rules, seed: u64) -> Option<Vec<Cell>> {
    from_book(rules, seed, 0)
        .or_else(|| gravity::drawn_opening(rules, &mut Rng::with_seed(mix(seed))))
}

/// Openings that our own long searches find even, one to a line. `train book` writes them.
fn book(rules: Rules) -> Option<&'static str> {
    Some(match (rules.width(), rules.height(), rules.run(), rules.variant()) {
        (15, 15, 5, Variant::Freestyle) => include_str!("../books/freestyle.txt"),
        (20, 20, 5, Variant::Freestyle) => include_str!("../books/freestyle-20.txt"),
        (15, 15, 5, Variant::Exact) => include_str!("../books/exact.txt"),
        (15, 15, 5, Variant::Renju) => include_str!("../books/renju.txt"),
        (15, 15, 5, Variant::Caro | Variant::CaroOverline) => include_str!("../books/caro.txt"),
        _ => return None,
    })
}

fn from_book(rules: Rules, seed: u64, index: u64) -> Option<Vec<Cell>> {
    let mut lines: Vec<&str> = book(rules).filter(|_| index < BOOK_LINES)?.lines().collect();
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

fn most_stones(rules: Rules) -> usize {
    (2 * usize::from(rules.run()) - 3).min(rules.area() / 8).clamp(2, 7)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::testing::random_rules;

    #[test]
    fn a_match_goes_through_the_whole_book_and_on_without_a_repeat() {
        for rules in ["gomoku", "20,20,5", "standard", "renju", "caro", "caro-overline"] {
            let rules: Rules = rules.parse().unwrap();
            let lines = book(rules).unwrap().lines();
            let book: HashSet<Vec<Cell>> = lines.map(|line| parse_moves(line).unwrap()).collect();
            let mut seen = HashSet::new();
            for index in 0..BOOK_LINES + 20 {
                let moves = opening(rules, 7, index);
                assert_eq!(book.contains(&moves), index < BOOK_LINES);
                assert!(Game::from_moves(rules, &moves).unwrap().ending().is_none());
                assert!(seen.insert(moves));
            }
            assert_ne!(book_opening(rules, 7).unwrap(), book_opening(rules, 8).unwrap());
        }
    }

    #[test]
    fn any_board_gets_a_game_that_is_still_open() {
        for seed in 0..100 {
            let rules = random_rules(&mut Rng::with_seed(seed), 20);
            let game = Game::from_moves(rules, &opening(rules, seed, seed)).unwrap();
            assert!(game.ending().is_none(), "{rules}");
            assert_eq!(game.moves().is_empty(), rules.area() <= TINY_BOARD, "{rules}");
        }
    }

    #[test]
    fn openings_made_without_a_search_are_mostly_even_to_one() {
        let (rules, mut engine) = (Rules::new(19, 19, 5).unwrap(), Engine::new(Options::default()));
        let mut even = |games: &mut dyn Iterator<Item = Game>| {
            let limits = Limits::nodes(1000);
            games.filter(|game| imbalance(&mut engine, game.position(), &limits) < 150).count()
        };
        let picked = |index| Game::from_moves(rules, &opening(rules, 0, index)).unwrap();
        let picked = even(&mut (0..100).map(picked));
        let random = even(&mut (0..100).map(|seed| scattered(rules, &mut Rng::with_seed(seed))));
        assert!(picked >= 60 && picked > 2 * random, "{picked} of 100, and {random} at random");
    }
}
