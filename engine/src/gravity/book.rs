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

const ZERO: Score = 32;
const GOES_ON: u8 = 128;

/// By the stones of both sides, mirrored or not.
#[derive(Default)]
pub(super) struct Book(HashMap<(u64, u64), i8>);

impl Book {
    /// The book of these rules, which is unpacked when it is first needed.
    pub(super) fn of(rules: Rules) -> Option<&'static Self> {
        static CONNECT4: LazyLock<Book> =
            LazyLock::new(|| Book::read(include_bytes!("../../books/connect4.bin")));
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
