//! Makes Connect Four's book with the solver.
//!
//! It solves every position of a certain number of stones, then those after the ones that were hard, and
//! so on. The scores of earlier positions follow from these.

use std::collections::HashMap;
use std::sync::{Mutex, mpsc};
use std::thread;

use super::bits::Bits;
use super::board::{Board, Score};
use super::book::Book;
use super::frame::Standard;
use super::prover::Prover;
use super::table::Table;
use crate::Limits;
use crate::watch::{Progress, Watch};

/// Neighbours in the book share much of their search, so a thread takes so many of them at a time.
const BATCH: usize = 500;
/// A larger table saves few nodes, and makes each one slower.
const TABLE_BYTES: usize = 64 << 20;

/// How to make Connect Four's book.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct BookRecipe {
    /// It holds every position with up to so many stones, but for those that are won at once.
    pub stones: u32,
    /// It goes on from any later position whose search takes more nodes than these.
    pub hard_nodes: u64,
    /// How many positions are solved at once.
    pub threads: usize,
}

/// A position's stones, its score, and the nodes that this took.
type Solved = ((u64, u64), (i32, u64));

type Scores = HashMap<(u64, u64), (Score, u64)>;

impl BookRecipe {
    /// The book's file. `keep` is given each batch as it is solved, with the number of positions that
    /// are known to be left. A later run can start from all those batches, as `earlier`.
    pub fn make(self, earlier: Vec<Solved>, mut keep: impl FnMut(&[Solved], usize)) -> Vec<u8> {
        let mut scores = Scores::from_iter(earlier);
        while let missing @ [_, ..] = &self.missing(&scores)[..] {
            let mut left = missing.len();
            self.solve(missing, |batch| {
                left -= batch.len();
                keep(&batch, left);
                scores.extend(batch);
            });
        }
        let mut early = HashMap::new();
        Book::write(|board| (self.score(board, &scores, &mut early), self.goes_on(board, &scores)))
    }

    fn is_early(self, board: &Board<Standard>) -> bool {
        (board.own | board.other).len() < self.stones
    }

    fn goes_on(self, board: &Board<Standard>, scores: &Scores) -> bool {
        self.is_early(board) || scores.get(&board.folded()).is_some_and(|it| it.1 > self.hard_nodes)
    }

    /// The positions that have yet to be solved, in the book's order.
    fn missing(self, scores: &Scores) -> Vec<Board<Standard>> {
        let mut missing = Vec::new();
        Book::write(|board| {
            if !self.is_early(board) && !scores.contains_key(&board.folded()) {
                missing.push(*board);
            }
            (0, self.goes_on(board, scores))
        });
        missing
    }

    fn solve(self, boards: &[Board<Standard>], done: impl FnMut(Vec<Solved>)) {
        let batches = Mutex::new(boards.chunks(BATCH));
        let next = || batches.lock().ok()?.next();
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            for sender in vec![sender; self.threads.max(1)] {
                scope.spawn(move || {
                    std::iter::from_fn(next).try_for_each(|batch| sender.send(solve_batch(batch)))
                });
            }
            receiver.into_iter().for_each(done);
        });
    }

    fn score(
        self,
        board: &Board<Standard>,
        scores: &Scores,
        early: &mut HashMap<(u64, u64), Score>,
    ) -> Score {
        if !self.is_early(board) {
            return scores[&board.folded()].0;
        } else if let Some(&score) = early.get(&board.folded()) {
            return score;
        }
        let moves = board.safe_moves().each();
        let best = moves.map(|cell| -self.score(&board.after(cell), scores, early)).max();
        *early.entry(board.folded()).or_insert(best.unwrap_or(-board.win_in(2)))
    }
}

fn solve_batch(boards: &[Board<Standard>]) -> Vec<Solved> {
    let (limits, progress) = (Limits::default(), Progress::default());
    let (watch, mut table) = (Watch::start(&limits, &progress), Table::new(TABLE_BYTES));
    let mut prover = Prover::new(Standard, &mut table, &watch, 1, None);
    let solve = |board: &Board<Standard>| {
        let nodes = prover.nodes;
        let score = prover.score(board).expect("the search has no limits");
        (board.folded(), (score, prover.nodes - nodes))
    };
    boards.iter().map(solve).collect()
}
