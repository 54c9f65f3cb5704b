//! Runs the network along the search's path. A move changes one line of each cell in its view, so
//! their sums and the pool are updated from the board's states, and only when they are needed.

use fearless_simd::{Level, Simd, dispatch};
use inarow_protocol::Side;

use super::network::{CHANNEL_BLOCKS, HIDDEN_BLOCKS, Network, ONE, Outputs, StoredSum, Sum};
use super::rows::RUN;
use super::rows::RowOf;
use super::{Judgement, LOGIT_SCALE, Ranked, Unrest};
use crate::Value;
use crate::board::{Board, MOST_PASSES, Shape, Spots};
use crate::simd::{Floats, Stored};

/// A logit is the product of a clipped sum and the policy, less so many bits.
const POLICY_BITS: u32 = 12;

/// Where a cell's sum is clipped, by its greater shape. One that is out of play comes to nothing.
static CEILINGS: [i16; 256] = {
    let (mut ceilings, mut shape) = ([0; 256], Shape::in_play(RUN).index());
    while shape < ceilings.len() {
        ceilings[shape] = ONE;
        shape += 1;
    }
    ceilings
};

/// One position as one side sees it.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Pool {
    /// Whole numbers, few enough for an `f32` to hold exactly.
    totals: Stored<CHANNEL_BLOCKS>,
    /// The board's serial for the position that they were computed for.
    serial: u64,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct CellSum(StoredSum);

/// What one side to move sees of the positions from the root to the board's.
struct Outlook {
    network: &'static Network,
    /// By ply.
    pools: Vec<Pool>,
    /// By the number of the board's state, not yet clipped. It grows within its capacity.
    sums: Vec<CellSum>,
}

pub(crate) struct Accumulator<R> {
    /// By the side to move.
    outlooks: [Outlook; 2],
    rows: R,
    level: Level,
    /// The last hidden layer, since a position's moves are mostly ranked just after it is evaluated.
    last_hidden: (u64, Stored<HIDDEN_BLOCKS>),
}

impl<R: RowOf> Accumulator<R> {
    pub(super) fn new(networks: [&'static Network; 2], rows: R, board: &Board) -> Self {
        let outlooks = networks.map(|network| Outlook {
            network,
            pools: vec![Pool::default(); board.rules().area() + MOST_PASSES + 1],
            sums: Vec::with_capacity(board.states().len()),
        });
        Self { outlooks, rows, level: Level::new(), last_hidden: Default::default() }
    }

    pub(super) fn set_root(&mut self, board: &Board) {
        let root = &board.states()[..board.rules().area()];
        dispatch!(self.level, simd => for (outlook, side) in self.outlooks.iter_mut().zip(Side::BOTH) {
            let mut totals = Floats::zero(simd);
            outlook.sums.clear();
            for state in root {
                let sum = outlook.network.sum(simd, self.rows, &state.lines, side);
                outlook.sums.push(CellSum(sum.stored()));
                totals = totals + sum.clipped(CEILINGS[state.top_shape.index()]).to_floats();
            }
            outlook.pools[0].totals = totals.stored();
        });
    }

    pub(super) fn evaluate(&mut self, board: &Board) -> Judgement {
        let head = &self.outlooks[board.turn() as usize].network.head;
        let Outputs { worth, unrest } =
            dispatch!(self.level, simd => head.outputs(simd, self.hidden(simd, board)).1);
        Judgement {
            points: (worth * Value::ESTIMATE_SCALE as f32) as i32,
            unrest: Unrest::of(unrest),
        }
    }

    pub(super) fn rank(&mut self, board: &Board, spots: Spots, moves: &mut Vec<Ranked>) {
        const POLICY_ONE: f32 = (LOGIT_SCALE << POLICY_BITS) as f32 / ONE as f32;
        dispatch!(self.level, simd => {
            let hidden = self.hidden(simd, board).stored();
            let Outlook { network, sums, .. } = &self.outlooks[board.turn() as usize];
            let policy = network.head.policy.apply(simd, &hidden);
            let weights = Sum::from_floats(policy * POLICY_ONE);
            for word in spots.words() {
                for spot in word {
                    let sum = Sum::load(simd, &sums[board.latest(spot)].0);
                    moves.push(Ranked::new(spot, sum.clipped(ONE).dot(weights) >> POLICY_BITS));
                }
            }
        });
    }

    #[inline(always)]
    fn hidden<S: Simd>(&mut self, simd: S, board: &Board) -> Floats<S, HIDDEN_BLOCKS> {
        let serial = board.serial(board.ply());
        if self.last_hidden.0 == serial {
            return Floats::load(simd, &self.last_hidden.1);
        }
        let outlook = &mut self.outlooks[board.turn() as usize];
        let is_known = |ply: usize| outlook.pools[ply].serial == board.serial(ply);
        let known = (1..board.ply() + 1).rev().find(|&ply| is_known(ply)).unwrap_or(0);
        for ply in known + 1..board.ply() + 1 {
            let gain = outlook.gain(simd, self.rows, board, ply).to_floats();
            let totals = Floats::load(simd, &outlook.pools[ply - 1].totals) + gain;
            outlook.pools[ply] = Pool { totals: totals.stored(), serial: board.serial(ply) };
        }
        let totals = Floats::<S, CHANNEL_BLOCKS>::load(simd, &outlook.pools[board.ply()].totals);
        let hidden = outlook.network.hidden(simd, totals);
        self.last_hidden = (serial, hidden.stored());
        hidden
    }
}

impl Outlook {
    /// Works out the sums that the move to `ply` changed, and what they add to the pool.
    #[inline(always)]
    fn gain<S: Simd>(&mut self, simd: S, rows: impl RowOf, board: &Board, ply: usize) -> Sum<S> {
        let changes = board.changes(ply);
        let tables = [0, 1].map(|side| self.network.rows_of(side, board.turn()));
        if self.sums.len() < changes.end {
            self.sums.resize(changes.end, CellSum(Default::default()));
        }
        let (earlier, sums) = self.sums.split_at_mut(changes.start);
        let (earlier_states, states) = board.states()[..changes.end].split_at(changes.start);
        let (mut gain, earlier_states) = (Sum::zero(simd), &earlier_states[..earlier.len()]);
        for (state, stored) in states.iter().zip(sums) {
            let (previous, direction) = (usize::from(state.previous), usize::from(state.direction));
            let (before, mut sum) =
                (&earlier_states[previous], Sum::load(simd, &earlier[previous].0));
            gain = gain - sum.clipped(CEILINGS[before.top_shape.index()]);
            for (side, table) in tables.into_iter().enumerate() {
                let old = rows.slanted_row(side, &before.lines, direction);
                let new = rows.slanted_row(side, &state.lines, direction);
                sum = sum - Sum::load(simd, &table[old]) + Sum::load(simd, &table[new]);
            }
            stored.0 = sum.stored();
            gain = gain + sum.clipped(CEILINGS[state.top_shape.index()]);
        }
        gain
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use inarow_protocol::{Game, Rules, Variant};

    use super::*;
    use crate::board::Spot;
    use crate::eval::{Evaluator, Model};

    fn evaluator(board: &Board, level: Level) -> Evaluator {
        let mut evaluator = Evaluator::new(Model::shipped(board.rules()), board);
        match &mut evaluator {
            Evaluator::Freestyle(accumulator) => accumulator.level = level,
            Evaluator::Variant(accumulator) => accumulator.level = level,
            Evaluator::Patterns(_) => panic!("five in a row has a network"),
        }
        evaluator.set_root(board);
        evaluator
    }

    #[test]
    fn updated_vector_results_equal_fresh_portable_ones() {
        let mut evaluations = std::collections::HashSet::new();
        let variants = Variant::ALL.iter().filter(|&&it| it != Variant::Gravity);
        for (seed, &variant) in (0..20).zip(variants.cycle()) {
            let mut rng = Rng::with_seed(seed);
            let rules = Rules::new(rng.u8(5..=20), rng.u8(5..=20), RUN).unwrap();
            let rules = rules.with_variant(variant).unwrap();
            let mut game = Game::new(rules);
            let mut board = Board::new(game.position());
            let mut updated = evaluator(&board, Level::new());
            for _ in 0..rules.area() - 1 {
                let cell = rng.choice(game.position().free_cells().collect::<Vec<_>>()).unwrap();
                game.play(cell).unwrap();
                board.play(Spot::of(rules, cell));
                if game.ending().is_some() || rng.u8(..5) == 0 {
                    game.undo();
                    board.undo();
                }
                // Skipped positions make the next update catch up on several moves.
                if rng.u8(..3) == 0 {
                    let fresh_board = Board::new(game.position());
                    let mut fresh = evaluator(&fresh_board, Level::fallback());
                    let (mut ranked, mut expected) = (Vec::new(), Vec::new());
                    updated.rank(&board, board.candidates(), &mut ranked);
                    fresh.rank(&fresh_board, board.candidates(), &mut expected);
                    assert_eq!(ranked, expected, "seed {seed}");
                    assert_eq!(updated.evaluate(&board), fresh.evaluate(&fresh_board));
                    evaluations.insert(updated.evaluate(&board).points);
                }
            }
        }
        assert!(evaluations.len() > 100);
    }
}
