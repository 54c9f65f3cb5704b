//! Exact scores, from the workers' answers of yes and no.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::bits::Bits;
use super::board::{Board, Score};
use super::book::Book;
use super::frame::Frame;
use super::table::Table;
use super::worker::{Team, Worker};
use crate::watch::Watch;

/// A shorter search is not worth starting threads for.
const NODES_ALONE: u64 = 20_000;
const CLAIMS: usize = 1 << 12;
/// With more free cells than this, a game is first searched for a quick end.
const MANY_CELLS: i32 = 30;
const QUICK_NODES: u64 = 2000;
/// With more than this, a search to the end is hopeless, so only the quick end is looked for.
const TOO_MANY_CELLS: i32 = 72;

/// The limits have ended a search.
#[derive(Debug)]
pub(super) struct Halt;

pub(super) struct Prover<'a, F: Frame> {
    table: &'a mut Table,
    watch: &'a Watch<'a>,
    book: Option<&'a Book>,
    workers: Vec<Worker<F>>,
    pub(super) nodes: u64,
    most_nodes: u64,
}

impl<'a, F: Frame> Prover<'a, F> {
    pub(super) fn new(
        frame: F,
        table: &'a mut Table,
        watch: &'a Watch<'a>,
        threads: usize,
        book: Option<&'a Book>,
    ) -> Self {
        Self {
            table,
            watch,
            book,
            workers: (0..threads.max(1)).map(|_| Worker::new(frame)).collect(),
            nodes: 0,
            most_nodes: watch.most_nodes,
        }
    }

    /// The exact score, where that takes no search.
    fn known(&self, board: &Board<F>) -> Option<Score> {
        let at_once = board.wins().any().then(|| board.win_in(1));
        at_once.or_else(|| self.book?.score(board))
    }

    /// A lower bound of `wanted` or more, or an upper bound below it, unless that takes more nodes.
    pub(super) fn test(
        &mut self,
        board: &Board<F>,
        wanted: Score,
        nodes: u64,
    ) -> Result<Option<Score>, Halt> {
        let (start, mut bound) = (self.nodes, self.known(board));
        while bound.is_none() && self.nodes - start < nodes {
            let allowed = self.most_nodes.saturating_sub(self.nodes);
            if allowed == 0 || self.watch.is_up() {
                return Err(Halt);
            }
            let share = allowed.min(nodes - (self.nodes - start)).min(self.table.make_room());
            bound = match self.workers.len() {
                2.. if self.nodes - start < NODES_ALONE => {
                    self.run(board, wanted, share.min(NODES_ALONE), 1)
                }
                threads => self.run(board, wanted, share.div_ceil(threads as u64), threads),
            };
        }
        Ok(bound)
    }

    /// The first thread to finish has the answer. One that cannot start is done without.
    fn run(
        &mut self,
        board: &Board<F>,
        wanted: Score,
        nodes: u64,
        threads: usize,
    ) -> Option<Score> {
        let claims = (0..if threads > 1 { CLAIMS } else { 0 }).map(|_| AtomicU64::new(0)).collect();
        let team = Team { table: self.table, watch: self.watch, claims, is_done: false.into() };
        let work = |worker: &mut Worker<F>| {
            let bound = worker.test(&team, *board, wanted, nodes);
            team.is_done.store(true, Relaxed);
            (bound, worker.nodes)
        };
        let (main, helpers) = self.workers[..threads].split_first_mut()?;
        let (bound, nodes) = thread::scope(|scope| {
            let start = |helper| thread::Builder::new().spawn_scoped(scope, || work(helper));
            let helpers: Vec<_> = helpers.iter_mut().flat_map(start).collect();
            let own = work(main);
            helpers
                .into_iter()
                .flat_map(|it| it.join())
                .fold(own, |all, one| (all.0.or(one.0), all.1 + one.1))
        });
        self.nodes += nodes;
        self.table.use_count += nodes;
        bound
    }

    /// Bounds on the score that are as close as `is_enough` asks.
    fn narrow(
        &mut self,
        board: &Board<F>,
        is_enough: fn(Score, Score) -> bool,
    ) -> Result<(Score, Score), Halt> {
        if let Some(score) = self.known(board) {
            return Ok((score, score));
        }
        let (mut lower, mut upper, start) = (-board.win_in(2), board.win_in(3), self.nodes);
        let quick_nodes = match board.free_count {
            ..=MANY_CELLS => 0,
            cells if cells <= TOO_MANY_CELLS => QUICK_NODES,
            _ => u64::MAX,
        };
        while lower < upper && !is_enough(lower, upper) {
            // Inwards from the quickest ends while that is cheap, and then outwards from the draw.
            let (wanted, nodes) = match quick_nodes.saturating_sub(self.nodes - start) {
                0 => (i32::from(board.free_count % 2 == 0).clamp(lower + 1, upper), u64::MAX),
                left if upper >= -lower => (upper, left),
                left => (lower + 1, left),
            };
            match self.test(board, wanted, nodes)? {
                Some(bound) if bound >= wanted => lower = bound,
                Some(bound) => upper = bound,
                None => {}
            }
        }
        Ok((lower, upper))
    }

    pub(super) fn score(&mut self, board: &Board<F>) -> Result<Score, Halt> {
        Ok(self.narrow(board, |_, _| false)?.0)
    }

    /// A score with the right sign, which is no further from the draw than the exact one.
    pub(super) fn outcome(&mut self, board: &Board<F>) -> Result<Score, Halt> {
        let (lower, upper) = self.narrow(board, |lower, upper| lower > 0 || upper < 0)?;
        Ok(if lower > 0 { lower } else { upper })
    }

    pub(super) fn score_of_move(&mut self, board: &Board<F>, cell: F::Bits) -> Result<Score, Halt> {
        if (board.wins() & cell).any() {
            Ok(board.win_in(1))
        } else {
            Ok(-self.score(&board.after(cell))?)
        }
    }

    /// Whether a move scores `wanted` or more, unless that takes more nodes.
    pub(super) fn reaches(
        &mut self,
        board: &Board<F>,
        cell: F::Bits,
        wanted: Score,
        nodes: u64,
    ) -> Result<Option<bool>, Halt> {
        if (board.wins() & cell).any() {
            return Ok(Some(true));
        }
        Ok(self.test(&board.after(cell), 1 - wanted, nodes)?.map(|bound| -bound >= wanted))
    }

    /// One of these moves that scores `wanted`, which one must. They take turns, so that the one whose
    /// proof is in the table is found before much is spent on the others.
    pub(super) fn reaching(
        &mut self,
        board: &Board<F>,
        mut moves: Vec<F::Bits>,
        wanted: Score,
    ) -> Result<F::Bits, Halt> {
        let mut nodes = 64_u64;
        while moves.len() > 1 {
            for cell in std::mem::take(&mut moves) {
                match self.reaches(board, cell, wanted, nodes)? {
                    Some(true) => return Ok(cell),
                    Some(false) => {}
                    None => moves.push(cell),
                }
            }
            nodes = nodes.saturating_mul(2);
        }
        moves.pop().ok_or(Halt)
    }

    /// Best play from a move with this score on: to the end of the game, or as far as the limits and
    /// about so many `nodes` allow.
    pub(super) fn line(
        &mut self,
        mut board: Board<F>,
        mut cell: F::Bits,
        mut score: Score,
        nodes: u64,
    ) -> Vec<inarow_protocol::Cell> {
        let mut line = vec![board.frame.cell(cell)];
        let own_limit = self.nodes.saturating_add(nodes).min(self.most_nodes);
        let most_nodes = std::mem::replace(&mut self.most_nodes, own_limit);
        while !(board.wins() & cell).any() {
            (board, score) = (board.after(cell), -score);
            let Ok(next) = self.reaching(&board, board.in_order(board.moves()), score) else {
                break;
            };
            cell = next;
            line.push(board.frame.cell(cell));
        }
        self.most_nodes = most_nodes;
        line
    }
}
