//! The prover within the search, on positions from the bot's own games.

use inarow_protocol::{Game, Position, Rules};

use super::{NO_TWIN, Role};
use crate::board::{Board, Situation};
use crate::eval::Model;
use crate::search::{Budget, Score, ScoredMove, Transpositions, Worker};
use crate::testing::RULE_SETS;
use crate::{Limits, opening};

/// A search that keeps its tables from one position to the next.
struct Searcher {
    worker: Box<Worker>,
    table: Transpositions,
}

impl Searcher {
    /// With no bytes for proofs, it is the α-β search alone.
    fn new(rules: Rules, proof_bytes: usize) -> Self {
        let (mut worker, mut table) =
            (Worker::new(rules, Model::shipped(rules)), Transpositions::default());
        worker.proofs.reset(proof_bytes, rules.area());
        table.reset(1 << 19);
        Self { worker, table }
    }

    fn best_move(&mut self, position: &Position, nodes: u64) -> ScoredMove {
        self.worker.search(position, &self.table, Budget::new(&Limits::nodes(nodes)), 0).best_move()
    }
}

/// From each of some games, the first position whose score by the α-β search alone is `wanted`.
fn positions(
    games: u64,
    wanted: impl Fn(&Position, Score) -> bool,
) -> impl Iterator<Item = Position> {
    (0..games).zip(RULE_SETS.into_iter().cycle()).filter_map(move |(index, rules)| {
        let mut game = Game::from_moves(rules, &opening(rules, 0, index)).unwrap();
        let mut searchers = [(); 2].map(|()| Searcher::new(rules, 0));
        while let Some(side) = game.turn().filter(|_| game.moves().len() < 60) {
            let side = side as usize ^ (index as usize / 4 % 2);
            let best = searchers[side].best_move(game.position(), [3000, 100][side]);
            if side == 0 && wanted(game.position(), best.score) {
                return Some(*game.position());
            }
            game.play(best.spot.cell(rules)).unwrap();
        }
        None
    })
}

fn is_presumed(_: &Position, score: Score) -> bool {
    score.is_win() && !score.is_proven_win()
}

fn is_strong_block(position: &Position, score: Score) -> bool {
    matches!(Board::new(position).situation(), Situation::Block(_))
        && (600..3000).contains(&score.points())
}

/// How many of the positions are proven won in so many nodes, with the prover and without.
fn proven(positions: &[Position], nodes: u64) -> [usize; 2] {
    [1 << 19, 0].map(|bytes| {
        let score = |position: &Position| {
            Searcher::new(position.rules(), bytes).best_move(position, nodes).score
        };
        positions.iter().filter(|position| score(position).is_proven_win()).count()
    })
}

#[test]
fn presumed_wins_are_proven() {
    let presumed: Vec<Position> = positions(100, is_presumed).collect();
    let [with, without] = proven(&presumed, 15_000);
    let told = format!("{with} of {}, and {without} without the prover", presumed.len());
    assert!(presumed.len() >= 10 && 5 * with >= 4 * presumed.len() && with > without, "{told}");
}

#[test]
fn a_forced_block_is_proven_to_win() {
    let blocks: Vec<Position> = positions(80, is_strong_block).collect();
    let [with, without] = proven(&blocks, 15_000);
    assert!(
        with >= 5 && without == 0,
        "{with} of {}, and {without} without the prover",
        blocks.len()
    );
}

#[test]
fn the_next_search_goes_on_with_a_proof_whatever_the_reply() {
    let mut replies = 0;
    for position in positions(60, is_presumed).take(5) {
        let (rules, mut searcher) = (position.rules(), Searcher::new(position.rules(), 8 << 20));
        let first = searcher.best_move(&position, 20_000);
        let Some(last_win) = searcher.worker.proofs.last_win else { continue };
        let after = position.after(first.spot.cell(rules)).unwrap();
        for reply in after.legal_cells() {
            searcher.worker.proofs.last_win = Some(last_win);
            let next = searcher.best_move(&after.after(reply).unwrap(), 40_000);
            assert!(
                next.score.is_proven_win() && next.depth == 1,
                "{reply} in {after:?}: {next:?}"
            );
            replies += 1;
        }
    }
    assert!(replies > 300, "only {replies} replies");
}

#[test]
fn an_analysis_proves_the_moves_that_lose() {
    let (mut presumed, mut proven) = ([0; 2], [0; 2]);
    for won in positions(24, is_presumed) {
        // The loser gets one more move, and few moves will save it.
        let position = Position::set_up(won.rules(), won.stones(), !won.turn()).unwrap();
        for (run, bytes) in [1 << 20, 0].into_iter().enumerate() {
            let Searcher { mut worker, table } = Searcher::new(position.rules(), bytes);
            let mut search =
                worker.search(&position, &table, Budget::new(&Limits::nodes(100_000)), 0);
            let spots: Vec<_> = search.board().candidates().collect();
            for (_, score) in search.score_moves(&spots).0 {
                proven[run] += usize::from(score.is_proven_loss());
                presumed[run] += usize::from(score.is_loss() && !score.is_proven_loss());
            }
        }
    }
    assert!(
        proven[0] > proven[1] && presumed[0] < presumed[1],
        "{proven:?} proven, {presumed:?} presumed"
    );
}

#[test]
fn the_search_learns_of_a_proof_that_starts_with_a_forced_block() {
    let mut shared = 0;
    for position in positions(80, is_strong_block) {
        let Searcher { mut worker, table } = Searcher::new(position.rules(), 1 << 19);
        let mut search = worker.search(&position, &table, Budget::new(&Limits::default()), 0);
        if let Some((block, proof)) = search.prove(Role::Attacker, 15_000, NO_TWIN) {
            assert_eq!(search.first_look(block), proof, "{position:?}");
            shared += 1;
        }
    }
    assert!(shared >= 5, "only {shared} proofs");
}
