//! The bot's search: negamax with α-β, guided by threats and by the evaluation's ranking of moves.

mod branches;
mod budget;
mod fours;
mod line;
mod moves;
mod node;
mod order;
mod proof;
mod root;
mod score;
#[cfg(test)]
mod tests;
mod transpositions;
mod tuning;

use inarow_protocol::{Position, Rules};

pub(crate) use budget::Budget;
pub(crate) use proof::Efforts;
pub(crate) use score::{Score, ScoredMove};
pub(crate) use transpositions::Transpositions;
pub(crate) use tuning::Tuning;

use crate::board::{Board, Spot};
use crate::eval::{Evaluator, Model, Ranked};
use fours::DeadEnds;
use order::History;
use proof::Proofs;

/// One ply, in the units of depth. Likely moves cost less than this, and unlikely ones more.
const PLY: i32 = 16;

/// With this many free cells or fewer, nothing is pruned and every value is exact.
pub(crate) const EXHAUSTIVE_CELLS: usize = 9;

/// Nodes between looks at the budget: some tens of microseconds.
const NODES_A_LOOK: u64 = 32;

/// What the first depth may take whatever the budget, so that a move has been looked at. It nearly
/// always needs far fewer, but fours in any order can multiply without end.
const FIRST_DEPTH_NODES: u64 = 1500;

/// The nodes that a look for a win by fours usually gets.
pub(crate) const FOURS_NODES: u64 = 200;

/// One thread's memory, allocated once so that a search allocates nothing.
pub(crate) struct Worker {
    board: Board,
    evaluator: Evaluator,
    history: History,
    dead_ends: DeadEnds,
    /// The untried moves of every position from the root to the board's, end to end.
    moves: Vec<Ranked>,
    pub(crate) proofs: Proofs,
    pub(crate) tuning: Tuning,
    pub(crate) efforts: Efforts,
}

impl Worker {
    pub(crate) fn new(rules: Rules, model: Model) -> Box<Self> {
        let board = Board::new(&Position::new(rules));
        Box::new(Self {
            evaluator: Evaluator::new(model, &board),
            board,
            history: History::new(rules),
            dead_ends: DeadEnds::new(),
            moves: Vec::with_capacity(rules.area() * (rules.area() + 1) / 2),
            proofs: Proofs::default(),
            tuning: Tuning::SHIPPED,
            efforts: Efforts::SHIPPED,
        })
    }

    pub(crate) fn rules(&self) -> Rules {
        self.board.rules()
    }

    /// Prepares a search of a position with a free cell. The seed orders equal moves.
    pub(crate) fn search<'a>(
        &'a mut self,
        position: &Position,
        table: &'a Transpositions,
        budget: Budget,
        seed: u64,
    ) -> Search<'a> {
        let Self { board, evaluator, history, dead_ends, moves, proofs, tuning, efforts } = self;
        board.load(position);
        evaluator.set_root(board);
        history.clear();
        moves.clear();
        proofs.grow_older();
        Search {
            exhaustive: board.free_count() <= EXHAUSTIVE_CELLS,
            quickest_win: if board.rules().is_freestyle() { 5 } else { 3 },
            fours_nodes: FOURS_NODES,
            board,
            evaluator,
            history,
            dead_ends,
            moves,
            proofs,
            tuning: *tuning,
            efforts: *efforts,
            table,
            budget,
            seed,
            nodes: 0,
            next_look: u64::MAX,
            stopped: false,
            root_best: None,
        }
    }
}

/// One search of one position.
pub(crate) struct Search<'a> {
    board: &'a mut Board,
    evaluator: &'a mut Evaluator,
    history: &'a mut History,
    dead_ends: &'a mut DeadEnds,
    moves: &'a mut Vec<Ranked>,
    proofs: &'a mut Proofs,
    table: &'a Transpositions,
    tuning: Tuning,
    efforts: Efforts,
    budget: Budget,
    seed: u64,
    exhaustive: bool,
    /// The fewest plies to a win with no fork at hand. A variant has other wins as quick as a fork.
    quickest_win: usize,
    /// The nodes that one look for a win by fours may take.
    fours_nodes: u64,
    nodes: u64,
    /// The count of nodes at which the budget is next looked at.
    next_look: u64,
    /// Once set, every score on the way back to the root is meaningless.
    stopped: bool,
    /// The last move that raised alpha at the root.
    root_best: Option<(Spot, Score)>,
}

impl Search<'_> {
    pub(crate) fn board(&self) -> &Board {
        self.board
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(crate) fn is_exhaustive(&self) -> bool {
        self.exhaustive
    }

    pub(crate) fn most_plies(&self) -> i32 {
        self.budget.most_plies
    }

    /// Ends later searches from this root at so many plies.
    pub(crate) fn limit_depth(&mut self, plies: i32) {
        self.budget.most_plies = plies;
    }

    fn begin_first_depth(&mut self) {
        self.stopped = false;
        self.next_look = if self.exhaustive { u64::MAX } else { self.nodes + FIRST_DEPTH_NODES };
    }

    #[inline]
    fn play(&mut self, spot: Spot) {
        self.count_node();
        self.board.play(spot);
    }

    #[inline]
    fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_look {
            self.next_look = self.nodes + NODES_A_LOOK;
            self.stopped |= self.budget.is_spent(self.nodes);
        }
    }
}
