//! One thread's alpha-beta search, which only ever asks whether a position reaches one score.
//!
//! Every move of a position is first followed through its forced replies and held to the bounds that
//! need no search. The table is then asked about all of them together, so their cache misses overlap.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::bits::Bits;
use super::board::{Board, Score, UNBOUNDED, any};
use super::frame::Frame;
use super::order::Order;
use super::table::{Key, Table};
use super::zugzwang;
use crate::watch::Watch;

/// Nodes between two looks at the time.
const STRIDE: u64 = 512;
/// With fewer free cells a search is over too soon for threads to share it out.
const SHARED_CELLS: i32 = 22;

/// What the threads of one search have in common.
pub(super) struct Team<'a> {
    pub(super) table: &'a Table,
    pub(super) watch: &'a Watch<'a>,
    /// The positions that some thread is searching, by their keys. Empty if there is one thread.
    pub(super) claims: Vec<AtomicU64>,
    pub(super) is_done: AtomicBool,
}

/// A position that has to be searched: the side to move has a choice, and no win at once.
#[derive(Clone, Copy)]
struct Node<F: Frame> {
    board: Board<F>,
    key: Key,
    /// The move that led towards it.
    cell: F::Bits,
    /// Whether forced moves have handed the turn back to the side that made that one.
    keeps_turn: bool,
    promise: i32,
}

impl<F: Frame> Node<F> {
    /// The bounds on its score for the side that made the move.
    #[inline(always)]
    fn bounds(&self, table: &Table) -> (Score, Score) {
        let (lower, upper) = table.bounds(self.board.frame, self.key);
        if self.keeps_turn { (lower, upper) } else { (-upper, -lower) }
    }
}

pub(super) struct Worker<F: Frame> {
    order: Order,
    /// The moves of each position on the path, one after another.
    stack: Vec<Node<F>>,
    pub(super) nodes: u64,
    reported: u64,
    next_look: u64,
    end: u64,
}

/// Follows forced moves. If that shows whether the side to move reaches `wanted`, it gives the bound
/// that says so, and otherwise the position to search.
#[inline(always)]
fn settle<F: Frame>(
    mut board: Board<F>,
    mut wanted: Score,
    cell: F::Bits,
) -> Result<Node<F>, Score> {
    let mut sign = 1;
    loop {
        let (safe, soonest_win, soonest_loss) =
            (board.safe_moves(), board.win_in(3), -board.win_in(4));
        if !safe.any() {
            return Err(-sign * board.win_in(2));
        } else if soonest_win < wanted {
            return Err(sign * soonest_win);
        } else if soonest_loss >= wanted {
            return Err(sign * soonest_loss);
        } else if safe.without_first().any() {
            break;
        }
        (board, wanted, sign) = (board.after(safe), 1 - wanted, -sign);
    }
    let most = zugzwang::upper_bound(&board, wanted);
    if most < wanted {
        return Err(sign * most);
    }
    let frame = board.frame;
    let open = [frame.lines(frame.cells() & !board.other), frame.lines(frame.cells() & !board.own)];
    // The side that would have to win has no line left.
    if !any(if wanted > 0 { open[0] } else { open[1] }) {
        return Err(0);
    }
    Ok(Node { board, key: Key::of(&board, open), cell, keeps_turn: sign < 0, promise: 0 })
}

impl<F: Frame> Worker<F> {
    pub(super) fn new(frame: F) -> Self {
        Self {
            order: Order::new(frame),
            stack: Vec::new(),
            nodes: 0,
            reported: 0,
            next_look: 0,
            end: 0,
        }
    }

    /// A lower bound of `wanted` or more, or an upper bound below it, unless the nodes or the time run
    /// out or another thread is quicker. The side to move must have no win at once.
    pub(super) fn test(
        &mut self,
        team: &Team,
        board: Board<F>,
        wanted: Score,
        nodes: u64,
    ) -> Option<Score> {
        (self.nodes, self.reported, self.next_look, self.end) = (0, 0, 0, nodes);
        self.stack.clear();
        let bound = match settle(board, wanted, F::Bits::NONE) {
            Ok(node) => self.descend(team, &node, 1 - wanted).map(|bound| -bound),
            Err(bound) => Some(bound),
        };
        team.watch.progress.add_nodes(self.nodes - self.reported);
        bound
    }

    #[cold]
    fn may_go_on(&mut self, team: &Team) -> bool {
        team.watch.progress.add_nodes(self.nodes - self.reported);
        (self.reported, self.next_look) = (self.nodes, self.end.min(self.nodes + STRIDE));
        self.nodes < self.end && !team.is_done.load(Relaxed) && !team.watch.is_up()
    }

    /// A bound for the side whose move led to the node.
    #[inline(always)]
    fn descend(&mut self, team: &Team, node: &Node<F>, wanted: Score) -> Option<Score> {
        match node.bounds(team.table) {
            (lower, _) if lower >= wanted => Some(lower),
            (_, upper) if upper < wanted => Some(upper),
            _ if node.keeps_turn => self.search(team, node, wanted),
            _ => self.search(team, node, 1 - wanted).map(|bound| -bound),
        }
    }

    fn search(&mut self, team: &Team, node: &Node<F>, wanted: Score) -> Option<Score> {
        if self.nodes >= self.next_look && !self.may_go_on(team) {
            return None;
        }
        let (nodes, first) = (self.nodes, self.stack.len());
        self.nodes += 1;
        let mut best = self.list_moves(team.table, node, wanted);
        if best < wanted {
            best = best.max(self.try_moves(team, &node.board, first, wanted)?);
        }
        self.stack.truncate(first);
        let bounds = if best >= wanted { (best, UNBOUNDED) } else { (-UNBOUNDED, best) };
        team.table.store(node.board.frame, node.key, bounds, self.nodes - nodes);
        Some(best)
    }

    /// Puts the moves that need a search on the stack, and gives the best bound of the others.
    #[inline(always)]
    fn list_moves(&mut self, table: &Table, node: &Node<F>, wanted: Score) -> Score {
        let (board, first, mut best) = (&node.board, self.stack.len(), -UNBOUNDED);
        for cell in board.safe_moves().each() {
            let after = board.after(cell);
            match settle(after, 1 - wanted, cell) {
                Err(bound) if -bound >= wanted => return -bound,
                Err(bound) => best = best.max(-bound),
                Ok(child) => {
                    table.prefetch(child.key);
                    let promise =
                        self.order.promise(board, cell, &after, node.cell, child.keeps_turn);
                    self.stack.push(Node { promise, ..child });
                }
            }
        }
        for child in &mut self.stack[first..] {
            match child.bounds(table) {
                (lower, _) if lower >= wanted => return lower,
                (_, upper) if upper < wanted => (best, child.promise) = (best.max(upper), i32::MIN),
                _ => {}
            }
        }
        best
    }

    /// Searches the moves on the stack from `first` on, the most promising first.
    #[inline(always)]
    fn try_moves(
        &mut self,
        team: &Team,
        board: &Board<F>,
        first: usize,
        wanted: Score,
    ) -> Option<Score> {
        const PUT_OFF: i32 = i32::MIN + 1;
        let (mut best, mut tried) = (-UNBOUNDED, F::Bits::NONE);
        let is_shared = !team.claims.is_empty() && board.free_count >= SHARED_CELLS;
        while let Some(next) = self.stack[first..].iter_mut().max_by_key(|child| child.promise)
            && next.promise > i32::MIN
        {
            let (child, check) = (*next, next.key.check);
            let claim = is_shared.then(|| &team.claims[check as usize % team.claims.len()]);
            // The first move usually decides, so all threads help with it. Later ones are shared out.
            let is_taken = claim.is_some_and(|claim| claim.swap(check, Relaxed) == check);
            if is_taken && tried.any() && child.promise > PUT_OFF {
                next.promise = PUT_OFF;
                continue;
            }
            next.promise = i32::MIN;
            let bound = self.descend(team, &child, wanted)?;
            claim.inspect(|claim| claim.store(0, Relaxed));
            if bound >= wanted {
                tried.each().for_each(|cell| self.order.learn(board, cell, false));
                if tried.any() {
                    self.order.learn(board, child.cell, true);
                }
                return Some(bound);
            }
            (best, tried) = (best.max(bound), tried | child.cell);
        }
        Some(best)
    }
}
