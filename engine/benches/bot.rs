//! Times the bot: a move of tic-tac-toe, the first move after starting, and how well it keeps a limit.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use inarow_engine::{Engine, Limits, Options, opening};
use inarow_protocol::{Game, Level, Position, Rules};

fn main() {
    // First, while no table has been built.
    let mut game = Game::new(Rules::GOMOKU);
    game.play("h8".parse().expect("h8 is a cell")).expect("h8 is free");
    let ready = time(&mut Engine::new(Options::default()), game.position(), &Limits::nodes(1));
    println!("first gomoku move of a new process: {ready:.1?}");

    let mut positions = Vec::new();
    live_positions(&mut Game::new(Rules::TICTACTOE), &mut HashSet::new(), &mut positions);
    let mut engine = Engine::new(Options::default());
    // A node limit makes each search start from an empty table.
    let cold = Limits::nodes(u64::MAX);
    let times: Vec<_> = positions.iter().map(|at| time(&mut engine, at, &cold)).collect();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    println!("a 3×3 move from an empty table, over {} positions: {mean:.1?}", times.len());
    println!("the first 3×3 move: {:.1?}", times[0]);

    for millis in [10, 100] {
        let longest = longest_move(Duration::from_millis(millis));
        println!("longest move with {millis} ms allowed: {longest:.1?}");
    }
}

fn time(engine: &mut Engine, position: &Position, limits: &Limits) -> Duration {
    let started = Instant::now();
    std::hint::black_box(engine.choose(position, Level::MAX, 0, limits));
    started.elapsed()
}

fn live_positions(game: &mut Game, seen: &mut HashSet<String>, found: &mut Vec<Position>) {
    let position = *game.position();
    if game.ending().is_none() && seen.insert(format!("{position:?}")) {
        found.push(position);
        for cell in position.free_cells() {
            game.play(cell).expect("the cell is free");
            live_positions(game, seen, found);
            game.undo();
        }
    }
}

fn longest_move(allowed: Duration) -> Duration {
    let (mut engine, limits) = (Engine::new(Options::default()), Limits::time(allowed));
    let mut longest = Duration::ZERO;
    for rules in ["7,7,5", "15,15,5", "20,20,5", "20,20,8"] {
        let rules = rules.parse().expect("the rules are valid");
        let mut game = Game::from_moves(rules, &opening(rules, 0, 0)).expect("an opening is legal");
        while game.ending().is_none() && game.moves().len() < 30 {
            let started = Instant::now();
            let choice = engine.choose(game.position(), Level::MAX, 0, &limits);
            longest = longest.max(started.elapsed());
            game.play(choice.expect("a cell is free").cell).expect("the bot picks a free cell");
        }
    }
    longest
}
