//! The evaluation for five in a row: a small network over the codes of each free cell's lines.
//!
//! A cell in play adds up one row of weights for each of its eight line codes and clips the sum.
//! The cells' sums are pooled, and a hidden layer turns the pool into the position's worth and
//! into the weights by which each cell's sum becomes its logit. A move changes only the cells in
//! its view, so the pool is updated from the board's journal, and only when it is needed.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use inarow_protocol::{Rules, Side};

use super::{LOGIT_SCALE, Ranked};
use crate::board::{Board, Code, Lines, Spots};
use crate::{Value, simd};

/// The run length whose line codes the network knows.
pub(crate) const RUN: u8 = 5;
pub(crate) const CODES: usize = 1 << (2 * RUN);
pub(crate) const CHANNELS: usize = 32;
pub(crate) const HIDDEN: usize = 32;

/// Where a cell's sum is clipped. The 33 cells that a move can change then fit in an `i16`.
pub(crate) const ONE: i16 = 960;
/// Keeps the pool of a whole board near the size of the other activations.
pub(crate) const POOL_SCALE: f32 = 0.25;
const POLICY_ONE: f32 = 256.0;

type Sum = [i16; CHANNELS];

/// The layers after the pool. The trainer fits these very numbers.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    pub(crate) hidden: [[f32; HIDDEN]; CHANNELS],
    pub(crate) hidden_bias: [f32; HIDDEN],
    pub(crate) worth: [f32; HIDDEN],
    pub(crate) policy: [[f32; CHANNELS]; HIDDEN],
    pub(crate) policy_bias: [f32; CHANNELS],
}

impl Head {
    #[inline(always)]
    pub(crate) fn hidden(&self, pool: &[f32; CHANNELS]) -> [f32; HIDDEN] {
        let mut hidden = layer(pool, &self.hidden, &self.hidden_bias);
        hidden.iter_mut().for_each(|unit| *unit = if *unit > 0.0 { *unit } else { 0.0 });
        hidden
    }

    #[inline(always)]
    pub(crate) fn policy(&self, hidden: &[f32; HIDDEN]) -> [f32; CHANNELS] {
        layer(hidden, &self.policy, &self.policy_bias)
    }
}

/// Sums in a fixed order, so that every width of vector gives the same bits.
#[inline(always)]
fn layer<const IN: usize, const OUT: usize>(
    inputs: &[f32; IN],
    weights: &[[f32; OUT]; IN],
    bias: &[f32; OUT],
) -> [f32; OUT] {
    let (mut even, mut odd) = (*bias, [0.0; OUT]);
    for (inputs, rows) in inputs.as_chunks::<2>().0.iter().zip(weights.as_chunks::<2>().0) {
        add_scaled(&mut even, &rows[0], inputs[0]);
        add_scaled(&mut odd, &rows[1], inputs[1]);
    }
    add_scaled(&mut even, &odd, 1.0);
    even
}

#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], scale: f32) {
    for lane in 0..N {
        sums[lane] += terms[lane] * scale;
    }
}

#[inline(always)]
pub(crate) fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    let [a, b, c, d, e, f, g, h] = lanes;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Network {
    /// By whose line it is (the mover's first), straight or diagonal, and code.
    pub(crate) rows: [[[Sum; CODES]; 2]; 2],
    pub(crate) head: Head,
}

impl Network {
    pub(crate) fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Box<Network>> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!("../../weights/network.bin"))
                .expect("the shipped weights fit the network")
        });
        &SHIPPED
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Box<Self>> {
        let mut network = bytemuck::zeroed_box::<Self>();
        (bytes.len() == size_of::<Self>()).then(|| {
            bytemuck::bytes_of_mut(&mut *network).copy_from_slice(bytes);
            network
        })
    }

    #[inline(always)]
    fn row(&self, whose: usize, direction: usize, code: Code) -> &Sum {
        &self.rows[whose][direction / 2][usize::from(code) % CODES]
    }

    #[inline(always)]
    fn sum(&self, lines: &Lines, mover: Side) -> Sum {
        let mut sum = [0; CHANNELS];
        for (whose, side) in [mover, !mover].into_iter().enumerate() {
            for (direction, &code) in lines[side as usize].iter().enumerate() {
                combine(&mut sum, self.row(whose, direction, code), i16::wrapping_add);
            }
        }
        sum
    }
}

#[inline(always)]
fn combine(sum: &mut Sum, other: &Sum, with: impl Fn(i16, i16) -> i16) {
    for lane in 0..CHANNELS {
        sum[lane] = with(sum[lane], other[lane]);
    }
}

/// The pool of one position as one side sees it.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Pool([i32; CHANNELS]);

/// The pools of the positions from the root to the board's.
pub(crate) struct Pools {
    network: &'static Network,
    /// By ply and side.
    pools: Vec<[Pool; 2]>,
    /// The position that each pool was computed for.
    keys: Vec<[Option<u64>; 2]>,
}

impl Pools {
    pub(super) fn new(network: &'static Network, rules: Rules) -> Self {
        let plies = rules.area() + 1;
        Self { network, pools: vec![[Pool([0; CHANNELS]); 2]; plies], keys: vec![[None; 2]; plies] }
    }

    pub(super) fn set_root(&mut self, board: &Board) {
        for side in Side::BOTH {
            let mut pool = [0; CHANNELS];
            for spot in board.spots_of_either(board.in_play()) {
                let sum = self.network.sum(board.lines(spot), side);
                (0..CHANNELS).for_each(|lane| pool[lane] += i32::from(sum[lane].clamp(0, ONE)));
            }
            self.pools[0][side as usize] = Pool(pool);
        }
    }

    pub(super) fn evaluate(&mut self, board: &Board) -> i32 {
        simd::widest(
            #[inline(always)]
            || self.portable_evaluate(board),
        )
    }

    pub(super) fn rank(&mut self, board: &Board, spots: Spots, moves: &mut Vec<Ranked>) {
        simd::widest(
            #[inline(always)]
            || self.portable_rank(board, spots, moves),
        );
    }

    #[inline(always)]
    fn portable_evaluate(&mut self, board: &Board) -> i32 {
        (dot(&self.hidden(board), &self.network.head.worth) * Value::ESTIMATE_SCALE as f32) as i32
    }

    #[inline(always)]
    fn portable_rank(&mut self, board: &Board, spots: Spots, moves: &mut Vec<Ranked>) {
        const PER_LOGIT: i32 = POLICY_ONE as i32 * ONE as i32 / LOGIT_SCALE;
        // Adding this leaves a small number, rounded, in the low bits: a conversion that vectorises.
        const ROUNDER: f32 = (3 << 22) as f32;
        let policy = self.network.head.policy(&self.hidden(board));
        let mut weights = [0; CHANNELS];
        for lane in 0..CHANNELS {
            weights[lane] = (policy[lane] * POLICY_ONE + ROUNDER).to_bits() as i16;
        }
        for spot in spots {
            let sum = self.network.sum(board.lines(spot), board.turn());
            let mut logit = 0_i32;
            for lane in 0..CHANNELS {
                let term = i32::from(sum[lane].clamp(0, ONE)) * i32::from(weights[lane]);
                logit = logit.wrapping_add(term);
            }
            moves.push(Ranked::new(spot, logit / PER_LOGIT));
        }
    }

    #[inline(always)]
    fn hidden(&mut self, board: &Board) -> [f32; HIDDEN] {
        let side = board.turn() as usize;
        let is_known = |ply: usize| self.keys[ply][side] == Some(board.key_at(ply));
        let known = (1..board.ply() + 1).rev().find(|&ply| is_known(ply)).unwrap_or(0);
        for ply in known + 1..board.ply() + 1 {
            let (gain, mut pool) = (self.gain(board, ply), self.pools[ply - 1][side]);
            for (total, gain) in pool.0.iter_mut().zip(gain) {
                *total = total.wrapping_add(gain.into());
            }
            (self.pools[ply][side], self.keys[ply][side]) = (pool, Some(board.key_at(ply)));
        }
        let mut inputs = [0.0; CHANNELS];
        for (input, &total) in inputs.iter_mut().zip(&self.pools[board.ply()][side].0) {
            *input = total as f32 * (POOL_SCALE / f32::from(ONE));
        }
        self.network.head.hidden(&inputs)
    }

    /// What the move that led to `ply` added to the pool of the side that is now to move.
    #[inline(always)]
    fn gain(&self, board: &Board, ply: usize) -> Sum {
        let (network, mover, in_play) = (self.network, board.turn(), board.in_play());
        let mut gain = [0; CHANNELS];
        for change in board.changes(ply) {
            // A cell that is out of play is clipped to nothing.
            let [was, is] = change.top_shapes().map(|shape| ONE * i16::from(shape >= in_play));
            let mut sum = network.sum(&change.lines_before, mover);
            combine(&mut gain, &sum, |gain, sum| gain.wrapping_sub(sum.max(0).min(was)));
            let direction = usize::from(change.direction) % 4;
            for (whose, side) in [mover as usize, !mover as usize].into_iter().enumerate() {
                let (old, new) = (change.lines_before[side][direction], change.codes_after[side]);
                combine(&mut sum, network.row(whose, direction, old), i16::wrapping_sub);
                combine(&mut sum, network.row(whose, direction, new), i16::wrapping_add);
            }
            combine(&mut gain, &sum, |gain, sum| gain.wrapping_add(sum.max(0).min(is)));
        }
        gain
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use inarow_protocol::Game;

    use super::*;
    use crate::board::Spot;

    #[test]
    fn updated_vector_results_equal_fresh_portable_ones() {
        let mut evaluations = std::collections::HashSet::new();
        for seed in 0..20 {
            let mut rng = Rng::with_seed(seed);
            let rules = Rules::new(rng.u8(5..=20), rng.u8(5..=20), RUN).unwrap();
            let mut game = Game::new(rules);
            let mut board = Board::new(game.position());
            let mut pools = Pools::new(Network::shipped(), rules);
            pools.set_root(&board);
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
                    let mut fresh = Pools::new(Network::shipped(), rules);
                    fresh.set_root(&fresh_board);
                    let (mut ranked, mut expected) = (Vec::new(), Vec::new());
                    pools.rank(&board, board.candidates(), &mut ranked);
                    fresh.portable_rank(&fresh_board, board.candidates(), &mut expected);
                    assert_eq!(ranked, expected, "seed {seed}");
                    assert_eq!(pools.evaluate(&board), fresh.portable_evaluate(&fresh_board));
                    evaluations.insert(pools.evaluate(&board));
                }
            }
        }
        assert!(evaluations.len() > 100);
    }
}
