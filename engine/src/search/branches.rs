//! The search of a position's moves: principal variation search with reductions and pruning.
//!
//! Pruning may miss a win but never invents one: a proven loss is returned only when every move
//! has been tried or is known to lose.

use super::node::Window;
use super::order::{Pressure, Ranking, log2_sixteenths};
use super::transpositions::{Bound, Entry};
use super::{PLY, Score, Search};
use crate::board::{Shape, Spot};
use crate::eval::LOGIT_SCALE;

/// From this depth on, threads keep out of each other's moves.
const CLAIMED_DEPTH: i32 = 3 * PLY;
/// The moves of one position that may wait for other threads.
const MOST_PUT_OFF: usize = 4;

/// A position's search, part way through its moves.
struct Node {
    window: Window,
    depth: i32,
    pressure: Pressure,
    evaluation: i32,
    /// It starts at the quickest loss, which is what any move that ignores a threat scores.
    best: Score,
    tried: i32,
    /// The last move that raised alpha.
    raised: Option<Spot>,
}

impl Search<'_> {
    /// Searches the moves, likeliest first, and records what it finds in `entry`.
    pub(super) fn by_moves(
        &mut self,
        entry: &mut Entry,
        asked: Window,
        depth: i32,
        pressure: Pressure,
    ) -> Score {
        let (ply, evaluation) = (self.board.ply(), entry.evaluation.into());
        let best = -Score::win_at(ply + 4);
        let mut node =
            Node { window: asked, depth, pressure, evaluation, best, tried: 0, raised: None };
        // The table's move often cuts off before the others have to be ranked.
        let first = entry.best.filter(|_| entry.cost > 0 && !(ply == 0 && self.exhaustive));
        let mut is_complete = true;
        if !first.is_some_and(|spot| self.try_move(&mut node, spot, entry.cost, 0)) {
            let ranking = self.rank_moves(pressure, depth, entry.unrest);
            entry.cost = ranking.cost;
            is_complete = self.try_ranked(&mut node, ranking, first);
            self.moves.truncate(ranking.start);
        }
        let score = if is_complete { node.best } else { node.best.without_proof() };
        let bound = match score {
            _ if node.best >= asked.beta => Bound::Lower,
            _ if score > asked.alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        // A shallow answer to another question is not worth a much deeper one.
        if bound == Bound::Exact
            || depth + 3 * PLY > entry.depth
            || score.is_win()
            || score.is_loss()
        {
            (entry.score, entry.bound, entry.depth) = (score.to_table(ply), bound, depth.max(0));
        }
        entry.best = node.raised.or(entry.best);
        score
    }

    /// Searches the ranked moves but for `first`, and says whether none was pruned.
    #[inline]
    fn try_ranked(&mut self, node: &mut Node, ranking: Ranking, first: Option<Spot>) -> bool {
        let (mut is_complete, mut is_narrowed) = (ranking.is_complete, false);
        let (mut put_off, mut waiting) = ([(Spot::default(), 0); MOST_PUT_OFF], 0);
        loop {
            if node.tried > 0 && !self.exhaustive {
                self.promote_reply(ranking);
            }
            let Some((spot, gap)) = self.next_move(ranking) else { break };
            if Some(spot) == first {
                continue;
            }
            let reduction = self.reduction(node, spot, gap);
            if node.tried > 0 && node.depth - ranking.cost + self.slack(node) < reduction {
                is_complete = false;
                break;
            }
            if node.tried > 0
                && node.depth >= CLAIMED_DEPTH
                && waiting < MOST_PUT_OFF
                && self.table.is_claimed(self.board.key_after(spot))
            {
                (put_off[waiting], waiting) = ((spot, reduction), waiting + 1);
                continue;
            }
            if self.try_move(node, spot, ranking.cost, reduction) {
                return is_complete;
            }
            // One pass here makes each later pick a short one.
            if !is_narrowed && !self.exhaustive && !node.best.is_loss() {
                let gap = self.widest_gap(node.depth + self.slack(node)) + self.tuning.reply_logit;
                self.drop_below(ranking.start, ranking.top_logit - gap);
                is_narrowed = true;
            }
        }
        // By now the table mostly has their scores.
        let mut put_off = put_off[..waiting].iter();
        put_off.any(|&(spot, reduction)| self.try_move(node, spot, ranking.cost, reduction));
        is_complete
    }

    /// Searches one move, and says whether that ends the position's search.
    #[inline]
    fn try_move(&mut self, node: &mut Node, spot: Spot, cost: i32, reduction: i32) -> bool {
        let (window, depth, key) = (node.window, node.depth - cost, self.board.key_after(spot));
        self.table.prefetch(key);
        let claim = (node.depth >= CLAIMED_DEPTH).then(|| self.table.claim(key));
        self.play(spot);
        let mut score = Score::INFINITE;
        if node.tried > 0 && reduction > 0 {
            score = -self.negamax(window.scout().turned(), depth - reduction);
        }
        if node.tried > 0 && score > window.alpha && window.is_principal() {
            score = -self.negamax(window.scout().turned(), depth);
        }
        if score > window.alpha {
            score = -self.negamax(window.turned(), depth);
        }
        self.board.undo();
        drop(claim);
        if self.stopped {
            return true;
        }
        node.tried += 1;
        node.best = node.best.max(score);
        if score > window.alpha {
            node.raised = Some(spot);
            if self.board.ply() == 0 {
                self.root_best = Some((spot, score));
            }
        }
        // Any proven win will do; only an exhaustive search goes on to the quickest.
        let is_done = score >= window.beta || score.is_proven_win() && !self.exhaustive;
        node.window.alpha = window.alpha.max(score);
        self.remember(spot, node.depth, is_done);
        is_done
    }

    /// The depth taken from a move that is tried late and trails the first by `gap`.
    #[inline]
    fn reduction(&self, node: &Node, spot: Spot, gap: i32) -> i32 {
        if self.exhaustive || node.tried == 0 {
            return 0;
        }
        let (tuning, window) = (&self.tuning, node.window);
        let lateness =
            log2_sixteenths(node.tried + 1) * log2_sixteenths(node.depth.max(0) / PLY + 1);
        let deficit = (window.alpha.points() - node.evaluation).clamp(-256, 512);
        let is_threat = self.board.shape(self.board.turn(), spot) >= Shape::OPEN_THREE;
        let reduction = gap * tuning.gap_reduction / LOGIT_SCALE
            + lateness * tuning.late_reduction / (16 * 48)
            + deficit * tuning.deficit_reduction / 256
            + if window.expects_cut { tuning.cut_reduction } else { 0 }
            - if is_threat { tuning.threat_relief } else { 0 }
            - if window.is_principal() { tuning.principal_relief } else { 0 };
        reduction.max(0)
    }

    /// How far below zero a reduced depth may fall before the move is pruned.
    #[inline]
    fn slack(&self, node: &Node) -> i32 {
        let tuning = &self.tuning;
        tuning.slack
            + if node.pressure == Pressure::None { 0 } else { tuning.threatened_slack }
            + if node.best.is_loss() { tuning.losing_slack } else { 0 }
    }
}
