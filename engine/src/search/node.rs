//! The search of one position: principal variation search with reductions and pruning.
//!
//! Pruning may miss a win but never invents one: a proven loss is returned only when every move
//! has been tried or is known to lose.

use super::order::{Pressure, log2_sixteenths};
use super::transpositions::{Bound, Entry, MAX_DEPTH};
use super::{PLY, Score, Search};
use crate::board::{Situation, Spot};
use crate::eval::LOGIT_SCALE;

/// What is asked of a position's search.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: Score,
    pub(super) beta: Score,
    /// Whether the first move is expected to reach beta.
    pub(super) expects_cut: bool,
}

impl Window {
    pub(super) fn between(alpha: Score, beta: Score) -> Self {
        Self { alpha, beta, expects_cut: false }
    }

    fn is_principal(self) -> bool {
        self.beta > self.alpha + 1
    }

    /// The same question, as the opponent sees it.
    fn turned(self) -> Self {
        let expects_cut = !self.is_principal() && !self.expects_cut;
        Self { alpha: -self.beta, beta: -self.alpha, expects_cut }
    }

    /// Asks only whether a move is better than alpha.
    fn scout(self) -> Self {
        Self { alpha: self.alpha, beta: self.alpha + 1, expects_cut: false }
    }
}

impl Search<'_> {
    /// The score of a position that is not over. Outside the window it is only a bound.
    pub(super) fn negamax(&mut self, window: Window, depth: i32) -> Score {
        let ply = self.board.ply();
        match self.board.situation() {
            Situation::Win => Score::win_at(ply + 1),
            Situation::Full => Score::DRAW,
            Situation::Lost => -Score::win_at(ply + 2),
            Situation::Fork => Score::win_at(ply + 3),
            Situation::Block(spot) => self.score_of(spot, window, depth),
            Situation::Blocks => self.open_position(window, depth, Pressure::Four),
            Situation::Threatened => self.open_position(window, depth, Pressure::Three),
            Situation::Calm => self.open_position(window, depth, Pressure::None),
        }
    }

    /// The score of a move that does not win at once.
    #[inline]
    pub(super) fn score_of(&mut self, spot: Spot, window: Window, depth: i32) -> Score {
        self.table.prefetch(self.board.key_after(spot));
        self.play(spot);
        let score = -self.negamax(window.turned(), depth);
        self.board.undo();
        score
    }

    /// Settles a position from the table, the evaluation or a win by fours, or else by its moves.
    fn open_position(&mut self, window: Window, depth: i32, pressure: Pressure) -> Score {
        let (ply, key) = (self.board.ply(), self.board.key());
        let quickest_win = Score::win_at(ply + self.quickest_win);
        let quickest_loss = -Score::win_at(ply + 4);
        if quickest_win <= window.alpha {
            return quickest_win;
        } else if quickest_loss >= window.beta {
            return quickest_loss;
        }
        let depth = if self.exhaustive { MAX_DEPTH } else { depth };
        let stored = self.table.get(key);
        if let Some(score) = stored.and_then(|entry| self.settled(&entry, window, depth)) {
            return score;
        }
        let mut entry = stored.unwrap_or_else(|| self.new_entry());
        let guess = self.without_moves(&mut entry, window, depth, pressure);
        let score = guess.unwrap_or_else(|| self.by_moves(&mut entry, window, depth, pressure));
        if !self.stopped && stored != Some(entry) {
            self.table.put(key, entry);
        }
        score
    }

    fn new_entry(&mut self) -> Entry {
        let points = if self.exhaustive { 0 } else { self.evaluator.evaluate(self.board) };
        Entry {
            score: 0,
            bound: Bound::None,
            depth: 0,
            best: None,
            evaluation: Score::estimate(points).points() as i16,
            cost: 0,
            fours_searched: false,
        }
    }

    /// The stored score, if it answers the question.
    #[inline]
    fn settled(&self, entry: &Entry, window: Window, depth: i32) -> Option<Score> {
        let score = Score::from_table(entry.score, self.board.ply());
        let at_least = matches!(entry.bound, Bound::Lower | Bound::Exact);
        let at_most = matches!(entry.bound, Bound::Upper | Bound::Exact);
        let is_proven = at_least && score.is_proven_win() || at_most && score.is_proven_loss();
        let is_deep = entry.depth >= depth && (self.exhaustive || !window.is_principal());
        let is_outside = at_least && score >= window.beta || at_most && score <= window.alpha;
        let answers = is_deep && is_outside || is_proven && !self.exhaustive;
        (answers && self.board.ply() > 0).then_some(score)
    }

    /// A score for a position that is at the horizon, is far outside the window, or is won by fours.
    #[inline]
    fn without_moves(
        &mut self,
        entry: &mut Entry,
        window: Window,
        depth: i32,
        pressure: Pressure,
    ) -> Option<Score> {
        if self.exhaustive || self.board.ply() == 0 || pressure == Pressure::Four {
            return None;
        }
        let (tuning, threatened) = (&self.tuning, pressure == Pressure::Three);
        let evaluation = Score::estimate(entry.evaluation.into());
        let at_horizon = depth <= if threatened { -tuning.threat_horizon } else { 0 };
        let plies = |margin: i32| margin * depth.max(0) / PLY;
        let lead = tuning.lead_margin
            + plies(tuning.lead_margin_a_ply)
            + if threatened { tuning.threatened_lead_margin } else { 0 };
        let deficit = tuning.deficit_margin + plies(tuning.deficit_margin_a_ply);
        let may_guess = !window.is_principal() && !window.beta.is_loss() && !window.alpha.is_win();
        if at_horizon && evaluation >= window.beta {
            return Some(evaluation);
        } else if may_guess && evaluation - lead >= window.beta {
            // A lead that no search has tested is trusted only halfway.
            return Some(Score::estimate((evaluation.points() + window.beta.points()) / 2));
        }
        if !std::mem::replace(&mut entry.fours_searched, true)
            && let Some((spot, score)) = self.win_by_fours()
        {
            (entry.best, entry.bound) = (Some(spot), Bound::Lower);
            (entry.score, entry.depth) = (score.to_table(self.board.ply()), MAX_DEPTH - 1);
            return Some(score);
        }
        (at_horizon || may_guess && evaluation + deficit <= window.alpha).then_some(evaluation)
    }

    /// Searches the moves, likeliest first, and records what it finds in `entry`.
    fn by_moves(
        &mut self,
        entry: &mut Entry,
        asked: Window,
        depth: i32,
        pressure: Pressure,
    ) -> Score {
        let threatened = pressure != Pressure::None;
        let (ply, list_start) = (self.board.ply(), self.moves.len());
        let mut node =
            Node { window: asked, depth, best: -Score::win_at(ply + 4), tried: 0, raised: None };
        // The table's move often cuts off before the others have to be ranked.
        let first = entry.best.filter(|_| entry.cost > 0 && !(ply == 0 && self.exhaustive));
        let mut is_complete = true;
        if !first.is_some_and(|spot| self.try_move(&mut node, spot, entry.cost, 0)) {
            let ranking = self.rank_moves(pressure, depth);
            (entry.cost, is_complete) = (ranking.cost, ranking.is_complete);
            let mut is_narrowed = false;
            while let Some((spot, gap)) = self.next_move(ranking) {
                if Some(spot) == first {
                    continue;
                }
                let reduction = self.reduction(&node, gap, entry.evaluation.into());
                let spare = depth - ranking.cost + self.slack(&node, threatened) - reduction;
                if node.tried > 0 && spare < 0 {
                    is_complete = false;
                    break;
                }
                if self.try_move(&mut node, spot, ranking.cost, reduction) {
                    break;
                }
                // One pass here makes each later pick a short one.
                if !is_narrowed && !self.exhaustive && !node.best.is_loss() {
                    let reach = (depth + self.slack(&node, threatened) + PLY) * LOGIT_SCALE;
                    self.drop_unlikely(ranking, reach / self.tuning.gap_reduction.max(1));
                    is_narrowed = true;
                }
            }
            self.moves.truncate(list_start);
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

    /// Searches one move, and says whether that ends the position's search.
    #[inline]
    fn try_move(&mut self, node: &mut Node, spot: Spot, cost: i32, reduction: i32) -> bool {
        let (window, depth) = (node.window, node.depth - cost);
        self.table.prefetch(self.board.key_after(spot));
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
    fn reduction(&self, node: &Node, gap: i32, evaluation: i32) -> i32 {
        if self.exhaustive || node.tried == 0 {
            return 0;
        }
        let (tuning, window) = (&self.tuning, node.window);
        let lateness =
            log2_sixteenths(node.tried + 1) * log2_sixteenths(node.depth.max(0) / PLY + 1);
        let deficit = (window.alpha.points() - evaluation).clamp(-256, 512);
        let reduction = gap * tuning.gap_reduction / LOGIT_SCALE
            + lateness * tuning.late_reduction / (16 * 48)
            + deficit * tuning.deficit_reduction / 256
            + if window.expects_cut { tuning.cut_reduction } else { 0 }
            - if window.is_principal() { tuning.principal_relief } else { 0 };
        reduction.max(0)
    }

    /// How far below zero a reduced depth may fall before the move is pruned.
    #[inline]
    fn slack(&self, node: &Node, threatened: bool) -> i32 {
        let tuning = &self.tuning;
        tuning.slack
            + if threatened { tuning.threatened_slack } else { 0 }
            + if node.best.is_loss() { tuning.losing_slack } else { 0 }
    }
}

/// A position's search, part way through its moves.
struct Node {
    window: Window,
    depth: i32,
    /// It starts at the quickest loss, which is what any move that ignores a threat scores.
    best: Score,
    tried: i32,
    /// The last move that raised alpha.
    raised: Option<Spot>,
}
