//! The bot from outside: perfect where it can be, honest about what it has proven, and repeatable.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Level, Outcome, Position, Rules, Side, parse_moves};

use super::{Engine, Options};
use crate::solver::Solver;
use crate::testing::{RULE_SETS, random_game, random_rules};
use crate::{Choice, Limits, Value, opening};

fn game(rules: &str, moves: &str) -> Game {
    Game::from_moves(rules.parse().unwrap(), &parse_moves(moves).unwrap()).unwrap()
}

fn choice(game: &Game, seed: u64, limits: &Limits) -> Choice {
    Engine::new(Options::default()).choose(game.position(), Level::MAX, seed, limits).unwrap()
}

fn cells(names: &str) -> HashSet<Cell> {
    parse_moves(names).unwrap().into_iter().collect()
}

fn exact_values(solver: &mut Solver, position: &Position) -> HashMap<Cell, Value> {
    solver.analyze(position, &Limits::default()).unwrap().cells.into_iter().collect()
}

/// Every position of tic-tac-toe that is still in play.
fn tictactoe_positions() -> Vec<Position> {
    let (mut seen, mut games) = (HashSet::new(), vec![Game::new(Rules::TICTACTOE)]);
    let mut positions = Vec::new();
    while let Some(game) = games.pop() {
        if game.ending().is_none() && seen.insert(game.position().stones().collect::<Vec<_>>()) {
            positions.push(*game.position());
            games.extend(game.position().free_cells().map(|cell| {
                let mut next = game.clone();
                next.play(cell).unwrap();
                next
            }));
        }
    }
    positions
}

#[test]
fn every_tictactoe_move_wins_fastest_or_loses_slowest() {
    let (mut engine, mut solver) = (Engine::new(Options::default()), Solver::new(1 << 20, 1));
    let positions = tictactoe_positions();
    assert_eq!(positions.len(), 4520);
    for (position, seed) in positions.iter().zip(0..) {
        let values = exact_values(&mut solver, position);
        let choice = engine.choose(position, Level::MAX, seed, &Limits::default()).unwrap();
        assert_eq!(Some(&values[&choice.cell]), values.values().max(), "{position:?}");
        assert_eq!(choice.value, values[&choice.cell], "{position:?}");
    }
}

#[test]
fn a_move_is_named_when_every_move_loses() {
    let lost = game("3,3,3", "b2 b1 a1");
    assert_eq!(choice(&lost, 0, &Limits::default()).value, Value::Loss { plies: 4 });
    assert_eq!(choice(&lost, 0, &Limits::default()).cell, "c3".parse().unwrap());
}

#[test]
fn every_equal_move_is_played_and_none_that_a_cut_off_made_look_equal() {
    for (moves, equals) in [("b2", "a1 c1 a3 c3"), ("a1 b2 c3", "b1 a2 c2 b3")] {
        let game = game("3,3,3", moves);
        let played = (0..60).map(|seed| choice(&game, seed, &Limits::default()).cell);
        assert_eq!(played.collect::<HashSet<_>>(), cells(equals), "after {moves}");
    }
}

#[test]
fn small_boards_are_played_perfectly() {
    let (mut engine, mut solver) = (Engine::new(Options::default()), Solver::new(16 << 20, 1));
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let (rules, free) = (random_rules(&mut rng, 5), rng.usize(10..=16));
        let position = *random_game(&mut rng, rules, free).position();
        let values = exact_values(&mut solver, &position);
        let choice = engine.choose(&position, Level::MAX, seed, &Limits::default()).unwrap();
        assert_eq!(Some(&values[&choice.cell]), values.values().max(), "seed {seed}");
    }
}

#[test]
fn gomoku_threats_are_taken_answered_and_made() {
    for (what, moves, good) in [
        ("wins before it blocks", "h8 h9 i8 i9 j8 j9 k8 k9", "g8 l8"),
        ("blocks a four", "h8 g8 i8 a1 j8 a3 k8", "l8"),
        ("answers an open three", "h8 a1 i8 a15 j8", "g8 k8"),
        ("makes a four with an open three", "h8 g8 i8 a1 j8 a15 k9 o1 k10 o15", "k8"),
    ] {
        for rules in ["15,15,5", "20,20,5"] {
            let played = choice(&game(rules, moves), 0, &Limits::nodes(5000)).cell;
            assert!(cells(good).contains(&played), "{what} on {rules}: {played}");
        }
    }
}

#[test]
fn an_announced_win_is_won_in_time_on_large_boards() {
    let mut announced = 0;
    for (rules, seed) in ["15,15,5", "20,20,5", "9,9,4", "13,13,6"].iter().cycle().zip(0..16) {
        let rules: Rules = rules.parse().unwrap();
        let mut game = Game::from_moves(rules, &opening(rules, seed, 0)).unwrap();
        let mut engine = Engine::new(Options::default());
        let mut promise: Option<(Side, usize)> = None;
        while let Some(side) = game.turn().filter(|_| game.moves().len() < 80 || promise.is_some())
        {
            // Once a win is announced, both sides search far more than it took to find.
            let nodes = if promise.is_some() { 30_000 } else { [2000, 200][side as usize] };
            let limits = Limits::nodes(nodes);
            let choice = engine.choose(game.position(), Level::MAX, seed, &limits).unwrap();
            promise = promise.or(match choice.value {
                Value::Win { plies } => Some((side, plies.into())),
                Value::Loss { plies } => Some((!side, plies.into())),
                _ => None,
            });
            game.play(choice.cell).unwrap();
        }
        if let Some((winner, plies)) = promise {
            let result = game.ending().map(|ending| ending.result);
            assert_eq!(result, Some(Outcome::win_for(winner)), "{rules}: {:?}", game.moves());
            announced += usize::from(plies > 5);
        }
    }
    assert!(announced >= 5, "only {announced} long wins were announced");
}

#[test]
fn a_search_limited_by_nodes_does_not_depend_on_earlier_ones() {
    let (mut used, limits) = (Engine::new(Options::default()), Limits::nodes(3000));
    for game in [game("15,15,5", "h8 i9 g9"), game("6,6,4", "c3 d4"), game("15,15,5", "h8 i9")] {
        used.choose(game.position(), Level::MAX, 1, &Limits::time(Duration::from_millis(10)));
        let again = used.choose(game.position(), Level::MAX, 7, &limits).unwrap();
        assert_eq!(again, choice(&game, 7, &limits));
    }
}

#[test]
fn a_stopped_search_still_names_a_free_cell_on_any_number_of_threads() {
    let limits = Limits::default();
    limits.stop.raise();
    for (threads, game) in [(1, game("7,7,5", "d4")), (3, game("15,15,5", "h8 i9"))] {
        let mut engine = Engine::new(Options { threads, memory: 1 << 20 });
        let choice = engine.choose(game.position(), Level::MAX, 0, &limits).unwrap();
        assert_eq!(game.position().at(choice.cell), None);
    }
}

#[test]
fn a_forced_move_takes_no_search() {
    let four = game("15,15,5", "h8 g8 i8 a1 j8 a3 k8");
    assert!(choice(&four, 0, &Limits::time(Duration::from_secs(600))).nodes < 500);
}

#[test]
fn a_win_that_is_announced_in_a_game_is_announced_until_it_is_won() {
    let mut announced = 0;
    for (index, rules) in (0..60).zip(RULE_SETS.into_iter().cycle()) {
        let mut game = Game::from_moves(rules, &opening(rules, 0, index)).unwrap();
        let mut engines = [(); 2].map(|()| Engine::for_games(Options::default()));
        let mut winner = None;
        while let Some(side) = game.turn().filter(|_| winner.is_some() || game.moves().len() < 60) {
            let (engine, limits) = (&mut engines[side as usize], Limits::nodes(2000));
            let choice = engine.choose(game.position(), Level::MAX, index, &limits).unwrap();
            let is_won = matches!(choice.value, Value::Win { .. });
            assert!(is_won || winner != Some(side), "{rules}: {:?}", game.moves());
            winner = winner.or(is_won.then_some(side));
            game.play(choice.cell).unwrap();
        }
        assert_eq!(game.ending().and_then(|ending| ending.result.winner()), winner);
        announced += usize::from(winner.is_some());
    }
    assert!(announced >= 25, "only {announced} wins");
}

#[test]
fn the_table_stays_within_its_memory() {
    let mut engine = Engine::new(Options { memory: 1 << 16, threads: 1 });
    engine.choose(game("15,15,5", "h8").position(), Level::MAX, 0, &Limits::nodes(50_000));
    assert!((1..=1 << 16).contains(&(engine.table.bytes() + engine.workers[0].proofs.bytes())));
}

#[test]
fn level_three_takes_and_blocks_wins_but_misses_some_forks() {
    let (mut engine, mut solver) = (Engine::new(Options::default()), Solver::new(1 << 20, 1));
    let (level, mut slips) = (Level::try_from(3).unwrap(), 0);
    for (position, seed) in tictactoe_positions().iter().zip(0..) {
        let values = exact_values(&mut solver, position);
        let best = *values.values().max().unwrap();
        let played =
            values[&engine.choose(position, level, seed, &Limits::default()).unwrap().cell];
        if best == (Value::Win { plies: 1 }) || played == (Value::Loss { plies: 2 }) {
            assert_eq!(played, best, "{position:?}");
        }
        slips += usize::from(matches!(played, Value::Loss { .. }) && best >= Value::Draw);
    }
    assert!((30..1000).contains(&slips), "{slips} slips");
}
