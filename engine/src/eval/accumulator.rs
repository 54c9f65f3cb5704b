//! Runs the network along the search's path. A move changes only the cells in its view, so the
//! pool is updated from the board's journal, and only when it is needed.

use fearless_simd::{Level, Simd, dispatch};
use inarow_protocol::{Rules, Side};

use super::network::{CHANNEL_BLOCKS, HIDDEN_BLOCKS, Network, ONE, POOL_SCALE, Sum};
use super::rows::RowOf;
use super::{LOGIT_SCALE, Ranked};
use crate::Value;
use crate::board::{Board, Spots};
use crate::simd::{Floats, Stored};

const POLICY_ONE: i32 = 256;

/// One position as one side sees it.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Pool {
    /// Whole numbers, few enough for an `f32` to hold exactly.
    totals: Stored<CHANNEL_BLOCKS>,
    /// The position that they were computed for.
    key: Option<u64>,
}

/// The pools of the positions from the root to the board's.
pub(crate) struct Accumulator<R> {
    /// By the side to move.
    networks: [&'static Network; 2],
    rows: R,
    level: Level,
    /// By ply and side.
    pools: Vec<[Pool; 2]>,
    /// The last hidden layer, since a position's moves are mostly ranked just after it is evaluated.
    last_hidden: (Option<u64>, Stored<HIDDEN_BLOCKS>),
}

impl<R: RowOf> Accumulator<R> {
    pub(super) fn new(networks: [&'static Network; 2], rows: R, rules: Rules) -> Self {
        let pools = vec![Default::default(); rules.area() + 1];
        Self { networks, rows, level: Level::new(), pools, last_hidden: Default::default() }
    }

    pub(super) fn set_root(&mut self, board: &Board) {
        dispatch!(self.level, simd => for side in Side::BOTH {
            let mut totals = Floats::zero(simd);
            for spot in board.spots_of_either(board.in_play()) {
                let sum = self.networks[side as usize].sum(simd, self.rows, board.lines(spot), side);
                totals = totals + sum.clipped(ONE).to_floats();
            }
            self.pools[0][side as usize].totals = totals.stored();
        });
    }

    pub(super) fn evaluate(&mut self, board: &Board) -> i32 {
        let head = &self.networks[board.turn() as usize].head;
        let worth = dispatch!(self.level, simd => head.worth(simd, self.hidden(simd, board)).1);
        (worth * Value::ESTIMATE_SCALE as f32) as i32
    }

    pub(super) fn rank(&mut self, board: &Board, spots: Spots, moves: &mut Vec<Ranked>) {
        const PER_LOGIT: i32 = POLICY_ONE * ONE as i32 / LOGIT_SCALE;
        let (network, rows) = (self.networks[board.turn() as usize], self.rows);
        dispatch!(self.level, simd => {
            let policy = network.head.policy.apply(simd, &self.hidden(simd, board).stored());
            let weights = Sum::from_floats(policy * POLICY_ONE as f32);
            for spot in spots {
                let sum = network.sum(simd, rows, board.lines(spot), board.turn());
                moves.push(Ranked::new(spot, sum.clipped(ONE).dot(weights) / PER_LOGIT));
            }
        });
    }

    #[inline(always)]
    fn hidden<S: Simd>(&mut self, simd: S, board: &Board) -> Floats<S, HIDDEN_BLOCKS> {
        if self.last_hidden.0 == Some(board.key()) {
            return Floats::load(simd, &self.last_hidden.1);
        }
        let side = board.turn() as usize;
        let is_known = |ply: usize| self.pools[ply][side].key == Some(board.key_at(ply));
        let known = (1..board.ply() + 1).rev().find(|&ply| is_known(ply)).unwrap_or(0);
        let mut totals = Floats::load(simd, &self.pools[known][side].totals);
        for ply in known + 1..board.ply() + 1 {
            totals = totals + self.gain(simd, board, ply).to_floats();
            self.pools[ply][side] = Pool { totals: totals.stored(), key: Some(board.key_at(ply)) };
        }
        let inputs = (totals * (POOL_SCALE / f32::from(ONE))).stored();
        let hidden = self.networks[side].head.hidden.apply(simd, &inputs).at_least(0.0);
        self.last_hidden = (Some(board.key()), hidden.stored());
        hidden
    }

    /// What the move that led to `ply` added to the pool of the side that is now to move.
    #[inline(always)]
    fn gain<S: Simd>(&self, simd: S, board: &Board, ply: usize) -> Sum<S> {
        let (rows, mover, in_play) = (self.rows, board.turn(), board.in_play());
        let network = self.networks[mover as usize];
        let mut gain = Sum::zero(simd);
        for change in board.changes(ply) {
            // A cell that is out of play is clipped to nothing.
            let [was, is] = change.top_shapes().map(|shape| ONE * i16::from(shape >= in_play));
            let before = network.sum(simd, rows, &change.lines_before, mover);
            let (direction, mut after) = (usize::from(change.direction) % 4, before);
            for (whose, side) in [mover as usize, !mover as usize].into_iter().enumerate() {
                let old = rows.row_of(side, change.lines_before[side][direction]);
                let new = rows.row_of(side, change.codes_after[side]);
                after = after - network.row(simd, whose, direction, old)
                    + network.row(simd, whose, direction, new);
            }
            gain = gain + after.clipped(is) - before.clipped(was);
        }
        gain
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use inarow_protocol::{Game, Variant};

    use super::*;
    use crate::board::Spot;
    use crate::eval::network::RUN;
    use crate::eval::{Evaluator, Model};

    fn evaluator(board: &Board, level: Level) -> Evaluator {
        let mut evaluator = Evaluator::new(Model::shipped(board.rules()), board.rules());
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
        for (seed, &variant) in (0..20).zip(Variant::ALL.iter().cycle()) {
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
                    evaluations.insert(updated.evaluate(&board));
                }
            }
        }
        assert!(evaluations.len() > 100);
    }
}
