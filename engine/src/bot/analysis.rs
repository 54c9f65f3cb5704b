//! What the bot can say of a position besides its move.

use inarow_protocol::{Cell, Position};

use super::{Engine, SMALL_BOARD, choice, parallel};
use crate::board::Spot;
use crate::search::{Budget, Score, ScoredMove, Search};
use crate::{Analysis, Choice, Limits};

impl Engine {
    /// The worth of every legal move near play, proven where the limits allow, unless there is none.
    pub fn analyze(&mut self, position: &Position, limits: &Limits) -> Option<Analysis> {
        if position.rules().has_gravity() {
            let all = self.with_gravity().best_lines(position, usize::MAX, limits);
            let Choice { line, depth, nodes, .. } = all.first()?.clone();
            return Some(Analysis {
                cells: all.iter().map(|it| (it.cell, it.value)).collect(),
                line,
                depth,
                nodes,
            });
        }
        let (rules, budget) = (position.rules(), Budget::new(limits));
        if let Some(analysis) = self.exact.analyze(position, &budget) {
            return Some(analysis);
        }
        let mut search = self.start(position, budget)?;
        let (spots, exhaustive) = (moves_to_analyze(&mut search), search.is_exhaustive());
        let (scores, depth) = search.score_moves(&spots);
        let valued = |&(spot, score): &(Spot, Score)| (spot.cell(rules), score.value(exhaustive));
        Some(Analysis {
            cells: scores.iter().map(valued).collect(),
            line: search.line(scores.first()?.0),
            depth,
            nodes: search.nodes(),
        })
    }

    /// Up to `count` of the best moves, best first, each with its line. They are searched deeper
    /// than [`analyze`](Self::analyze) would, and each has the nodes of the whole search.
    pub fn best_lines(
        &mut self,
        position: &Position,
        count: usize,
        limits: &Limits,
    ) -> Vec<Choice> {
        self.best_lines_with(position, count, limits, &mut |_| {})
    }

    /// The same as [`best_lines`](Self::best_lines). `hear` is told the best so far at each depth
    /// after which the search goes on.
    pub fn best_lines_with(
        &mut self,
        position: &Position,
        count: usize,
        limits: &Limits,
        hear: &mut dyn FnMut(&[Choice]),
    ) -> Vec<Choice> {
        if position.rules().has_gravity() {
            return self.with_gravity().best_lines(position, count, limits);
        }
        if count == 0 || position.legal_cells().next().is_none() {
            return Vec::new();
        }
        let budget = Budget::new(limits);
        self.prepare(position.rules(), &budget, false);
        let (main, helpers) = self.workers.split_first_mut().expect("there is a worker");
        let helpers = if budget.must_repeat() { &mut [] } else { helpers };
        let mut search = main.search(position, &self.table, budget, 0);
        search.limit_depth(self.most_plies);
        let (spots, is_exact) = (moves_to_analyze(&mut search), search.is_exhaustive());
        let choices = |search: &mut Search<'_>, scores: &[(Spot, Score)], depth| -> Vec<Choice> {
            let best = scores.iter().map(|&(spot, score)| ScoredMove { spot, score, depth });
            best.map(|best| choice(search, best, is_exact)).collect()
        };
        let ((scores, depth), helper_nodes) =
            parallel::best_moves(helpers, position, &self.table, (&spots, count), || {
                search.score_best_moves(&spots, count, &mut |search, scores, depth| {
                    hear(&choices(search, scores, depth));
                })
            });
        let mut best = choices(&mut search, &scores, depth);
        best.iter_mut().for_each(|choice| choice.nodes += helper_nodes);
        best
    }

    /// A proven win for the side to move in which each of its moves is a four, with the forced
    /// replies and the winning move. It need not be the shortest, and `None` proves nothing.
    pub fn win_by_fours(&mut self, position: &Position, limits: &Limits) -> Option<Vec<Cell>> {
        /// Some hundredths of a second.
        const MOST_NODES: u64 = 200_000;
        let nodes = Budget::new(limits).expected_nodes().min(MOST_NODES);
        self.start(position, Budget::new(&Limits::nodes(0)))?.line_of_fours(nodes)
    }

    /// A search on one thread, unless no move is legal or stones fall, which its board does not know.
    fn start(&mut self, position: &Position, budget: Budget) -> Option<Search<'_>> {
        position.legal_cells().next().filter(|_| !position.rules().has_gravity())?;
        self.prepare(position.rules(), &budget, false);
        let mut search = self.workers.first_mut()?.search(position, &self.table, budget, 0);
        search.limit_depth(self.most_plies);
        Some(search)
    }
}

/// The likeliest first.
fn moves_to_analyze(search: &mut Search<'_>) -> Vec<Spot> {
    let board = search.board();
    let is_small = board.rules().area() <= SMALL_BOARD || search.is_exhaustive();
    let spots = if is_small { board.legal_spots() } else { board.candidates() };
    search.ranked(spots).iter().map(|ranked| ranked.spot()).collect()
}
