//! The order in which moves are tried: the evaluation's ranking, nudged by recent cut-offs.

use inarow_protocol::Rules;

use super::transpositions::MAX_COST;
use super::{PLY, Search};
use crate::board::{Shape, Spot, Spots};
use crate::eval::{LOGIT_SCALE, Ranked, Unrest};

const HISTORY_BITS: u32 = 10;
const FULL_HISTORY: i32 = 1 << HISTORY_BITS;

/// What narrows the choice of a side that has one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pressure {
    None,
    /// The opponent is about to fork.
    Three,
    /// The opponent is about to win, and can be stopped in two ways.
    Four,
}

/// How often each cell has lately been the best move.
pub(super) struct History {
    by_side: [[i16; Spot::COUNT]; 2],
    /// The last move that cut off at each ply.
    killers: Vec<Option<Spot>>,
    /// The last move that cut off in answer to each of the other side's.
    answers: [[Option<Spot>; Spot::COUNT]; 2],
    /// The best move of the position that was last searched at each ply.
    pub(super) replies: Vec<Option<Spot>>,
}

impl History {
    pub(super) fn new(rules: Rules) -> Self {
        Self {
            by_side: [[0; Spot::COUNT]; 2],
            killers: vec![None; rules.area() + 1],
            replies: vec![None; rules.area() + 1],
            answers: [[None; Spot::COUNT]; 2],
        }
    }

    pub(super) fn clear(&mut self) {
        self.by_side = [[0; Spot::COUNT]; 2];
        self.killers.fill(None);
        self.answers = [[None; Spot::COUNT]; 2];
    }
}

/// A position's untried moves, which lie at the end of the search's list from `start`.
#[derive(Clone, Copy)]
pub(super) struct Ranking {
    pub(super) start: usize,
    pub(super) top_logit: i32,
    /// The depth that the best move costs: little where the choice is obvious.
    pub(super) cost: i32,
    /// Whether no other move could be better than these.
    pub(super) is_complete: bool,
}

/// 256·e^(−gap), for gaps in steps of an eighth of a nat.
const LIKELIHOODS: [i32; 48] = {
    let (mut table, mut likelihood, mut step) = ([0; 48], 256.0, 0);
    while step < table.len() {
        table[step] = likelihood as i32;
        likelihood *= 0.882_496_9;
        step += 1;
    }
    table
};

/// A base-2 logarithm in sixteenths, straight between the powers of two.
#[inline]
pub(super) fn log2_sixteenths(number: i32) -> i32 {
    let whole = number.ilog2();
    16 * whole as i32 + (((number << 4) >> whole) - 16)
}

impl Search<'_> {
    /// Lists and ranks the moves of a position in which nothing is forced at once.
    pub(super) fn rank_moves(&mut self, pressure: Pressure, depth: i32, unrest: Unrest) -> Ranking {
        let threatened = pressure != Pressure::None;
        let spots = match pressure {
            Pressure::Four => self.board.blocks(),
            Pressure::Three => self.board.defences(),
            Pressure::None if self.exhaustive => self.board.legal_spots(),
            Pressure::None if depth <= self.tuning.sharp_depth => {
                self.board.candidates_from(Shape::TWO_OPEN_TWOS)
            }
            Pressure::None if depth <= self.tuning.near_depth => {
                self.board.candidates_from(Shape::TWO_TWOS)
            }
            Pressure::None => self.board.candidates(),
        };
        let start = self.moves.len();
        self.evaluator.rank(self.board, spots, self.moves);
        if !threatened && !self.exhaustive && self.board.ply() > 0 {
            // Most of them would be pruned in the end, and are not worth nudging and sorting.
            let top_logit = self.moves[start..].iter().max().map_or(0, |ranked| ranked.logit());
            self.drop_below(
                start,
                top_logit - self.widest_gap(depth + self.tuning.slack) - self.tuning.nudge_margin,
            );
        }
        let top_logit = self.nudge(start);
        let (tuning, moves) = (&self.tuning, &self.moves[start..]);
        let likelihood = |ranked: &Ranked| {
            let step = (top_logit - ranked.logit()) as usize / (LOGIT_SCALE as usize / 8);
            LIKELIHOODS[step.min(LIKELIHOODS.len() - 1)]
        };
        let total = moves.iter().map(likelihood).sum::<i32>().max(LIKELIHOODS[0]);
        // There are 23 sixteenths of a doubling in a nat.
        let doubt =
            (log2_sixteenths(total) - log2_sixteenths(LIKELIHOODS[0])) * tuning.doubt_cost / 23;
        let base = if threatened { tuning.threatened_cost } else { tuning.calm_cost };
        let is_complete = threatened || self.exhaustive || moves.len() == self.board.free_count();
        let cost = (base + doubt - unrest.excess() * tuning.unrest_relief).clamp(1, MAX_COST);
        if self.board.ply() == 0 {
            self.shuffle_equals(start);
        }
        Ranking { start, top_logit, cost, is_complete }
    }

    /// Adds what the search has learned to the logits from `start` on, and returns the greatest.
    #[inline]
    fn nudge(&mut self, start: usize) -> i32 {
        let Self { board, history, tuning, moves, .. } = self;
        let (ply, turn) = (board.ply(), board.turn() as usize);
        let answer = board.last_move().and_then(|last| history.answers[turn][last.index()]);
        let [killer, answer] =
            [history.killers[ply], answer].map(|spot| spot.map_or(Spot::COUNT, Spot::index));
        // A cell's state is numbered after the last move that it was in line with.
        let [by_last, by_own] =
            [0, 1].map(|ago| if ply > ago { board.changes(ply - ago).start } else { usize::MAX });
        let mut top_logit = i32::MIN;
        for ranked in &mut moves[start..] {
            let (spot, at) = (ranked.spot(), ranked.spot().index());
            let lately = i32::from(history.by_side[turn][at]) * tuning.history_logit
                + i32::from(history.by_side[1 - turn][at]) * tuning.other_history_logit;
            let logit = ranked.logit()
                + (lately >> HISTORY_BITS)
                + i32::from((by_own..by_last).contains(&board.latest(spot)))
                    * tuning.follow_up_logit
                + i32::from(at == answer) * tuning.counter_logit
                + i32::from(at == killer) * tuning.killer_logit;
            (*ranked, top_logit) = (Ranked::new(spot, logit), top_logit.max(logit));
        }
        top_logit
    }

    /// Only a better score replaces the best move, so of equal moves the first tried is played.
    /// Trying them in the seed's order picks one at random without trusting a bound.
    fn shuffle_equals(&mut self, start: usize) {
        let mut rng = fastrand::Rng::with_seed(self.seed);
        for ranked in &mut self.moves[start..] {
            let logit = if self.exhaustive {
                rng.i32(0..1 << 20)
            } else {
                ranked.logit() - rng.i32(0..LOGIT_SCALE / 8)
            };
            *ranked = Ranked::new(ranked.spot(), logit);
        }
    }

    /// Takes the likeliest untried move, with the logit by which it trails the first.
    #[inline]
    pub(super) fn next_move(&mut self, ranking: Ranking) -> Option<(Spot, i32)> {
        let untried = &self.moves[ranking.start..];
        let (index, &ranked) = untried.iter().enumerate().max_by_key(|(_, ranked)| **ranked)?;
        self.moves.swap_remove(ranking.start + index);
        Some((ranked.spot(), ranking.top_logit - ranked.logit()))
    }

    /// The cell that refuted the last move tried may be the one to take.
    #[inline]
    pub(super) fn promote_reply(&mut self, ranking: Ranking) {
        let Some(spot) = self.history.replies[self.board.ply() + 1].take() else { return };
        if let Some(ranked) =
            self.moves[ranking.start..].iter_mut().find(|ranked| ranked.spot() == spot)
        {
            let logit = ranked.logit() + self.tuning.reply_logit;
            *ranked = Ranked::new(spot, logit.min(ranking.top_logit));
        }
    }

    /// The most by which a move may trail the first, and not be pruned with this depth to spare.
    #[inline]
    pub(super) fn widest_gap(&self, depth: i32) -> i32 {
        (depth + PLY) * LOGIT_SCALE / self.tuning.gap_reduction.max(1)
    }

    /// Drops the moves from `start` on whose logits are below `least`.
    #[inline]
    pub(super) fn drop_below(&mut self, start: usize, least: i32) {
        let (moves, mut kept) = (&mut self.moves[start..], 0);
        let least = Ranked::new(Spot::default(), least);
        for index in 0..moves.len() {
            let ranked = moves[index];
            moves[kept] = ranked;
            kept += usize::from(ranked >= least);
        }
        self.moves.truncate(start + kept);
    }

    /// Credits or blames a move of the side to move.
    #[inline]
    pub(super) fn remember(&mut self, spot: Spot, depth: i32, cut_off: bool) {
        let size = (depth.max(0) * 32 / PLY + 16).min(FULL_HISTORY / 2);
        let entry = &mut self.history.by_side[self.board.turn() as usize][spot.index()];
        let target = if cut_off { FULL_HISTORY } else { -FULL_HISTORY };
        *entry += ((target - i32::from(*entry)) * size / FULL_HISTORY) as i16;
        if cut_off {
            self.history.killers[self.board.ply()] = Some(spot);
            if let Some(last) = self.board.last_move() {
                self.history.answers[self.board.turn() as usize][last.index()] = Some(spot);
            }
        }
    }

    /// The moves of `spots`, likeliest first.
    pub(crate) fn ranked(&mut self, spots: Spots) -> Vec<Ranked> {
        let mut moves = Vec::new();
        self.evaluator.rank(self.board, spots, &mut moves);
        moves.sort_unstable_by(|a, b| b.cmp(a));
        moves
    }
}
