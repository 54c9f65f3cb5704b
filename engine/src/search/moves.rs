//! Iterative deepening for the worth of several moves at the root.

use super::node::Window;
use super::root::MOST_PLIES;
use super::{PLY, Score, Search};
use crate::board::Spot;

type Listener<'a> = dyn FnMut(&mut Search<'_>, &[(Spot, Score)], u16) + 'a;

impl Search<'_> {
    /// The score of each of `spots`, best first, and the depth that all of them reached.
    pub(crate) fn score_moves(&mut self, spots: &[Spot]) -> (Vec<(Spot, Score)>, u16) {
        self.score_best_moves(spots, usize::MAX, &mut |_, _, _| {})
    }

    /// The same for the best `count` of them. The others are only shown to be no better.
    /// `hear` is told them at each depth after which the search goes on.
    pub(crate) fn score_best_moves(
        &mut self,
        spots: &[Spot],
        count: usize,
        hear: &mut Listener<'_>,
    ) -> (Vec<(Spot, Score)>, u16) {
        let mut scores: Vec<_> = spots.iter().map(|&spot| (spot, self.first_look(spot))).collect();
        let mut depth = 0;
        for plies in 1..=self.budget.most_plies.min(MOST_PLIES) {
            if plies > 1 {
                self.deepen(&mut scores, count, plies);
            }
            scores.sort_by_key(|&(_, score)| -score);
            if self.stopped {
                break;
            }
            depth = self.depth_reached(plies);
            let is_open = |&(_, score): &(Spot, Score)| !self.is_final(score);
            let mut best = scores.iter().take(count);
            let is_done =
                best.all(|(_, score)| score.is_proven_win()) || !scores.iter().any(is_open);
            if is_done || !self.may_go_deeper() {
                break;
            }
            hear(self, &scores[..count.min(scores.len())], depth);
        }
        scores.truncate(count);
        (scores, depth)
    }

    fn deepen(&mut self, scores: &mut [(Spot, Score)], count: usize, plies: i32) {
        let top = scores[0].1.points();
        for index in 0..scores.len() {
            let (spot, score) = scores[index];
            if self.is_final(score) {
                continue;
            }
            // Poor moves need no exact figure, so the time goes to the contenders.
            let handicap = ((top - score.points()) / 150).clamp(0, plies / 2);
            let depth = (plies - 1 - handicap) * PLY;
            let started = self.nodes;
            let deeper = if index < count {
                self.move_score(spot, depth)
            } else {
                scores[..index].sort_by_key(|&(_, score)| -score);
                self.score_beyond(spot, depth, scores[count - 1].1, score)
            };
            if self.stopped {
                return;
            }
            // The table can answer the search at once, and that must not starve the prover.
            let searched = self.nodes - started + plies as u64;
            let proven = self.prove_move(spot, deeper, searched);
            let proven = proven.or_else(|| {
                self.refute_move(spot, deeper, if index < count { searched } else { 0 })
            });
            scores[index].1 = proven.unwrap_or(deeper);
        }
    }

    /// A move's score if it beats `floor`, and otherwise one that is no higher, and no proof.
    fn score_beyond(&mut self, spot: Spot, depth: i32, floor: Score, last: Score) -> Score {
        let may_beat = floor.is_loss()
            || self.score_of(spot, Window::between(floor, floor + 1), depth) > floor;
        if may_beat { self.move_score(spot, depth) } else { last.min(floor - 1) }
    }
}
