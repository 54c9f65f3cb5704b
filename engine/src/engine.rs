//! The bot as others use it: a position and limits go in, and a move or an analysis comes out.

use inarow_protocol::{Cell, Level, Position, Rules};

use crate::board::{Situation, Spot};
use crate::eval::Model;
use crate::search::{Budget, Search, Table, Verdict, Worker};
use crate::{Analysis, Choice, Limits, Stop, levels};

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
    table: Table,
    /// One for each thread, all for the rules last played.
    #[expect(clippy::vec_box, reason = "a worker is too large to move about")]
    workers: Vec<Box<Worker>>,
}

impl Engine {
    /// An engine that allocates nothing until it searches.
    pub fn new(options: Options) -> Self {
        Self { options, table: Table::default(), workers: Vec::new() }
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
        let sight = levels::Sight::of(level);
        let nodes = limits.nodes.into_iter().chain(sight.map(|sight| sight.nodes)).min();
        let limits = Limits { nodes, ..limits.clone() };
        let budget = Budget::new(&limits);
        self.prepare(position, &limits, &budget);
        let (main, helpers) = self.workers.split_first_mut()?;
        let mut search = main.search(position, &self.table, budget, seed);
        let seed = crate::mix(seed ^ search.board().key());
        let mut helper_nodes = 0;
        let verdict = if let Some(spot) = first_move(&search, seed) {
            let (scores, depth) = (crate::search::Score::DRAW, 0);
            Verdict { spot, score: scores, depth }
        } else if let Some(sight) = sight {
            sight.choose(&mut search, seed)
        } else if limits.nodes.is_some() || search.is_exhaustive() {
            search.best_move()
        } else {
            let (table, done) = (&self.table, Stop::default());
            std::thread::scope(|scope| {
                // Helpers only fill the table; another seed sends each down other lines first.
                let helpers = helpers.iter_mut().zip(1..).map(|(helper, number)| {
                    let budget = Budget::until(done.clone());
                    std::thread::Builder::new().spawn_scoped(scope, move || {
                        let mut search = helper.search(position, table, budget, seed ^ number);
                        search.best_move();
                        search.nodes()
                    })
                });
                let helpers: Vec<_> = helpers.flatten().collect();
                let verdict = search.best_move();
                done.raise();
                helper_nodes = helpers.into_iter().flat_map(|helper| helper.join()).sum();
                verdict
            })
        };
        Some(Choice {
            cell: verdict.spot.cell(position.rules()),
            value: verdict.score.value(search.is_exhaustive() && verdict.depth > 0),
            line: search.line(verdict.spot),
            depth: verdict.depth,
            nodes: search.nodes() + helper_nodes,
        })
    }

    /// The worth of every move near play, proven where the limits allow, unless the board is full.
    pub fn analyze(&mut self, position: &Position, limits: &Limits) -> Option<Analysis> {
        if position.free_count() == 0 {
            return None;
        }
        let budget = Budget::new(limits);
        self.prepare(position, limits, &budget);
        let mut search = self.workers.first_mut()?.search(position, &self.table, budget, 0);
        let board = search.board();
        let is_small = position.rules().area() <= SMALL_BOARD || search.is_exhaustive();
        let spots = if is_small { board.free_spots() } else { board.candidates() };
        let spots: Vec<Spot> = search.ranked(spots).iter().map(|ranked| ranked.spot()).collect();
        let (scores, depth) = search.score_moves(&spots);
        let exhaustive = search.is_exhaustive();
        let valued = |&(spot, score): &(Spot, crate::search::Score)| {
            (spot.cell(position.rules()), score.value(exhaustive))
        };
        Some(Analysis {
            cells: scores.iter().map(valued).collect(),
            line: search.line(scores.first()?.0),
            depth,
            nodes: search.nodes(),
        })
    }

    /// Readies the workers for these rules, and the table for this much search.
    fn prepare(&mut self, position: &Position, limits: &Limits, budget: &Budget) {
        let rules = position.rules();
        let is_new_game = self.workers.first().is_none_or(|worker| worker.rules() != rules);
        if is_new_game {
            let worker = || Worker::new(rules, Model::shipped(rules));
            self.workers =
                std::iter::repeat_with(worker).take(self.options.threads.max(1)).collect();
        }
        // A table larger than the search can fill costs time to allocate and to miss in.
        let reachable = 3_u64.saturating_pow(rules.area() as u32) / 4;
        let entries = budget.expected_nodes().saturating_mul(self.workers.len() as u64);
        let entries = if limits.nodes.is_some() {
            budget.expected_nodes()
        } else {
            entries.saturating_mul(2)
        };
        let entries = usize::try_from(entries.min(reachable)).unwrap_or(usize::MAX);
        let bytes = entries.saturating_mul(Table::ENTRY_BYTES).min(self.options.memory);
        if is_new_game || limits.nodes.is_some() || bytes / 2 > self.table.bytes() {
            self.table.reset(bytes);
        }
        self.table.grow_older();
    }
}

/// Up to this many cells, an analysis lists every free one.
const SMALL_BOARD: usize = 49;

/// On a large empty board any cell near the middle is as good as another, so games can vary.
fn first_move(search: &Search<'_>, seed: u64) -> Option<Spot> {
    const LEAST_SIDE: u8 = 8;
    let (board, rules): (_, Rules) = (search.board(), search.board().rules());
    let is_empty = board.free_count() == rules.area() && board.situation() == Situation::Calm;
    if !is_empty || rules.area() <= SMALL_BOARD {
        return None;
    }
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut near_middle = |side: u8| {
        let spread = u8::from(side >= LEAST_SIDE + 3);
        rng.u8((side - 1) / 2 - spread..=side / 2 + spread)
    };
    Some(Spot::of(rules, Cell::new(near_middle(rules.width()), near_middle(rules.height()))?))
}
