//! The solver's answers, against plain search and published results.

mod plain;
mod shortcuts;

use fastrand::Rng;
use inarow_protocol::{Outcome, Position};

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
