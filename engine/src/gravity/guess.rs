//! A search to a depth, for what the solver cannot finish and for the levels below it.

use std::cmp::Reverse;

use super::bits::Bits;
use super::board::{Board, Score};
use super::frame::Frame;
use super::order::Order;
use super::zugzwang;
use crate::Value;
use crate::search::Budget;

/// Points up to this are an estimate. A proven win is this plus its score.
const WON: i32 = 10_000;
const BEYOND: i32 = 2 * WON;
const NODES_A_LOOK: u64 = 256;

const AN_OPEN_LINE: i32 = 6;
const A_LINE_WITH_A_PAIR: i32 = 9;
const A_THREAT: i32 = 40;
/// For a threat on a row that its side gets if the columns fill up in turn, and that no such threat
/// of the other side's lies below.
const A_THREAT_IN_TIME: i32 = 130;
const STACKED_THREATS: i32 = 250;

/// What the position looks worth to the side to move.
fn evaluate<F: Frame>(board: &Board<F>) -> i32 {
    let frame = board.frame;
    let own_rows = if board.free_count % 2 == 0 { !frame.top_rows() } else { frame.top_rows() };
    let (own_timed, other_timed) = (board.own_threats & own_rows, board.other_threats & !own_rows);
    let worth = |stones: F::Bits, blockers: F::Bits, threats: F::Bits, timed: F::Bits| {
        let lines = frame.lines(frame.cells() & !blockers).into_iter().zip(frame.steps());
        // An upright line is easily blocked, so it counts for nothing until it is a threat.
        let lines = lines.skip(1).map(|(open, step)| {
            let cells = (0..frame.run()).map(|at| stones.down(at * step));
            let none = (F::Bits::NONE, F::Bits::NONE);
            let (_, pairs) = cells.fold(none, |(one, two), cell| (one | cell, two | one & cell));
            AN_OPEN_LINE * open.len() as i32 + A_LINE_WITH_A_PAIR * (open & pairs).len() as i32
        });
        lines.sum::<i32>()
            + A_THREAT * threats.len() as i32
            + A_THREAT_IN_TIME * timed.len().min(2) as i32
            + STACKED_THREATS * i32::from((threats & threats.up(1)).any())
    };
    worth(board.own, board.other, board.own_threats, own_timed & !frame.above(other_timed))
        - worth(board.other, board.own, board.other_threats, other_timed & !frame.above(own_timed))
}

fn proven(score: Score) -> i32 {
    score + WON * score.signum()
}

pub(super) fn value_of<F: Frame>(board: &Board<F>, points: i32) -> Value {
    if points.abs() > WON {
        board.value(points - WON * points.signum())
    } else {
        Value::Estimate(points)
    }
}

pub(super) struct Guesser<'a> {
    budget: &'a Budget,
    order: Order,
    /// The move that last refuted a position, by a hash of it. A clash only costs time.
    refutations: Vec<u16>,
    pub(super) nodes: u64,
    /// The last that was finished.
    pub(super) depth: u16,
}

impl<'a> Guesser<'a> {
    pub(super) fn new(frame: impl Frame, budget: &'a Budget, nodes: u64) -> Self {
        let refutations = vec![u16::MAX; budget.expected_nodes().clamp(64, 1 << 18) as usize];
        Self { budget, order: Order::new(frame), refutations, nodes, depth: 0 }
    }

    /// These moves with their points, the best first. Only the first `count` have more than a bound.
    /// Of equal moves the earlier stays ahead.
    pub(super) fn rank<F: Frame>(
        &mut self,
        board: &Board<F>,
        moves: &[F::Bits],
        count: usize,
        most_plies: i32,
    ) -> Vec<(F::Bits, i32)> {
        let mut ranking: Vec<_> = moves.iter().map(|&cell| (cell, 0)).collect();
        for depth in 1..=board.free_count.min(most_plies) {
            let mut deeper: Vec<(F::Bits, i32)> = Vec::new();
            for &(cell, _) in &ranking {
                let least = deeper.get(count - 1).map_or(-BEYOND, |last| last.1);
                let points = if (board.wins() & cell).any() {
                    Some(-proven(board.win_in(1)))
                } else {
                    self.search(&board.after(cell), cell, depth - 1, -BEYOND, -least)
                };
                let Some(points) = points else { return ranking };
                deeper.insert(deeper.partition_point(|it| it.1 >= -points), (cell, -points));
            }
            (ranking, self.depth) = (deeper, depth as u16);
            let is_settled = ranking.iter().take(count).all(|it| it.1.abs() > WON);
            if is_settled || !self.budget.allows_another_depth(self.nodes) {
                break;
            }
        }
        ranking
    }

    /// None if the budget is spent. The first depth is always finished.
    fn search<F: Frame>(
        &mut self,
        board: &Board<F>,
        last: F::Bits,
        depth: i32,
        mut least: i32,
        most: i32,
    ) -> Option<i32> {
        self.nodes += 1;
        if self.depth > 0
            && self.nodes.is_multiple_of(NODES_A_LOOK)
            && self.budget.is_spent(self.nodes)
        {
            return None;
        }
        let safe = board.safe_moves();
        if board.wins().any() {
            return Some(proven(board.win_in(1)));
        } else if !safe.any() {
            return Some(-proven(board.win_in(2)));
        } else if !safe.without_first().any() {
            // A forced move costs no depth.
            return Some(-self.search(&board.after(safe), safe, depth, -most, -least)?);
        }
        let ceiling = proven(zugzwang::upper_bound(board, 0));
        if depth == 0 {
            return Some(evaluate(board).clamp(-WON, WON).min(ceiling));
        } else if ceiling <= least {
            return Some(ceiling);
        }
        let words = (0..F::Bits::WORDS).flat_map(|at| [board.own.word(at), board.other.word(at)]);
        let slot =
            words.fold(0, |hash, word| crate::mix(hash ^ word)) as usize % self.refutations.len();
        let mut moves: Vec<_> = safe.each().map(|cell| (cell, board.after(cell))).collect();
        moves.sort_by_cached_key(|(cell, after)| {
            let has_refuted = cell.first() == u32::from(self.refutations[slot]);
            Reverse((has_refuted, self.order.promise(board, *cell, after, last, false)))
        });
        let mut best = -BEYOND;
        for (cell, after) in moves {
            best = best.max(-self.search(&after, cell, depth - 1, -most, -least)?);
            if best > least {
                (least, self.refutations[slot]) = (best, cell.first() as u16);
            }
            if best >= most {
                break;
            }
        }
        Some(best.min(ceiling))
    }
}
