//! Holds the search to plain minimax and to the solver.

use std::collections::HashSet;

use fastrand::Rng;
use inarow_protocol::{Game, Rules, parse_moves};

use super::{Budget, FIRST_DEPTH_NODES, Transpositions, Worker};
use crate::board::{Board, Shape, Situation, Spot};
use crate::eval::Model;
use crate::solver::Solver;
use crate::testing::{clustered_game, minimax, random_game, random_rules, variant_rules};
use crate::{Limits, Value, opening};

#[test]
fn values_equal_minimax_with_the_table_off_cold_warm_and_tiny() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let rules = if seed % 3 == 0 { Rules::TICTACTOE } else { random_rules(&mut rng, 5) };
        let free = rng.usize(1..=7);
        let mut game = random_game(&mut rng, rules, free);
        let position = *game.position();
        if position.free_count() > 7 {
            continue;
        }
        let spots: Vec<Spot> = position.free_cells().map(|cell| Spot::of(rules, cell)).collect();
        let truth: Vec<Value> =
            position.free_cells().map(|cell| minimax(&mut game, cell)).collect();
        let truth_of = |spot| truth[spots.iter().position(|&each| each == spot).unwrap()];
        let mut worker = Worker::new(rules, Model::shipped(rules));
        for bytes in [0, 64, 1 << 16] {
            let mut table = Transpositions::default();
            table.reset(bytes);
            for warmth in ["cold", "warm"] {
                let case = format!("{:?} on {rules}, {bytes} bytes, {warmth}", game.moves());
                let mut search =
                    worker.search(&position, &table, Budget::new(&Limits::default()), seed);
                let best = search.best_move();
                assert_eq!(Some(&truth_of(best.spot)), truth.iter().max(), "{case}");
                assert_eq!(best.score.value(true), truth_of(best.spot), "{case}");
                for (spot, score) in search.score_moves(&spots).0 {
                    assert_eq!(score.value(true), truth_of(spot), "{case}");
                }
            }
        }
    }
}

#[test]
fn announced_results_are_the_solvers_and_no_quicker() {
    let (mut solver, mut announced) = (Solver::new(16 << 20, 1), 0);
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let (rules, free) = (random_rules(&mut rng, 7), rng.usize(10..=20));
        let position = *random_game(&mut rng, rules, free).position();
        let (mut worker, mut table) =
            (Worker::new(rules, Model::shipped(rules)), Transpositions::default());
        table.reset(1 << 16);
        // The smallest forgets most of each proof.
        worker.proofs.reset([0, 1 << 11, 1 << 16][seed as usize % 3], rules.area());
        let limits = Limits::nodes([100, 3000][seed as usize % 2]);
        let mut search = worker.search(&position, &table, Budget::new(&limits), seed);
        let best = search.best_move();
        let spots: Vec<Spot> = search.board().free_spots().collect();
        let mut scores = search.score_moves(&spots).0;
        scores.push((best.spot, best.score));
        let truth = solver.analyze(&position, &Limits::default()).unwrap().cells;
        let is_lost = matches!(truth[0].1, Value::Loss { .. });
        assert!(is_lost || !best.score.is_proven_loss(), "seed {seed}: a loss that is none");
        for (spot, score) in scores {
            let exact = truth.iter().find(|(cell, _)| *cell == spot.cell(rules)).unwrap().1;
            match (score.value(false), exact) {
                (Value::Estimate(_), _) => {}
                (Value::Win { plies }, Value::Win { plies: least })
                | (Value::Loss { plies }, Value::Loss { plies: least }) => {
                    assert!(plies >= least, "seed {seed}: {plies} plies, but {least} at least");
                    announced += usize::from(plies > 4);
                }
                (said, _) => panic!("seed {seed}: {said:?}, but it is {exact:?}"),
            }
        }
    }
    assert!(announced > 50, "only {announced} long results were announced");
}

#[test]
fn a_search_allocates_nothing() {
    for rules in [Rules::GOMOKU, "9,9,4".parse().unwrap()] {
        let game = Game::from_moves(rules, &parse_moves("a1 e5 a3").unwrap()).unwrap();
        let (mut worker, mut table) =
            (Worker::new(rules, Model::shipped(rules)), Transpositions::default());
        table.reset(1 << 16);
        worker.proofs.reset(1 << 16, rules.area());
        worker.tuning.least_lead = -1000;
        let budget = Budget::new(&Limits::nodes(20_000));
        let mut search = worker.search(game.position(), &table, budget, 0);
        let allocations = allocation_counter::measure(|| _ = search.best_move());
        assert!(search.nodes() > 0);
        assert_eq!(allocations.count_total, 0, "on {rules}");
    }
}

#[test]
fn a_first_depth_that_explodes_is_stopped_and_still_names_a_move() {
    let (rules, table) = (Rules::GOMOKU, Transpositions::default());
    let mut worker = Worker::new(rules, Model::shipped(rules));
    // With moves this cheap, one ply of depth is as endless as a board full of fours.
    let tuning = &mut worker.tuning;
    (tuning.calm_cost, tuning.threatened_cost, tuning.doubt_cost) = (1, 1, 0);
    (tuning.lead_margin, tuning.deficit_margin) = (10_000, 10_000);
    let nodes = (0..10).map(|index| {
        let game = Game::from_moves(rules, &opening(rules, 0, index)).unwrap();
        let mut search = worker.search(game.position(), &table, Budget::new(&Limits::nodes(1)), 0);
        let best = search.best_move();
        assert!(search.board().is_free(best.spot));
        search.nodes()
    });
    let most = nodes.max().unwrap();
    assert!((FIRST_DEPTH_NODES..FIRST_DEPTH_NODES + 300).contains(&most), "{most} nodes");
}

/// Whether the mover wins with at most so many fours, by trying every one against every answer.
fn wins_by_any_fours(board: &mut Board, fours: u64, failed: &mut HashSet<u64>) -> bool {
    let (attacker, situation) = (board.turn(), board.situation());
    let moves = match situation {
        Situation::Win | Situation::Fork => return true,
        Situation::Lost | Situation::Full => return false,
        _ if fours == 0 || failed.contains(&(board.key() ^ fours)) => return false,
        Situation::Block(_) | Situation::Blocks => board.blocks(),
        Situation::Threatened | Situation::Calm => board.legal_spots(),
    };
    let moves: Vec<_> = moves.filter(|&spot| board.shape(attacker, spot) >= Shape::FOUR).collect();
    let wins = moves.into_iter().any(|four| {
        board.play(four);
        let wins = board.situation() != Situation::Win
            && board.blocks().all(|block| {
                board.play(block);
                let wins = wins_by_any_fours(board, fours - 1, failed);
                board.undo();
                wins
            });
        board.undo();
        wins
    });
    if !wins {
        failed.insert(board.key() ^ fours);
    }
    wins
}

#[test]
fn the_thorough_look_finds_the_wins_by_fours_that_trying_all_finds() {
    let (mut beyond_the_quick_look, mut missed) = (0, 0);
    for seed in 0..6000 {
        let rules = variant_rules(seed, 11, 11);
        let game = clustered_game(&mut Rng::with_seed(seed), rules, 18 + seed as usize % 13);
        let mut board = Board::new(game.position());
        if ![Situation::Calm, Situation::Threatened].contains(&board.situation()) {
            continue;
        }
        let (mut worker, table) =
            (Worker::new(rules, Model::shipped(rules)), Transpositions::default());
        let mut search = worker.search(game.position(), &table, Budget::new(&Limits::default()), 0);
        let quick = search.win_by_fours().is_some();
        let found = quick || search.long_win_by_fours(u64::MAX).is_some();
        let exists = wins_by_any_fours(&mut board, 30, &mut HashSet::new());
        assert!(exists || !found, "seed {seed}: a win that is none");
        assert!(found || !exists || !rules.is_freestyle(), "seed {seed}: a win is missed");
        beyond_the_quick_look += usize::from(found && !quick);
        missed += usize::from(exists && !found);
    }
    assert!(beyond_the_quick_look >= 20, "only {beyond_the_quick_look} needed the thorough look");
    assert!(missed <= 2, "{missed} wins were missed under the variants");
}
