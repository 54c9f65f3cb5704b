//! The bot as others use it: a position and limits go in, and a move or an analysis comes out.

mod analysis;
mod exact;
mod guesser;
mod levels;
mod parallel;
mod swap2;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod variant_tests;

use inarow_protocol::{Cell, Level, Position, Rules};

use self::exact::Exact;
pub(crate) use self::guesser::Guesser;
use self::levels::Skill;
pub(crate) use self::swap2::imbalance;
use crate::board::Spot;
use crate::eval::Model;
use crate::search::{Budget, EXHAUSTIVE_CELLS, ScoredMove, Search, Transpositions, Worker};
use crate::{Choice, Limits, Options, gravity, mix};

/// Up to this many cells, a board is searched from its first move and analysed in full.
const SMALL_BOARD: usize = 49;
/// The bytes that hold even a short search's proof whole until it has been played out.
const LEAST_FOR_PROOFS: usize = 1 << 18;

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
    gravity: gravity::Bot,
    most_plies: i32,
    /// The position after the last choice, if that was proven to win.
    won: Option<Position>,
    is_for_games: bool,
}

impl Engine {
    /// An engine that allocates nothing until it searches.
    pub fn new(options: Options) -> Self {
        let exact = Exact::new(options.memory / 4);
        Self {
            options,
            table: Transpositions::default(),
            workers: Vec::new(),
            exact,
            gravity: gravity::Bot::new(options),
            most_plies: i32::MAX,
            won: None,
            is_for_games: false,
        }
    }

    /// An engine that plays its games move after move. Once it has announced a win, it goes on with
    /// that proof even under a limit of nodes, within which a fresh search might not find it again.
    pub fn for_games(options: Options) -> Self {
        Self { is_for_games: true, ..Self::new(options) }
    }

    /// Ends later searches at this depth, as well as at their limits.
    pub fn limit_depth(&mut self, plies: Option<u16>) {
        self.most_plies = plies.map_or(i32::MAX, |plies| plies.max(1).into());
    }

    /// The move to play, unless none is legal. The seed chooses among equal moves.
    ///
    /// Levels below 5 bring their own node limits. A search that is limited by nodes depends only
    /// on the arguments, never on earlier searches, unless the engine is [for games](Self::for_games).
    /// With no limit at all, a search may not end.
    pub fn choose(
        &mut self,
        position: &Position,
        level: Level,
        seed: u64,
        limits: &Limits,
    ) -> Option<Choice> {
        self.choose_aloud(position, level, seed, limits, None)
    }

    /// The same move as [`choose`](Self::choose). At the top level `hear` is told the best move so
    /// far each time that a depth is finished; a move that needs no search has no depths.
    pub fn choose_with(
        &mut self,
        position: &Position,
        level: Level,
        seed: u64,
        limits: &Limits,
        hear: &mut dyn FnMut(&Choice),
    ) -> Option<Choice> {
        self.choose_aloud(position, level, seed, limits, Some(hear))
    }

    fn choose_aloud(
        &mut self,
        position: &Position,
        level: Level,
        seed: u64,
        limits: &Limits,
        mut listener: Option<&mut dyn FnMut(&Choice)>,
    ) -> Option<Choice> {
        if position.rules().has_gravity() {
            return self.with_gravity().choose(position, level, seed, limits);
        }
        position.legal_cells().next()?;
        let skill = Skill::of(level, mix(seed) ^ position.free_count() as u64);
        let nodes = limits.nodes.into_iter().chain(skill.map(Skill::nodes)).min();
        let budget = Budget::new(&Limits { nodes, ..limits.clone() });
        let may_go_on = self.is_for_games || !budget.must_repeat();
        let goes_on = may_go_on && self.won.is_some_and(|won| is_reply(&won, position));
        self.prepare(position.rules(), &budget, goes_on);
        let (main, helpers) = self.workers.split_first_mut()?;
        let mut search = main.search(position, &self.table, budget.clone(), seed);
        search.limit_depth(self.most_plies);
        let (seed, is_exact) = (mix(seed ^ search.board().key()), search.is_exhaustive());
        let hear = &mut |search: &mut Search<'_>, best| {
            if let Some(listener) = &mut listener {
                listener(&choice(search, best, is_exact));
            }
        };
        let (best, helper_nodes) = if let Some(spot) = first_move(position, seed) {
            (search.glance_at(spot), 0)
        } else if let Some(skill) = skill {
            (skill.choose(&mut search, seed), 0)
        } else if let Some(choice) = self.exact.choose(position, &mut search, &budget, seed) {
            return Some(choice);
        } else if budget.must_repeat() || is_exact {
            (search.best_move_with(hear), 0)
        } else {
            parallel::best_move(&mut search, helpers, position, &self.table, seed, hear)
        };
        let choice = choice(&mut search, best, is_exact && skill.is_none());
        let is_announced = best.score.is_proven_win() && !is_exact;
        self.won = is_announced.then(|| position.after(choice.cell).ok()).flatten();
        let has_value = skill.is_none_or(Skill::weighs_moves);
        Some(Choice { nodes: choice.nodes + helper_nodes, has_value, ..choice })
    }

    /// The bot for gravity. It has a table of its own, so the other tables give their memory back.
    fn with_gravity(&mut self) -> &mut gravity::Bot {
        if !self.workers.is_empty() {
            let (most_plies, is_for_games) = (self.most_plies, self.is_for_games);
            *self = Self { most_plies, is_for_games, ..Self::new(self.options) };
        }
        self.gravity.most_plies = self.most_plies;
        &mut self.gravity
    }

    /// Readies the workers for these rules, and the table for this much search. One that
    /// `goes_on` with the last one's win keeps what that one learned.
    fn prepare(&mut self, rules: Rules, budget: &Budget, goes_on: bool) {
        let has_new_rules = self.workers.first().is_none_or(|worker| worker.rules() != rules);
        if has_new_rules {
            self.gravity = gravity::Bot::new(self.options);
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
        // The solver has a quarter of the memory, and the prover an eighth.
        let eighth = self.options.memory / 8;
        let bytes = bytes.min(5 * eighth);
        let proofs = &mut self.workers[0].proofs;
        if !goes_on {
            self.won = None;
            proofs.forget_last_win();
        }
        let is_too_small = bytes / 2 > self.table.bytes();
        if has_new_rules || if budget.must_repeat() { !goes_on } else { is_too_small } {
            self.table.reset(bytes);
            let room = (bytes / 2).max(LEAST_FOR_PROOFS).min(eighth);
            proofs.reset(if rules.area() > EXHAUSTIVE_CELLS { room } else { 0 }, rules.area());
        }
        self.table.grow_older();
    }
}

/// Whether `position` is `before` with one more move.
fn is_reply(before: &Position, position: &Position) -> bool {
    let reply = position.stones().find(|&(cell, _)| before.at(cell).is_none());
    reply.is_some_and(|(cell, _)| before.after(cell).is_ok_and(|after| after == *position))
}

fn choice(search: &mut Search<'_>, best: ScoredMove, is_exact: bool) -> Choice {
    Choice {
        cell: best.spot.cell(search.board().rules()),
        value: best.score.value(is_exact),
        has_value: true,
        line: search.line(best.spot),
        depth: best.depth,
        nodes: search.nodes(),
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
