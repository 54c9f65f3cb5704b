//! A fixed amount of search, to time the engine and to tell one version of it from another.

use inarow_protocol::{Game, Rules};

use crate::eval::Model;
use crate::search::{Budget, Transpositions, Worker};
use crate::{Limits, opening};

const OPENINGS: u64 = 8;
const MOVES: usize = 12;
const PLIES: i32 = 13;
const TABLE_BYTES: usize = 8 << 20;

/// Plays the start of some gomoku games at a fixed depth, and returns the positions visited.
///
/// The count is the same on every machine, and changes with any change to the search or weights.
pub fn bench() -> u64 {
    let rules = Rules::GOMOKU;
    let (mut worker, mut table) =
        (Worker::new(rules, Model::shipped(rules)), Transpositions::default());
    table.reset(TABLE_BYTES);
    worker.proofs.reset(TABLE_BYTES / 4, rules.area());
    let mut nodes = 0;
    for index in 0..OPENINGS {
        let mut game =
            Game::from_moves(rules, &opening(rules, 0, index)).expect("an opening is legal");
        for _ in 0..MOVES {
            table.grow_older();
            let mut search =
                worker.search(game.position(), &table, Budget::new(&Limits::default()), 0);
            search.limit_depth(PLIES);
            game.play(search.best_move().spot.cell(rules)).expect("the search picks a free cell");
            nodes += search.nodes();
            if game.ending().is_some() {
                break;
            }
        }
    }
    nodes
}
