//! Where few cells are free, the bot asks the solver first, and is perfect whenever it answers.

use fastrand::Rng;
use inarow_protocol::{Cell, Position};

use crate::board::Spot;
use crate::search::{Budget, EXHAUSTIVE_CELLS, Search};
use crate::solver::Solver;
use crate::{Analysis, Choice, Value};

/// With more free cells, the solver hardly ever finishes in the time of a move.
const MOST_FREE: usize = 49;

pub(super) struct Exact(Solver);

impl Exact {
    pub(super) fn new(memory: usize) -> Self {
        Self(Solver::new(memory, 1))
    }

    /// A best move if a quarter of the budget finds them all, or else a move that wins or draws
    /// if another quarter finds one. A lost side is left to the search, which plays on for an error.
    pub(super) fn choose(
        &mut self,
        position: &Position,
        search: &mut Search<'_>,
        budget: &Budget,
        seed: u64,
    ) -> Option<Choice> {
        if search.only_move().is_some() {
            return None;
        }
        let (solver, limits) = (self.solver(position, budget)?, budget.share(4));
        let free = position.free_count() as u16;
        let (cell, value, nodes) = if let Some(best) = solver.best_moves(position, &limits) {
            let cells = match best.value {
                Value::Draw => most_testing(search, &best.cells),
                _ => best.cells,
            };
            (Rng::with_seed(seed).choice(cells)?, best.value, best.nodes)
        } else {
            let solution = solver.solve(position, &limits)?;
            let value = match solution.outcome.winner() {
                None => Value::Draw,
                Some(side) if side == position.turn() => Value::Win { plies: (free - 1) | 1 },
                Some(_) => return None,
            };
            (solution.best, value, solution.nodes)
        };
        Some(Choice {
            cell,
            value,
            has_value: true,
            line: vec![cell],
            depth: free,
            nodes: nodes + search.nodes(),
        })
    }

    /// The exact value of every cell, if half of the budget finds them.
    pub(super) fn analyze(&mut self, position: &Position, budget: &Budget) -> Option<Analysis> {
        self.solver(position, budget)?.analyze(position, &budget.share(2))
    }

    fn solver(&mut self, position: &Position, budget: &Budget) -> Option<&mut Solver> {
        if budget.must_repeat() {
            self.0.clear();
        }
        (EXHAUSTIVE_CELLS + 1..=MOST_FREE).contains(&position.free_count()).then_some(&mut self.0)
    }
}

/// Of the moves that draw, those that look best: they give the opponent the most chances to err.
fn most_testing(search: &mut Search<'_>, draws: &[Cell]) -> Vec<Cell> {
    const AS_GOOD_POINTS: i32 = 20;
    let rules = search.board().rules();
    let spots: Vec<Spot> = draws.iter().map(|&cell| Spot::of(rules, cell)).collect();
    search.limit_depth(2);
    let (scores, _) = search.score_moves(&spots);
    let least = scores[0].1.points() - AS_GOOD_POINTS;
    let good = scores.iter().take_while(|(_, score)| score.points() >= least);
    good.map(|(spot, _)| spot.cell(rules)).collect()
}
