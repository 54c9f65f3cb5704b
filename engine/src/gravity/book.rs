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
use super::prover::Prover;
use super::table::Table;
use crate::Limits;
use crate::solver::{Progress, Watch};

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

/// How to make Connect Four's book.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct BookRecipe {
    /// It holds every position with up to so many stones, but for those that are won at once.
    pub stones: u32,
    /// It goes on from any later position whose search takes more nodes than these.
    pub hard_nodes: u64,
    /// The bytes of the solver's table.
    pub memory: usize,
    /// The solver's threads.
    pub threads: usize,
}

struct Maker<'a> {
    recipe: BookRecipe,
    prover: Prover<'a, Standard>,
    found: HashMap<(u64, u64), (Score, bool)>,
    report: &'a mut dyn FnMut(usize, u64),
}

impl BookRecipe {
    /// The book's file. `report` is told the positions and the nodes so far.
    pub fn make(self, report: &mut dyn FnMut(usize, u64)) -> Vec<u8> {
        let (limits, progress, mut table) =
            (Limits::default(), Progress::default(), Table::new(self.memory));
        let watch = Watch::start(&limits, &progress);
        let prover = Prover::new(Standard, &mut table, &watch, self.threads, None);
        let mut maker = Maker { recipe: self, prover, found: HashMap::new(), report };
        maker.score(empty_board());
        let mut bytes = Vec::new();
        Book::default().walk(empty_board(), &mut |board| {
            let (score, goes_on) = maker.found[&board.folded()];
            bytes.push((score + ZERO) as u8 | if goes_on { GOES_ON } else { 0 });
            Some((score, goes_on))
        });
        bytes
    }
}

impl Maker<'_> {
    fn score(&mut self, board: Board<Standard>) -> Score {
        if let Some(&(score, _)) = self.found.get(&board.folded()) {
            return score;
        }
        let (nodes, mut score) = (self.prover.nodes, -board.win_in(2));
        let is_early = (board.own | board.other).len() < self.recipe.stones;
        if !is_early {
            score = self.prover.score(&board).expect("the search has no limits");
        }
        let goes_on = is_early || self.prover.nodes - nodes > self.recipe.hard_nodes;
        if goes_on {
            for cell in board.in_order(board.safe_moves()) {
                score = score.max(-self.score(board.after(cell)));
            }
        }
        self.found.insert(board.folded(), (score, goes_on));
        (self.report)(self.found.len(), self.prover.nodes);
        score
    }
}
