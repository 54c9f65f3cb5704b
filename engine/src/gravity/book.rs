//! The exact scores of Connect Four's openings, which take too long to find during a game.
//!
//! The file has a byte for each position, in the order in which [`walk`] meets them: its score plus 32,
//! and 128 if the positions after its safe moves follow. So it needs no keys.

use std::collections::HashMap;
use std::sync::LazyLock;

use inarow_protocol::{Position, Rules};

use super::bits::Bits;
use super::board::{Board, Score};
use super::frame::{Frame, Standard};

const FILE: &[u8] = include_bytes!("../../books/connect4.bin");
const ZERO: Score = 32;
const GOES_ON: u8 = 128;

/// By the stones of both sides, mirrored or not.
#[derive(Default)]
pub(super) struct Book(HashMap<(u64, u64), i8>);

impl Book {
    /// The book of these rules, which is unpacked when it is first needed.
    pub(super) fn of(rules: Rules) -> Option<&'static Self> {
        static CONNECT4: LazyLock<Book> = LazyLock::new(|| Book::read(FILE));
        (rules == Rules::CONNECT4).then(|| &*CONNECT4)
    }

    fn read(bytes: &[u8]) -> Self {
        let mut bytes = bytes.iter();
        let mut book = Self(HashMap::with_capacity(bytes.len()));
        book.walk(empty_board(), &mut |_| {
            bytes.next().map(|&byte| (Score::from(byte & !GOES_ON) - ZERO, byte & GOES_ON != 0))
        });
        book
    }

    /// The file of a book with what `look` says of each position.
    pub(super) fn write(mut look: impl FnMut(&Board<Standard>) -> (Score, bool)) -> Vec<u8> {
        let mut bytes = Vec::new();
        Self::default().walk(empty_board(), &mut |board| {
            let (score, goes_on) = look(board);
            bytes.push((score + ZERO) as u8 | if goes_on { GOES_ON } else { 0 });
            Some((score, goes_on))
        });
        bytes
    }

    /// Enters each position that is new, with what `look` says: its score, and whether to go on from it.
    fn walk(
        &mut self,
        board: Board<Standard>,
        look: &mut impl FnMut(&Board<Standard>) -> Option<(Score, bool)>,
    ) {
        if self.0.contains_key(&board.folded()) {
            return;
        }
        let Some((score, goes_on)) = look(&board) else { return };
        self.0.insert(board.folded(), score as i8);
        if goes_on {
            board.safe_moves().each().for_each(|cell| self.walk(board.after(cell), look));
        }
    }

    pub(super) fn score<F: Frame>(&self, board: &Board<F>) -> Option<Score> {
        let (own, other) = board.folded();
        self.0.get(&(own.word(0), other.word(0))).map(|&score| score.into())
    }
}

fn empty_board() -> Board<Standard> {
    Board::of(Standard, &Position::new(Rules::CONNECT4)).expect("the game has not begun")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BookRecipe;

    /// Each position of the file, with its score and whether the book goes on from it.
    fn entries() -> Vec<(Board<Standard>, Score, bool)> {
        let (book, mut bytes, mut entries) =
            (Book::of(Rules::CONNECT4).unwrap(), FILE.iter(), Vec::new());
        Book::write(|board| {
            let (score, goes_on) =
                (book.score(board).unwrap(), bytes.next().unwrap() & GOES_ON != 0);
            entries.push((*board, score, goes_on));
            (score, goes_on)
        });
        entries
    }

    /// The first moves' scores are those that Pascal Pons has published.
    #[test]
    fn it_is_whole_and_small_and_starts_as_is_known() {
        assert!(entries().len() == FILE.len() && FILE.len() < 1_000_000);
        let (book, empty) = (Book::of(Rules::CONNECT4).unwrap(), empty_board());
        let scores = empty.moves().each().map(|cell| -book.score(&empty.after(cell)).unwrap());
        assert_eq!(Vec::from_iter(scores), [-2, -1, 0, 1, 0, -1, -2]);
    }

    /// From eight stones on, a position and those after it were each solved by themselves.
    #[test]
    fn each_score_follows_from_those_after_it() {
        let (book, mut solved_twice) = (Book::of(Rules::CONNECT4).unwrap(), 0);
        for (board, score, _) in entries().into_iter().filter(|entry| entry.2) {
            let after =
                board.safe_moves().each().map(|cell| -book.score(&board.after(cell)).unwrap());
            assert_eq!(after.max().unwrap_or(-board.win_in(2)), score);
            solved_twice += usize::from(board.free_count <= 34);
        }
        assert!(solved_twice > 100, "{solved_twice}");
    }

    #[test]
    fn the_recipe_finds_the_scores_that_it_lacks_and_makes_the_same_file() {
        let solved = entries().into_iter().filter(|(board, ..)| board.free_count <= 34);
        let (mut earlier, mut lacking) = (Vec::new(), 0);
        for (index, (board, score, goes_on)) in solved.enumerate() {
            if index % 10_000 == 9_999 && !goes_on {
                lacking += 1;
            } else {
                earlier.push((board.folded(), (score, if goes_on { u64::MAX } else { 0 })));
            }
        }
        let (recipe, mut found) =
            (BookRecipe { stones: 8, hard_nodes: u64::MAX - 1, threads: 2 }, 0);
        assert!(recipe.make(earlier, |batch, _| found += batch.len()) == FILE);
        assert!(found == lacking && found > 5, "{found} of {lacking}");
    }
}
