//! The exact solver: it proves who wins by search, on any board that it has the time for.
//!
//! ```
//! use inarow_engine::{Limits, solver::Solver};
//! use inarow_protocol::{Outcome, Position};
//!
//! let mut solver = Solver::new(16 << 20, 1);
//! let solution = solver.solve(&Position::new("4,3,3".parse()?), &Limits::default());
//! assert_eq!(solution.map(|solution| solution.outcome), Some(Outcome::X));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answers;
mod blocking;
mod cells;
mod duel;
mod glance;
mod goal;
mod key;
mod lines;
mod moves;
mod numbering;
mod outcome;
mod pairing;
mod proofs;
mod prover;
mod symmetry;
#[cfg(test)]
mod tests;
mod worker;

use inarow_protocol::{Position, Rules};

use self::answers::Answer;
use self::numbering::{Numbering, State};
use self::proofs::ProofTable;
use self::prover::{Memory, Prover};
pub use crate::value::{BestMoves, Solution};
pub use crate::watch::Progress;
use crate::watch::Watch;
use crate::{Analysis, Limits, Value, gravity};

/// The words in a set of cells on the largest board.
const MOST_WORDS: usize = Rules::MAX_CELLS.div_ceil(64);

/// Proves results, and keeps what it has proven for later calls: on any board without gravity, or on
/// the last one with it.
///
/// Each search returns `None` if the game is over, if the solver does not [know](Solver::knows) its
/// rules, or if the time, the nodes or the stop signal of
/// its [`Limits`] end it first; their clock is ignored. On one thread and with no limit on time, a
/// new or [cleared](Solver::clear) solver repeats itself exactly.
pub struct Solver {
    memory: Memory,
    gravity: gravity::Exact,
    threads: usize,
    progress: Progress,
}

impl Solver {
    /// A solver whose table starts empty and grows with the work done, to at most `memory` bytes.
    pub fn new(memory: usize, threads: usize) -> Self {
        let gravity = gravity::Exact::new(memory, threads);
        let memory = Memory { table: ProofTable::new(memory), nodes: 0 };
        Self { memory, gravity, threads: threads.max(1), progress: Progress::default() }
    }

    /// Whether it can solve these rules. Its proofs hold only where every line of the run wins.
    pub fn knows(rules: Rules) -> bool {
        rules.is_freestyle() || rules.has_gravity()
    }

    /// Forgets every result, in constant time.
    pub fn clear(&mut self) {
        self.memory.table.clear();
        self.memory.nodes = 0;
        self.gravity.clear();
    }

    /// A view of this solver's searches, for another thread.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// The outcome, and a move that keeps it. This is the cheapest of the three searches.
    pub fn solve(&mut self, position: &Position, limits: &Limits) -> Option<Solution> {
        self.search(position, limits, gravity::Exact::solve)
    }

    /// Every move that wins fastest, or else draws, or else loses slowest.
    pub fn best_moves(&mut self, position: &Position, limits: &Limits) -> Option<BestMoves> {
        self.search(position, limits, gravity::Exact::best_moves)
    }

    /// The exact value of the position for the side to move, by search alone.
    pub fn value(&mut self, position: &Position, limits: &Limits) -> Option<Value> {
        if position.rules().has_gravity() {
            return self.search_with_gravity(position, limits, gravity::Exact::value);
        }
        self.best_moves(position, limits).map(|best| best.value)
    }

    /// The exact value of every legal cell. The line of play runs to the end of the game, unless
    /// the limits cut it short, and the depth is the number of free cells.
    pub fn analyze(&mut self, position: &Position, limits: &Limits) -> Option<Analysis> {
        self.search(position, limits, gravity::Exact::analyze)
    }

    fn search<A: Answer>(
        &mut self,
        position: &Position,
        limits: &Limits,
        with_gravity: fn(&mut gravity::Exact, &Position, &Watch) -> Option<A>,
    ) -> Option<A> {
        if position.rules().has_gravity() {
            return self.search_with_gravity(position, limits, with_gravity);
        }
        self.gravity.clear();
        let numbering = Self::knows(position.rules()).then(|| Numbering::of(position))?;
        match numbering.len() {
            ..=64 => self.search_with::<A, 1>(position, &numbering, limits),
            65..=128 => self.search_with::<A, 2>(position, &numbering, limits),
            _ => self.search_with::<A, MOST_WORDS>(position, &numbering, limits),
        }
    }

    /// The solver for gravity has a table of its own, and only one of the two may hold memory.
    fn search_with_gravity<A>(
        &mut self,
        position: &Position,
        limits: &Limits,
        search: fn(&mut gravity::Exact, &Position, &Watch) -> Option<A>,
    ) -> Option<A> {
        self.memory.table.release();
        self.memory.nodes = 0;
        search(&mut self.gravity, position, &Watch::start(limits, &self.progress))
    }

    fn search_with<A: Answer, const N: usize>(
        &mut self,
        position: &Position,
        numbering: &Numbering,
        limits: &Limits,
    ) -> Option<A> {
        let watch = Watch::start(limits, &self.progress);
        let state = Some(State::<N>::of(position, numbering)).filter(|state| !state.is_over())?;
        A::find(&mut Prover::new(numbering, &mut self.memory, &watch, self.threads), &state).ok()
    }
}
