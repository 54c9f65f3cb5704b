//! The search of one position, as far as threats, the table and the evaluation can settle it.

use super::order::Pressure;
use super::transpositions::{Bound, Entry, MAX_DEPTH};
use super::{PLY, Score, Search};
use crate::board::{Situation, Spot};
use crate::eval::{Judgement, Unrest};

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

    pub(super) fn is_principal(self) -> bool {
        self.beta > self.alpha + 1
    }

    /// The same question, as the opponent sees it.
    pub(super) fn turned(self) -> Self {
        let expects_cut = !self.is_principal() && !self.expects_cut;
        Self { alpha: -self.beta, beta: -self.alpha, expects_cut }
    }

    /// Asks only whether a move is better than alpha.
    pub(super) fn scout(self) -> Self {
        Self { alpha: self.alpha, beta: self.alpha + 1, expects_cut: false }
    }
}

impl Search<'_> {
    /// The score of a position that is not over. Outside the window it is only a bound.
    pub(super) fn negamax(&mut self, window: Window, depth: i32) -> Score {
        let ply = self.board.ply();
        self.history.replies[ply] = None;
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
            self.history.replies[ply] = stored.and_then(|entry| entry.best);
            return score;
        }
        let mut entry = stored.unwrap_or_else(|| self.new_entry());
        let guess = self.without_moves(&mut entry, window, depth, pressure);
        let score = guess.unwrap_or_else(|| self.by_moves(&mut entry, window, depth, pressure));
        self.history.replies[ply] = entry.best;
        if !self.stopped && stored != Some(entry) {
            self.table.put(key, entry);
        }
        score
    }

    pub(super) fn new_entry(&mut self) -> Entry {
        let Judgement { points, unrest } = if self.exhaustive {
            Judgement { points: 0, unrest: Unrest::USUAL }
        } else {
            self.evaluator.evaluate(self.board)
        };
        Entry {
            score: 0,
            bound: Bound::None,
            depth: 0,
            best: None,
            evaluation: Score::estimate(points).points() as i16,
            unrest,
            cost: 0,
            fours_searched: false,
        }
    }

    /// The stored score, if it answers the question.
    #[inline]
    fn settled(&self, entry: &Entry, window: Window, depth: i32) -> Option<Score> {
        let score = Score::from_table(entry.score, self.board.ply());
        let (at_least, at_most) = (entry.bound.is_at_least(), entry.bound.is_at_most());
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
            entry.prove(spot, score.to_table(self.board.ply()));
            return Some(score);
        }
        (at_horizon || may_guess && evaluation + deficit <= window.alpha).then_some(evaluation)
    }
}
