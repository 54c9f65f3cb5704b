//! Even openings for boards with gravity.

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Rules};

use super::Bot;
use super::board::Board;
use super::book::Book;
use super::frame::Standard;
use crate::{Limits, Options, Value};

/// Connect Four's are proven draws. These are enough stones for thousands of them, and for a quick proof.
const DRAWN_STONES: usize = 12;
const PROOF_NODES: u64 = 150_000;
/// People get a shorter one, which leaves more of the game to them.
const BOOK_STONES: std::ops::RangeInclusive<usize> = 3..=5;
const GUESS_NODES: u64 = 2000;
const GUESSES: usize = 12;

/// A few stones on Connect Four's board that the book calls a draw. It takes no search.
pub(crate) fn drawn_opening(rules: Rules, rng: &mut Rng) -> Option<Vec<Cell>> {
    let (book, stones) = (Book::of(rules)?, rng.usize(BOOK_STONES));
    let is_drawn = |game: &Game| {
        Board::of(Standard, game.position()).is_some_and(|board| book.score(&board) == Some(0))
    };
    let game = std::iter::repeat_with(|| dropped(rules, stones, rng)).find(is_drawn)?;
    Some(game.moves().to_vec())
}

pub(crate) fn opening(rules: Rules, rng: &mut Rng) -> Vec<Cell> {
    let mut bot = Bot::new(Options::default());
    let mut value = |game: &Game, nodes| {
        let best = bot.best_lines(game.position(), 1, &Limits::nodes(nodes));
        best.first().map(|choice| choice.value)
    };
    let few = (2 * usize::from(rules.run()) - 2).min(rules.area() / 6).max(2);
    let mut tries = std::iter::repeat_with(|| {
        let stones = if rules == Rules::CONNECT4 { DRAWN_STONES } else { rng.usize(2..=few) };
        dropped(rules, stones, rng)
    });
    let game = if rules == Rules::CONNECT4 {
        tries.find(|game| value(game, PROOF_NODES) == Some(Value::Draw))
    } else {
        tries.take(GUESSES).min_by_key(|game| match value(game, GUESS_NODES) {
            Some(Value::Estimate(points)) => points.abs(),
            Some(Value::Draw) => 0,
            _ => i32::MAX,
        })
    };
    game.map(|game| game.moves().to_vec()).unwrap_or_default()
}

/// Stones in random columns, which do not end the game.
fn dropped(rules: Rules, stones: usize, rng: &mut Rng) -> Game {
    let mut game = Game::new(rules);
    while game.moves().len() < stones {
        let cell = game.position().landing(rng.u8(..rules.width()));
        if cell.is_some_and(|cell| game.play(cell).is_ok()) && game.ending().is_some() {
            game = Game::new(rules);
        }
    }
    game
}
