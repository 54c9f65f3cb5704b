//! The bot as others use it: a position and limits go in, and a move or an analysis comes out.

mod exact;
mod levels;
mod parallel;
#[cfg(test)]
mod tests;

use inarow_protocol::{Cell, Level, Position, Rules};

use self::exact::Exact;
use self::levels::Skill;
use crate::board::Spot;
use crate::eval::Model;
use crate::search::{Budget, Score, ScoredMove, Transpositions, Worker};
use crate::{Analysis, Choice, Limits, mix};

/// Up to this many cells, a board is searched from its first move and analysed in full.
const SMALL_BOARD: usize = 49;

/// What an engine may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The most bytes for its tables. It takes less when the search is short or the board small.
    pub memory: usize,
    /// The threads of a search that is limited by time.
    pub threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { memory: 64 << 20, threads: 1 }
    }
}

/// The bot. It keeps its table from move to move, and serves any rules.
///
/// ```
/// use inarow_engine::{Engine, Limits, Options, Value};
/// use inarow_protocol::{Game, Level, Rules, parse_moves};
///
/// let game = Game::from_moves(Rules::TICTACTOE, &parse_moves("a1")?)?;
/// let mut engine = Engine::new(Options::default());
/// let choice = engine.choose(game.position(), Level::MAX, 0, &Limits::default()).unwrap();
/// assert_eq!((choice.cell, choice.value), ("b2".parse()?, Value::Draw));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    options: Options,
    table: Transpositions,
    /// One for each thread, all for the rules last played.
    workers: Vec<Box<Worker>>,
    exact: Exact,
}

impl Engine {
    /// An engine that allocates nothing until it searches.
    pub fn new(options: Options) -> Self {
        let exact = Exact::new(options.memory / 4);
        Self { options, table: Transpositions::default(), workers: Vec::new(), exact }
    }

    /// The move to play, unless the board is full. The seed chooses among equal moves.
    ///
    /// Levels below 5 bring their own node limits. A search that is limited by nodes depends only
    /// on the arguments, never on earlier searches. With no limit at all, one may not end.
    pub fn choose(
        &mut self,
        position: &Position,
        level: Level,
        seed: u64,
        limits: &Limits,
    ) -> Option<Choice> {
        if position.free_count() == 0 {
            return None;
        }
        let skill = Skill::of(level);
        let nodes = limits.nodes.into_iter().chain(skill.map(|skill| skill.nodes)).min();
        let budget = Budget::new(&Limits { nodes, ..limits.clone() });
        self.prepare(position.rules(), &budget);
        let (main, helpers) = self.workers.split_first_mut()?;
        let mut search = main.search(position, &self.table, budget.clone(), seed);
        let seed = mix(seed ^ search.board().key());
        let (best, helper_nodes) = if let Some(spot) = first_move(position, seed) {
            (search.glance_at(spot), 0)
        } else if let Some(skill) = skill {
            (skill.choose(&mut search, seed), 0)
        } else if let Some(choice) = self.exact.choose(position, &mut search, &budget, seed) {
            return Some(choice);
        } else if budget.must_repeat() || search.is_exhaustive() {
            (search.best_move(), 0)
        } else {
            parallel::best_move(&mut search, helpers, position, &self.table, seed)
        };
        let ScoredMove { spot, score, depth } = best;
        Some(Choice {
            cell: spot.cell(position.rules()),
            value: score.value(search.is_exhaustive() && skill.is_none()),
            line: search.line(spot),
            depth,
            nodes: search.nodes() + helper_nodes,
        })
    }

    /// The worth of every move near play, proven where the limits allow, unless the board is full.
    pub fn analyze(&mut self, position: &Position, limits: &Limits) -> Option<Analysis> {
        if position.free_count() == 0 {
            return None;
        }
        let (rules, budget) = (position.rules(), Budget::new(limits));
        if let Some(analysis) = self.exact.analyze(position, &budget) {
            return Some(analysis);
        }
        self.prepare(rules, &budget);
        let mut search = self.workers.first_mut()?.search(position, &self.table, budget, 0);
        let (board, exhaustive) = (search.board(), search.is_exhaustive());
        let is_small = rules.area() <= SMALL_BOARD || exhaustive;
        let spots = if is_small { board.free_spots() } else { board.candidates() };
        let spots: Vec<Spot> = search.ranked(spots).iter().map(|ranked| ranked.spot()).collect();
        let (scores, depth) = search.score_moves(&spots);
        let valued = |&(spot, score): &(Spot, Score)| (spot.cell(rules), score.value(exhaustive));
        Some(Analysis {
            cells: scores.iter().map(valued).collect(),
            line: search.line(scores.first()?.0),
            depth,
            nodes: search.nodes(),
        })
    }

    /// Readies the workers for these rules, and the table for this much search.
    fn prepare(&mut self, rules: Rules, budget: &Budget) {
        let has_new_rules = self.workers.first().is_none_or(|worker| worker.rules() != rules);
        if has_new_rules {
            let worker = || Worker::new(rules, Model::shipped(rules));
            self.workers =
                std::iter::repeat_with(worker).take(self.options.threads.max(1)).collect();
        }
        // A table larger than the search can fill costs time to allocate and to miss in.
        let reachable = 3_u64.saturating_pow(rules.area() as u32) / 4;
        // One that is kept from move to move has to hold two searches.
        let searches = if budget.must_repeat() { 1 } else { 2 * self.workers.len() as u64 };
        let entries = budget.expected_nodes().saturating_mul(searches).min(reachable);
        let bytes = usize::try_from(entries)
            .unwrap_or(usize::MAX)
            .saturating_mul(Transpositions::ENTRY_BYTES);
        let bytes = bytes.min(self.options.memory - self.options.memory / 4);
        if has_new_rules || budget.must_repeat() || bytes / 2 > self.table.bytes() {
            self.table.reset(bytes);
        }
        self.table.grow_older();
    }
}

/// On a large empty board any cell near the middle is as good as another, so games can vary.
fn first_move(position: &Position, seed: u64) -> Option<Spot> {
    const ROOMY_SIDE: u8 = 11;
    let rules = position.rules();
    if position.free_count() < rules.area() || rules.area() <= SMALL_BOARD {
        return None;
    }
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut near_middle = |side: u8| {
        let spread = u8::from(side >= ROOMY_SIDE);
        rng.u8((side - 1) / 2 - spread..=side / 2 + spread)
    };
    Some(Spot::of(rules, Cell::new(near_middle(rules.width()), near_middle(rules.height()))?))
}
