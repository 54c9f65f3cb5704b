//! What the solver is asked about a board with gravity.

use std::cmp::Reverse;

use inarow_protocol::{Outcome, Position, Rules};

use super::bits::Bits;
use super::board::{Board, Score};
use super::book::Book;
use super::frame::{Frame, with_frame};
use super::prover::{Halt, Prover};
use super::table::Table;
use crate::value::{BestMoves, Solution};
use crate::watch::Watch;
use crate::{Analysis, Value};

/// It keeps what it has proven for as long as the rules stay the same.
pub(crate) struct Exact {
    table: Table,
    rules: Option<Rules>,
    threads: usize,
}

impl Exact {
    pub(crate) fn new(memory: usize, threads: usize) -> Self {
        Self { table: Table::new(memory), rules: None, threads }
    }

    pub(crate) fn clear(&mut self) {
        self.table.clear();
    }

    pub(super) fn prover<'a, F: Frame>(
        &'a mut self,
        frame: F,
        rules: Rules,
        watch: &'a Watch<'a>,
        has_book: bool,
    ) -> Prover<'a, F> {
        if self.rules.replace(rules) != Some(rules) {
            self.clear();
        }
        // Only one thread can stop at an exact count.
        let threads = if watch.most_nodes < u64::MAX { 1 } else { self.threads };
        Prover::new(
            frame,
            &mut self.table,
            watch,
            threads,
            has_book.then(|| Book::of(rules)).flatten(),
        )
    }

    /// It is a proof by search, so it takes nothing from the book.
    pub(crate) fn solve(&mut self, position: &Position, watch: &Watch) -> Option<Solution> {
        with_frame!(position.rules(), frame => {
            let board = Board::of(frame, position)?;
            self.prover(frame, position.rules(), watch, false).solution(&board, position).ok()
        })
    }

    /// It is a proof by search, so it takes nothing from the book.
    pub(crate) fn value(&mut self, position: &Position, watch: &Watch) -> Option<Value> {
        with_frame!(position.rules(), frame => {
            let board = Board::of(frame, position)?;
            Some(board.value(self.prover(frame, position.rules(), watch, false).score(&board).ok()?))
        })
    }

    pub(crate) fn best_moves(&mut self, position: &Position, watch: &Watch) -> Option<BestMoves> {
        with_frame!(position.rules(), frame => {
            self.prover(frame, position.rules(), watch, true).best_moves(&Board::of(frame, position)?).ok()
        })
    }

    pub(crate) fn analyze(&mut self, position: &Position, watch: &Watch) -> Option<Analysis> {
        with_frame!(position.rules(), frame => {
            self.prover(frame, position.rules(), watch, true).analysis(&Board::of(frame, position)?).ok()
        })
    }
}

impl<F: Frame> Prover<'_, F> {
    fn solution(&mut self, board: &Board<F>, position: &Position) -> Result<Solution, Halt> {
        let score = self.outcome(board)?;
        let best = match (score, board.in_order(board.safe_moves()).first()) {
            (..0, Some(&safe)) => safe,
            _ => self.reaching(board, board.in_order(board.moves()), score)?,
        };
        let winner =
            (score != 0).then(|| if score > 0 { position.turn() } else { !position.turn() });
        let outcome = winner.map_or(Outcome::Draw, Outcome::win_for);
        Ok(Solution { outcome, best: board.frame.cell(best), nodes: self.nodes })
    }

    fn best_moves(&mut self, board: &Board<F>) -> Result<BestMoves, Halt> {
        let (score, mut cells) = (self.score(board)?, Vec::new());
        for cell in board.moves().each() {
            if self.reaches(board, cell, score, u64::MAX)? == Some(true) {
                cells.push(board.frame.cell(cell));
            }
        }
        cells.sort();
        Ok(BestMoves { value: board.value(score), cells, nodes: self.nodes })
    }

    /// Every move with its score, the best first.
    pub(super) fn ranking(&mut self, board: &Board<F>) -> Result<Vec<(F::Bits, Score)>, Halt> {
        let moves = board.in_order(board.moves()).into_iter();
        let mut ranking = moves
            .map(|cell| Ok((cell, self.score_of_move(board, cell)?)))
            .collect::<Result<Vec<_>, _>>()?;
        ranking.sort_by_key(|&(_, score)| Reverse(score));
        Ok(ranking)
    }

    fn analysis(&mut self, board: &Board<F>) -> Result<Analysis, Halt> {
        let ranking = self.ranking(board)?;
        let cells = ranking
            .iter()
            .map(|&(cell, score)| (board.frame.cell(cell), board.value(score)))
            .collect();
        let line = self.line(*board, ranking[0].0, ranking[0].1, u64::MAX);
        Ok(Analysis { cells, line, depth: board.free_count as u16, nodes: self.nodes })
    }
}
