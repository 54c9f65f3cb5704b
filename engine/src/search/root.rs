//! Iterative deepening at the root, for the best move.

use super::node::Window;
use super::order::Pressure;
use super::proof::CONTINUED_NODES;
use super::transpositions::MAX_DEPTH;
use super::{FOURS_NODES, PLY, Score, ScoredMove, Search};
use crate::board::{Shape, Situation, Spot};
use crate::eval::Unrest;

/// Deep enough for any proof that time allows, and within what the table can store.
pub(super) const MOST_PLIES: i32 = MAX_DEPTH / PLY - 1;

/// After so many nodes, and whenever they have tripled, the root gets a thorough look for a win by
/// fours, with one part in so many of the nodes that have been spent.
const FIRST_LONG_LOOK: u64 = 1000;
const LONG_LOOK_PARTS: u64 = 8;

impl Search<'_> {
    /// The best move that the budget finds.
    pub(crate) fn best_move(&mut self) -> ScoredMove {
        self.best_move_with(&mut |_, _| ())
    }

    /// The same, telling `hear` of the best move each time that a depth is finished.
    pub(crate) fn best_move_with(
        &mut self,
        hear: &mut dyn FnMut(&mut Self, ScoredMove),
    ) -> ScoredMove {
        let best = match self.only_move() {
            Some(spot) => {
                let glance = self.glance_at(spot);
                let score = self.prove_forced_move(spot, glance.score).unwrap_or(glance.score);
                ScoredMove { score, ..glance }
            }
            None => self.plain_win().unwrap_or_else(|| self.deepen_root(hear)),
        };
        self.remember_win(best);
        best
    }

    fn may_look_for_fours(&self) -> bool {
        !self.exhaustive && self.board.situation() != Situation::Blocks
    }

    /// The quicker of a win by fours and the win that the last search proved.
    fn plain_win(&mut self) -> Option<ScoredMove> {
        self.begin_first_depth();
        let by_fours = self.may_look_for_fours().then(|| self.win_by_fours()).flatten();
        let nodes = if by_fours.is_some() { FOURS_NODES } else { CONTINUED_NODES };
        let wins = by_fours.into_iter().chain(self.continued_win(nodes));
        let (spot, score) = wins.max_by_key(|&(_, score)| score)?;
        Some(ScoredMove { spot, score, depth: 1 })
    }

    fn deepen_root(&mut self, hear: &mut dyn FnMut(&mut Self, ScoredMove)) -> ScoredMove {
        let mut best = ScoredMove { spot: self.likeliest_move(), score: Score::DRAW, depth: 0 };
        let mut next_long_look = FIRST_LONG_LOOK;
        self.begin_first_depth();
        for plies in 1..=self.budget.most_plies.min(MOST_PLIES) {
            let started = self.nodes;
            self.search_root(&mut best, plies);
            if self.stopped {
                break;
            }
            best.depth = self.depth_reached(plies);
            let searched = self.nodes - started;
            if self.may_look_for_fours()
                && self.nodes >= next_long_look
                && !self.is_final(best.score)
            {
                if let Some((spot, score)) = self.long_win_by_fours(self.nodes / LONG_LOOK_PARTS) {
                    (best.spot, best.score) = (spot, score);
                }
                next_long_look = 3 * self.nodes;
            }
            self.give_prover_a_turn(&mut best, searched, plies);
            hear(self, best);
            if self.is_final(best.score) || !self.may_go_deeper() {
                break;
            }
        }
        best
    }

    fn search_root(&mut self, best: &mut ScoredMove, plies: i32) {
        let score = self.aspire(best.score, plies);
        // A move that did better in an unfinished search is still the better move. That it loses
        // proves nothing of the moves that were not reached.
        if let Some((spot, score)) = self.root_best.take() {
            (best.spot, best.score) = (spot, score.without_proof());
        }
        if !self.stopped {
            best.score = score;
        }
    }

    /// Looks for a proof for each side, after a depth that took so many nodes.
    fn give_prover_a_turn(&mut self, best: &mut ScoredMove, searched: u64, plies: i32) {
        if let Some((spot, score)) = self.prove_root(best.score, searched) {
            // In a lost position the search's move resists better than the prover's.
            (best.spot, best.score) = (if score.is_win() { spot } else { best.spot }, score);
        } else if !best.score.is_loss()
            && let Some(loss) = self.refute_move(best.spot, best.score, searched)
        {
            // The budget may end before the next depth does, so another move is found now.
            best.score = loss.without_proof();
            self.search_root(best, plies / 2);
        }
    }

    /// A quick look at a move that has been chosen already.
    pub(crate) fn glance_at(&mut self, spot: Spot) -> ScoredMove {
        ScoredMove { spot, score: self.first_look(spot), depth: 1 }
    }

    /// A move that needs no search: it wins, or nothing else holds.
    pub(crate) fn only_move(&self) -> Option<Spot> {
        let (board, mover) = (&*self.board, self.board.turn());
        let choices = match board.situation() {
            Situation::Win => board.spots(mover, Shape::WIN),
            Situation::Block(spot) => return Some(spot),
            // Every move loses, but a player still blocks.
            Situation::Lost => board.legal(mover, board.spots(!mover, Shape::WIN)),
            Situation::Fork => board.forks(mover),
            Situation::Threatened => match board.defences().count() {
                0 => board.legal(mover, board.forks(!mover)),
                1 => board.defences(),
                _ => return None,
            },
            Situation::Blocks | Situation::Calm | Situation::Full => return None,
        };
        let choices = if choices.is_empty() { board.candidates() } else { choices };
        let count = choices.count().max(1);
        choices.into_iter().nth(fastrand::Rng::with_seed(self.seed).usize(..count))
    }

    fn likeliest_move(&mut self) -> Spot {
        let pressure = match self.board.situation() {
            Situation::Blocks => Pressure::Four,
            Situation::Threatened => Pressure::Three,
            _ => Pressure::None,
        };
        let ranking = self.rank_moves(pressure, MAX_DEPTH, Unrest::USUAL);
        let likeliest = self.next_move(ranking);
        self.moves.clear();
        likeliest.expect("a root that is not forced has a move").0
    }

    /// A move's score with no depth to spare, or an even one if that takes too long.
    pub(super) fn first_look(&mut self, spot: Spot) -> Score {
        self.begin_first_depth();
        let score = self.move_score(spot, 0);
        if std::mem::take(&mut self.stopped) { Score::DRAW } else { score }
    }

    pub(super) fn move_score(&mut self, spot: Spot, depth: i32) -> Score {
        if self.board.shape(self.board.turn(), spot) >= Shape::WIN {
            return Score::win_at(1);
        }
        self.score_of(spot, Window::between(-Score::INFINITE, Score::INFINITE), depth)
    }

    /// Searches the root in a window round the last score, widening it until the score is inside.
    fn aspire(&mut self, expected: Score, plies: i32) -> Score {
        const WIDEST: i32 = 1000;
        let is_steady = plies > 3 && !expected.is_win() && !expected.is_loss();
        let mut width = if is_steady { self.tuning.aspiration.max(1) } else { WIDEST };
        let around = |score: Score, offset: i32| match offset {
            _ if offset.abs() < WIDEST && !score.is_win() && !score.is_loss() => score + offset,
            ..0 => -Score::INFINITE,
            _ => Score::INFINITE,
        };
        let mut window = Window::between(around(expected, -width), around(expected, width));
        // A move that keeps beating the window is good enough without the whole depth.
        let mut reduction = 0;
        loop {
            let score = self.negamax(window, plies * PLY - reduction.min(plies * PLY / 3));
            reduction =
                if score >= window.beta { reduction + self.tuning.rising_reduction } else { 0 };
            width *= 2;
            if self.stopped || score.is_proven_win() {
                return score;
            } else if score <= window.alpha {
                window.alpha = around(score, -width);
            } else if score >= window.beta {
                window.beta = around(score, width);
            } else {
                return score;
            }
        }
    }

    pub(crate) fn is_final(&self, score: Score) -> bool {
        self.exhaustive || score.is_proven_win() || score.is_proven_loss()
    }

    pub(super) fn depth_reached(&self, plies: i32) -> u16 {
        if self.exhaustive { self.board.free_count() as u16 } else { plies as u16 }
    }

    pub(super) fn may_go_deeper(&mut self) -> bool {
        self.next_look = self.next_look.min(self.nodes);
        self.budget.allows_another_depth(self.nodes)
    }
}
