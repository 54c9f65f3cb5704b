//! The bot under the variants, held to the referee, and what it says besides its move.

use fastrand::Rng;
use inarow_protocol::{
    Cell, Game, Level, Position, Rules, Side, Swap2Choice, Swap2Step, parse_moves,
};

use super::{Engine, Options};
use crate::bot::imbalance;
use crate::solver::Solver;
use crate::testing::{clustered_game, minimax, random_endgame, variant_rules};
use crate::{Limits, Threat, Value, opening, threat, threats};

fn engine() -> Engine {
    Engine::new(Options::default())
}

fn position(rules: &str, moves: &str) -> Position {
    *Game::from_moves(rules.parse().unwrap(), &parse_moves(moves).unwrap()).unwrap().position()
}

#[test]
fn endgames_get_their_exact_values() {
    let (mut engine, mut long) = (engine(), 0);
    for seed in 0..400 {
        let mut game = random_endgame(seed, 4 + seed as usize % 3);
        let position = *game.position();
        let cells = engine.analyze(&position, &Limits::default()).unwrap().cells;
        assert_eq!(cells.len(), position.legal_cells().count(), "seed {seed}");
        for &(cell, value) in &cells {
            assert_eq!(value, minimax(&mut game, cell), "seed {seed}: {cell}");
            long += usize::from(matches!(
                value,
                Value::Win { plies: 3.. } | Value::Loss { plies: 4.. }
            ));
        }
        let choice = engine.choose(&position, Level::MAX, seed, &Limits::default()).unwrap();
        assert_eq!((choice.value, minimax(&mut game, choice.cell)), (cells[0].1, cells[0].1));
        assert_eq!(Solver::new(1 << 16, 1).solve(&position, &Limits::default()), None);
    }
    assert!(long > 20, "only {long} long results");
}

/// Whether the side to move wins by making, move after move, a threat to win at once, whatever
/// legal answers it meets. The engine only suggests the moves.
fn wins_by_fours(engine: &mut Engine, game: &mut Game) -> bool {
    let attacker = game.position().turn();
    let Some(line) = engine.win_by_fours(game.position(), &Limits::default()) else { return false };
    game.play(line[0]).unwrap();
    let position = *game.position();
    let wins: Vec<Cell> = position
        .free_cells()
        .filter(|&cell| position.line_through(cell, attacker).is_some())
        .collect();
    let wins = match game.ending() {
        Some(ending) => ending.result.winner() == Some(attacker),
        None => position.legal_cells().all(|reply| {
            game.play(reply).unwrap();
            let after = *game.position();
            let still_wins =
                |&cell: &Cell| cell != reply && after.line_through(cell, attacker).is_some();
            let is_lost = game.ending().is_none()
                && (wins.iter().any(still_wins) || wins_by_fours(engine, game));
            game.undo();
            is_lost
        }),
    };
    game.undo();
    wins
}

#[test]
fn a_win_by_fours_holds_against_every_answer() {
    let (mut engine, mut long) = (engine(), [0; 5]);
    for seed in 0..2500 {
        let rules = variant_rules(seed, 11, 11);
        let mut game = clustered_game(&mut Rng::with_seed(seed), rules, 16 + seed as usize % 13);
        let line = engine.win_by_fours(game.position(), &Limits::default()).unwrap_or_default();
        if line.len() > 3 {
            let end = Game::from_moves(rules, &[game.moves(), &line].concat()).unwrap();
            assert_eq!(end.ending().unwrap().result.winner(), game.turn(), "seed {seed}");
            assert!(wins_by_fours(&mut engine, &mut game), "seed {seed}: {line:?}");
            long[seed as usize % 5] += 1;
        }
    }
    assert!(long.iter().all(|&count| count >= 10), "{long:?}");
}

#[test]
fn whole_games_have_no_foul_and_end_as_announced() {
    let (mut engine, mut announced) = (engine(), 0);
    for (seed, level) in (0..40).zip(Level::all().step_by(3).cycle()) {
        let rules = variant_rules(seed, 11, 11);
        let mut game = Game::from_moves(rules, &opening(rules, seed, 0)).unwrap();
        let mut winner = None;
        while let Some(side) = game.turn() {
            // Once a win is announced, both sides search far more than it took to find.
            let (level, nodes) = match winner {
                Some(_) => (Level::MAX, 30_000),
                None if usize::from(side == Side::X) == seed as usize % 2 => (Level::MAX, 1000),
                None => (level, 200),
            };
            let choice =
                engine.choose(game.position(), level, seed, &Limits::nodes(nodes)).unwrap();
            assert_eq!(game.position().foul(choice.cell), None, "seed {seed}");
            if let (None, Value::Win { plies }) = (winner, choice.value) {
                (winner, announced) = (Some(side), announced + usize::from(plies > 5));
            }
            game.play(choice.cell).unwrap();
        }
        assert!(
            winner.is_none() || game.ending().unwrap().result.winner() == winner,
            "seed {seed}"
        );
    }
    assert!(announced >= 10, "only {announced} long wins were announced");
}

#[test]
fn white_wins_where_black_may_not_block() {
    let trap = position("renju", "f8 d4 g8 e5 h9 f6 h10 o1 c3");
    let choice = engine().choose(&trap, Level::MAX, 0, &Limits::nodes(100)).unwrap();
    assert_eq!((choice.cell.to_string(), choice.value), ("g7".into(), Value::Win { plies: 3 }));
}

#[test]
fn a_threat_is_named_by_the_rules_in_force() {
    let h8 = "h8".parse().unwrap();
    for (moves, expected) in [
        (
            "f8 a1 g8 c1 h6 e1 h7 g1",
            [Threat::DoubleThree, Threat::DoubleThree, Threat::None, Threat::DoubleThree],
        ),
        ("e8 a1 f8 c1 g8 e1 i8 g1 j8 i1", [Threat::Win, Threat::None, Threat::None, Threat::None]),
        ("e8 c8 f8 a1 g8 c1", [Threat::Fork, Threat::Fork, Threat::Fork, Threat::Four]),
    ] {
        let positions = ["gomoku", "standard", "renju", "caro"].map(|rules| position(rules, moves));
        assert_eq!(positions.map(|position| threat(&position, h8, Side::X)), expected, "{moves}");
        let listed = positions
            .map(|position| threats(&position, Side::X).into_iter().find(|found| found.0 == h8));
        assert_eq!(listed.map(|found| found.map_or(Threat::None, |found| found.1)), expected);
    }
}

#[test]
fn each_depth_is_heard_and_listening_changes_nothing() {
    let (position, limits) = (position("gomoku", "e2 d6 f3"), Limits::nodes(20_000));
    let mut heard = Vec::new();
    let choice = engine()
        .choose_with(&position, Level::MAX, 1, &limits, &mut |so_far| heard.push(so_far.clone()));
    assert_eq!(choice, engine().choose(&position, Level::MAX, 1, &limits));
    assert!(heard.iter().map(|so_far| so_far.depth).eq(1..=choice.unwrap().depth));
    assert!(heard.iter().all(|so_far| so_far.line[0] == so_far.cell));
    let mut shallow = engine();
    shallow.limit_depth(Some(3));
    assert_eq!(shallow.choose(&position, Level::MAX, 1, &Limits::default()).unwrap().depth, 3);
}

#[test]
fn the_best_lines_are_the_best_moves_in_order() {
    let three = position("gomoku", "h8 h9 i8 a15 j8");
    let lines = engine().best_lines(&three, 3, &Limits::nodes(5000));
    let mut blocks = [lines[0].cell, lines[1].cell];
    blocks.sort();
    assert_eq!(blocks[..], parse_moves("g8 k8").unwrap());
    assert!(lines.len() == 3 && matches!(lines[2].value, Value::Loss { .. }));
    for seed in 0..100 {
        let (position, limits) = (*random_endgame(seed, 6).position(), Limits::default());
        let all = engine().analyze(&position, &limits).unwrap().cells;
        let best = engine().best_lines(&position, 2, &limits);
        assert!(best.iter().map(|line| line.value).eq(all.iter().take(2).map(|cell| cell.1)));
    }
}

#[test]
fn swap2_stones_are_varied_even_and_go_on_from_any_start() {
    let (mut engine, limits) = (engine(), Limits::nodes(20_000));
    let mut seen = std::collections::HashSet::new();
    for (seed, (start, stones)) in
        (0..).zip([("", 3), ("", 3), ("", 3), ("b2", 3), ("h8 i9 g9", 5), ("h8 h9 m12 i9", 5)])
    {
        let before = position("standard", start);
        let more = engine.swap2_stones(&before, seed, &limits);
        assert_eq!(more, engine.swap2_stones(&before, seed, &limits));
        let moves = [parse_moves(start).unwrap(), more].concat();
        let game = Game::from_moves(Rules::STANDARD, &moves).unwrap();
        assert!(imbalance(&mut engine, game.position(), &limits) < 200, "{moves:?}");
        assert!(moves.len() == stones && seen.insert(moves));
    }
}

#[test]
fn swap2_takes_the_side_that_stands_better() {
    for (moves, step, expected) in [
        ("h8 a1 i8", Swap2Step::Choose, Swap2Choice::X),
        ("a1 h8 o15 i8 a15", Swap2Step::ChooseAgain, Swap2Choice::O),
    ] {
        for level in [Level::MIN, Level::MAX] {
            let choice = engine().swap2_choice(
                &position("standard", moves),
                step,
                level,
                0,
                &Limits::nodes(5000),
            );
            assert_eq!(choice, expected, "{moves}");
        }
    }
}
