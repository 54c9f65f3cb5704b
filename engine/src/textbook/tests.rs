//! The textbook searches on every position of tic-tac-toe, and at the end of other games.

use std::collections::HashMap;

use inarow_protocol::{Game, Outcome, Position, Reason, Rules, parse_moves};

use super::*;
use crate::solver::Solver;
use crate::testing::{minimax, random_endgame};
use crate::{Limits, Value};

const SEARCHES: [Textbook; 4] = [
    Textbook { algorithm: Algorithm::Minimax, looks_for_wins: false },
    Textbook { algorithm: Algorithm::AlphaBeta, looks_for_wins: false },
    Textbook { algorithm: Algorithm::Minimax, looks_for_wins: true },
    Textbook { algorithm: Algorithm::AlphaBeta, looks_for_wins: true },
];

const ALPHA_BETA: Textbook = Textbook { algorithm: Algorithm::AlphaBeta, looks_for_wins: false };

fn position(moves: &str) -> Position {
    *Game::from_moves(Rules::TICTACTOE, &parse_moves(moves).unwrap()).unwrap().position()
}

fn run(search: Textbook, position: &Position) -> Report {
    search.solve(position, &Limits::default(), &mut ())
}

/// The outcome of every live position, by a minimax that asks its two questions in either order.
fn outcomes(asks_full_first: bool) -> HashMap<Position, Outcome> {
    fn search(game: &mut Game, full_first: bool, live: &mut HashMap<Position, Outcome>) -> Outcome {
        let position = *game.position();
        match game.ending() {
            Some(_) if full_first && position.free_count() == 0 => return Outcome::Draw,
            Some(ending) if ending.reason == Reason::Line => return ending.result,
            Some(_) => return Outcome::Draw,
            None if live.contains_key(&position) => return live[&position],
            None => {}
        }
        let after = |cell| {
            game.play(cell).unwrap();
            let outcome = search(game, full_first, live);
            game.undo();
            outcome
        };
        let liking = |outcome: &Outcome| {
            outcome.winner().map_or(1, |side| 2 * u8::from(side == position.turn()))
        };
        let outcome = position.free_cells().map(after).max_by_key(liking).unwrap();
        live.insert(position, outcome);
        outcome
    }
    let mut live = HashMap::new();
    search(&mut Game::new(Rules::TICTACTOE), asks_full_first, &mut live);
    live
}

#[test]
fn the_node_counts_are_the_known_ones() {
    let counts = SEARCHES
        .map(|search| ["", "b2", "a1", "b1"].map(|moves| run(search, &position(moves)).nodes));
    let known = [
        [549_946, 55_505, 59_705, 63_905],
        [16_811, 2_132, 1_903, 2_458],
        [97_162, 5_185, 9_761, 13_233],
        [4_493, 378, 513, 766],
    ];
    assert_eq!(counts, known);
}

#[test]
fn asking_whether_the_board_is_full_first_is_wrong_330_times_and_ours_never() {
    let (right, careless) = (outcomes(false), outcomes(true));
    assert_eq!(right.len(), 4520);
    assert_eq!(
        right.iter().filter(|&(position, outcome)| careless[position] != *outcome).count(),
        330
    );
    let mut solver = Solver::new(1 << 20, 1);
    for (position, &outcome) in &right {
        let solution = solver.solve(position, &Limits::default()).unwrap();
        assert_eq!(solution.outcome, outcome, "{position:?}");
        for search in SEARCHES {
            assert_eq!(run(search, position).outcome, Some(outcome), "{search:?} {position:?}");
        }
    }
}

#[test]
fn the_move_named_keeps_the_outcome_even_when_every_move_loses() {
    for (position, outcome) in outcomes(false) {
        for search in SEARCHES {
            let next = position.after(run(search, &position).best.unwrap()).unwrap();
            assert_eq!(run(SEARCHES[3], &next).outcome, Some(outcome), "{search:?} {position:?}");
        }
    }
}

#[test]
fn an_equal_score_after_a_cut_off_is_no_equal_move() {
    let start = position("b2");
    let tree = ALPHA_BETA.tree(&start, &Limits::default(), 1, usize::MAX).unwrap();
    let [a1, b1, ..] = &tree.root.children[..] else { panic!("{tree:?}") };
    let bounds = [a1, b1].map(|node| node.result.unwrap().0);
    assert_eq!(bounds, [Bound::Exactly(Score::Draw), Bound::AtMost(Score::Draw)]);
    let after_b1 = start.after(b1.cell.unwrap()).unwrap();
    assert_eq!(run(SEARCHES[0], &after_b1).outcome, Some(Outcome::X));
    let best = Solver::new(1 << 20, 1).best_moves(&start, &Limits::default()).unwrap();
    assert_eq!(best.cells, parse_moves("a1 c1 a3 c3").unwrap());
}

#[test]
fn a_search_ends_at_its_limits() {
    let gomoku = Position::new(Rules::GOMOKU);
    let stopped = Limits::default();
    stopped.stop.raise();
    for search in SEARCHES {
        let report = search.solve(&gomoku, &Limits::nodes(1000), &mut ());
        assert_eq!(report, Report { outcome: None, best: None, nodes: 1000 });
        assert_eq!(search.solve(&gomoku, &stopped, &mut ()).nodes, 0);
    }
}

#[test]
fn the_tree_holds_every_node_and_its_bounds_are_true() {
    /// Returns how many nodes have only a bound.
    fn check(node: &Node, position: Position, max: inarow_protocol::Side) -> usize {
        let truth = match run(SEARCHES[3], &position).outcome.unwrap().winner() {
            Some(side) if side == max => Score::Win,
            Some(_) => Score::Loss,
            None => Score::Draw,
        };
        let (bound, exit) = node.result.unwrap();
        match bound {
            Bound::Exactly(score) => assert_eq!(truth, score),
            Bound::AtLeast(score) => assert!(truth >= score && score >= node.window.beta),
            Bound::AtMost(score) => assert!(truth <= score && score <= node.window.alpha),
        }
        if exit != Exit::GameOver {
            let searched = node.children.iter().filter_map(|child| child.cell);
            assert!(searched.chain(node.skipped.iter().copied()).eq(position.free_cells()));
        }
        let below = |child: &Node| check(child, position.after(child.cell.unwrap()).unwrap(), max);
        node.children.iter().map(below).sum::<usize>() + usize::from(bound != Bound::Exactly(truth))
    }
    let start = position("b2");
    let tree = ALPHA_BETA.tree(&start, &Limits::default(), 9, usize::MAX).unwrap();
    assert_eq!((tree.size, tree.root.below + 1), (2132, 2132));
    assert!(check(&tree.root, start, start.turn()) > 100);
}

#[test]
fn a_tree_cut_for_size_is_the_top_of_the_whole_one() {
    let record =
        |depth, most| ALPHA_BETA.tree(&position(""), &Limits::default(), depth, most).unwrap();
    let cut = record(9, 100);
    assert!(cut.size <= 100 && record(cut.depth + 1, usize::MAX).size > 100);
    assert_eq!(format!("{cut:?}"), format!("{:?}", record(cut.depth, usize::MAX)));
}

#[test]
fn minimax_records_every_move_and_only_exact_scores() {
    let tree = SEARCHES[0].tree(&position("b2"), &Limits::default(), 1, usize::MAX).unwrap();
    let scores: Vec<_> = tree.root.children.iter().map(|node| node.result.unwrap().0).collect();
    let [corner, side] = [Score::Draw, Score::Loss].map(Bound::Exactly);
    assert_eq!(scores, [corner, side, corner, side, side, corner, side, corner]);
    assert_eq!(tree.root.below + 1, 55_505);
}

#[test]
fn two_plies_of_counting_open_lines_pick_the_centre() {
    let tree = |search: Textbook, plies| {
        search.cut_off_tree(&position(""), plies, &Limits::default(), 9, usize::MAX).unwrap()
    };
    let (minimax, alpha_beta) = (tree(SEARCHES[0], 2), tree(SEARCHES[1], 2));
    let scores = minimax.root.children.iter().map(|node| node.result.unwrap().0);
    assert!(scores.eq([-1, -2, -1, -2, 1, -2, -1, -2, -1].map(|n| Bound::Exactly(Points(n)))));
    assert_eq!(minimax.report, Report { outcome: None, best: "b2".parse().ok(), nodes: 82 });
    assert_eq!(alpha_beta.root.result, minimax.root.result);
    assert!(alpha_beta.report.best == minimax.report.best && alpha_beta.report.nodes < 82);
    assert!(!minimax.root.is_estimate() && minimax.root.children[0].children[0].is_estimate());
    assert_eq!(tree(SEARCHES[1], 9).report.outcome, Some(Outcome::Draw));
}

#[test]
fn the_searches_agree_with_the_referee_under_every_variant() {
    for seed in 0..200 {
        let mut game = random_endgame(seed, 5);
        let position = *game.position();
        let best = position.legal_cells().map(|cell| minimax(&mut game, cell)).max().unwrap();
        let outcome = match best {
            Value::Win { .. } => Outcome::win_for(position.turn()),
            Value::Loss { .. } => Outcome::win_for(!position.turn()),
            _ => Outcome::Draw,
        };
        for report in SEARCHES.map(|search| run(search, &position)) {
            assert_eq!(report.outcome, Some(outcome), "seed {seed}");
            assert_eq!(position.foul(report.best.unwrap()), None, "seed {seed}");
        }
    }
}
