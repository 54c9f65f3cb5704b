//! The solver's answers, against plain search and published results.

mod plain;
mod shortcuts;

use std::time::Duration;

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Outcome, Position, parse_moves};

use self::plain::{Plain, quiet_position};
use super::*;

const MEMORY: usize = 16 << 20;

fn check_against_plain_search(solver: &mut Solver, position: &Position, plain: &mut Plain) {
    let unlimited = Limits::default();
    let mut valued = |cell| (cell, plain.value_of_move(position, cell));
    let expected: Vec<(Cell, Value)> = position.free_cells().map(&mut valued).collect();
    let top = expected.iter().map(|&(_, value)| value).max().unwrap();
    let outcome_of = |value| match value {
        Value::Win { .. } => Outcome::win_for(position.turn()),
        Value::Loss { .. } => Outcome::win_for(!position.turn()),
        _ => Outcome::Draw,
    };

    let solution = solver.solve(position, &unlimited).unwrap();
    assert_eq!(solution.outcome, outcome_of(top), "{position:?}");
    assert_eq!(outcome_of(valued(solution.best).1), solution.outcome, "{position:?}");

    let best = solver.best_moves(position, &unlimited).unwrap();
    let tops = expected.iter().filter(|&&(_, value)| value == top).map(|&(cell, _)| cell);
    assert_eq!((best.value, best.cells), (top, tops.collect()), "{position:?}");

    let mut analysis = solver.analyze(position, &unlimited).unwrap();
    assert_eq!(analysis.cells[0], (analysis.line[0], top));
    analysis.cells.sort();
    assert_eq!(analysis.cells, expected, "{position:?}");
    let length = match top {
        Value::Win { plies } | Value::Loss { plies } => plies.into(),
        _ => position.free_count(),
    };
    assert_eq!(analysis.line.len(), length, "{position:?}");
    analysis.line.iter().fold(*position, |position, &cell| {
        assert_eq!(plain.value_of_move(&position, cell), plain.value(&position), "{position:?}");
        position.after(cell).unwrap()
    });
}

#[test]
fn every_answer_equals_plain_search_with_the_table_cold_warm_and_tiny() {
    let mut rng = Rng::with_seed(5);
    let (mut warm, mut tiny) = (Solver::new(MEMORY, 1), Solver::new(0, 1));
    for rules in ["3,3,3", "4,3,3", "4,4,3", "4,4,4", "5,4,4", "5,5,4", "3,7,4", "6,5,5"] {
        for _ in 0..8 {
            let free = rng.usize(6..=9) + usize::from(rules != "3,3,3");
            let (position, mut plain) = (quiet_position(rules, free, &mut rng), Plain::default());
            for solver in [&mut Solver::new(MEMORY, 1), &mut warm, &mut tiny] {
                check_against_plain_search(solver, &position, &mut plain);
            }
        }
    }
}

fn position(rules: &str, moves: &str) -> Position {
    *Game::from_moves(rules.parse().unwrap(), &parse_moves(moves).unwrap()).unwrap().position()
}

fn sorted_values(analysis: Option<Analysis>) -> Vec<(Cell, Value)> {
    let mut cells = analysis.unwrap().cells;
    cells.sort();
    cells
}

#[test]
fn the_published_results_are_found_on_one_thread_and_on_several() {
    let draws =
        ["3,3,3", "4,4,4", "5,4,4", "5,5,4", "6,6,5", "7,7,5"].map(|rules| (rules, Outcome::Draw));
    let wins = ["4,3,3", "4,4,3", "6,5,4", "5,6,4"].map(|rules| (rules, Outcome::X));
    for (rules, outcome) in draws.into_iter().chain(wins) {
        for threads in [1, 3] {
            let solution =
                Solver::new(MEMORY, threads).solve(&position(rules, ""), &Limits::default());
            assert_eq!(solution.unwrap().outcome, outcome, "{rules}");
        }
    }
}

#[test]
fn threads_and_a_crowded_table_change_no_value() {
    let (mut rng, unlimited) = (Rng::with_seed(7), Limits::default());
    let mut crowded = Solver::new(100_000, 3);
    for _ in 0..6 {
        let position = quiet_position("6,5,4", rng.usize(24..=27), &mut rng);
        let alone = sorted_values(Solver::new(MEMORY, 1).analyze(&position, &unlimited));
        assert_eq!(sorted_values(crowded.analyze(&position, &unlimited)), alone, "{position:?}");
    }
}

#[test]
fn sets_of_several_words_give_the_same_values() {
    fn values<const N: usize>(position: &Position) -> Vec<(Cell, Value)> {
        // Numbers wasted on a taken cell put the board across the boundary of two words.
        let (taken, _) = position.stones().next().unwrap();
        let cells = std::iter::repeat_n(taken, 64 * (N - 1) - 12).chain(position.rules().cells());
        let board = Numbering::of_cells(position.rules(), cells.collect());
        sorted_values(Solver::new(MEMORY, 1).search_with::<_, N>(
            position,
            &board,
            &Limits::default(),
        ))
    }
    let mut rng = Rng::with_seed(8);
    for _ in 0..12 {
        let position = quiet_position("5,5,4", rng.usize(16..=22), &mut rng);
        let narrow = sorted_values(Solver::new(MEMORY, 1).analyze(&position, &Limits::default()));
        assert_eq!(values::<2>(&position), narrow, "{position:?}");
        assert_eq!(values::<MOST_WORDS>(&position), narrow, "{position:?}");
    }
}

#[test]
fn a_run_of_threats_is_found_on_a_large_board() {
    let (mut solver, limits) = (Solver::new(MEMORY, 1), Limits::nodes(50_000));
    let open_three = position("gomoku", "h8 a1 i8 o1 j8 a15");
    let best = solver.best_moves(&open_three, &limits).unwrap();
    assert_eq!((best.value, best.cells), (Value::Win { plies: 3 }, parse_moves("g8 k8").unwrap()));
    let solution = solver.solve(&position("gomoku", "h8 h7 i9 g7 i7 a1"), &limits);
    assert_eq!(solution.unwrap().outcome, Outcome::X);
}

#[test]
fn each_limit_ends_a_search_that_cannot_finish() {
    let stopped = Limits::default();
    stopped.stop.raise();
    for rules in ["8,8,5", "11,11,5", "gomoku", "20,20,8"] {
        for threads in [1, 2] {
            let (mut solver, position) = (Solver::new(MEMORY, threads), position(rules, ""));
            assert_eq!(solver.solve(&position, &stopped), None);
            assert_eq!(solver.analyze(&position, &Limits::time(Duration::from_millis(2))), None);
            assert_eq!(solver.best_moves(&position, &Limits::nodes(3000)), None);
            assert_eq!(solver.progress().nodes(), 3000);
        }
    }
}

#[test]
fn a_cleared_solver_repeats_itself() {
    let (mut solver, limits) = (Solver::new(MEMORY, 1), Limits::nodes(1_000_000));
    let position = position("5,5,4", "c3");
    let first = solver.analyze(&position, &limits).unwrap();
    assert!(solver.analyze(&position, &limits).unwrap().nodes < first.nodes / 10);
    solver.clear();
    assert_eq!(solver.analyze(&position, &limits), Some(first));
}

#[test]
fn a_finished_game_has_no_answer() {
    for moves in ["a1 a2 b1 b2 c1", "b2 a1 c3 c1 b1 b3 a2 c2 a3"] {
        assert_eq!(
            Solver::new(MEMORY, 1).solve(&position("3,3,3", moves), &Limits::default()),
            None
        );
    }
}
