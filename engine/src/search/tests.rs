//! Holds the search to plain minimax and to the solver.

use fastrand::Rng;
use inarow_protocol::{Game, Rules, parse_moves};

use super::{Budget, FIRST_DEPTH_NODES, Transpositions, Worker};
use crate::board::Spot;
use crate::eval::Model;
use crate::solver::Solver;
use crate::testing::{minimax, random_game, random_rules};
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
        let mut search = worker.search(&position, &table, Budget::new(&Limits::nodes(3000)), seed);
        let best = search.best_move();
        let spots: Vec<Spot> = search.board().free_spots().collect();
        let mut scores = search.score_moves(&spots).0;
        scores.push((best.spot, best.score));
        let truth = solver.analyze(&position, &Limits::default()).unwrap().cells;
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
