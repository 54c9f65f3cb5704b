//! Times the solver on files of Connect Four positions, on one thread with 64 MB and no book.
//!
//! A line is a position's columns from 0, a space and its score, as in Pascal Pons's test sets. Every
//! answer is held to that score. With no file, it solves the empty board. `--bot` times level 5 instead.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Parser;
use inarow_engine::solver::Solver;
use inarow_engine::{Engine, Limits, Options, Value};
use inarow_protocol::{Game, Level, Position, Rules, Side, format_moves};

/// cargo bench -p inarow-engine --bench connect4 -- [FILE]...
#[derive(Parser)]
struct Flags {
    files: Vec<String>,
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// Give level 5 a second in so many random positions of 7 to 12 stones, where the book ends
    #[arg(long, value_name = "N")]
    bot: Option<usize>,
    /// cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> anyhow::Result<()> {
    let Flags { files, threads, bot, .. } = Flags::parse();
    if let Some(count) = bot {
        time_bot(count, threads);
    } else if files.is_empty() {
        time("the empty board", " 1", threads)?;
    }
    for file in &files {
        time(
            file,
            &std::fs::read_to_string(file).with_context(|| format!("cannot read {file}"))?,
            threads,
        )?;
    }
    Ok(())
}

/// A proven value means that the move keeps the position's outcome.
fn time_bot(count: usize, threads: usize) {
    let (mut rng, limits) = (fastrand::Rng::with_seed(1), Limits::time(Duration::from_secs(1)));
    let (mut asked, mut proven, mut longest) = (0, 0, Duration::ZERO);
    while asked < count {
        let mut game = Game::new(Rules::CONNECT4);
        for _ in 0..rng.usize(7..=12) {
            let cell = game.position().landing(rng.u8(..7));
            cell.inspect(|&cell| _ = game.play(cell));
        }
        // Where a side can win at once, the move takes no thought.
        let position = game.position();
        let can_win = |side| position.legal_cells().any(|cell| position.would_win(cell, side));
        if game.ending().is_some() || Side::BOTH.into_iter().any(can_win) {
            continue;
        }
        let (start, mut engine) =
            (Instant::now(), Engine::new(Options { memory: 64 << 20, threads }));
        let choice = engine.choose(position, Level::MAX, 0, &limits);
        (asked, longest) = (asked + 1, longest.max(start.elapsed()));
        if choice.is_some_and(|choice| choice.value.is_proven()) {
            proven += 1;
        } else {
            println!("not proven after {}", format_moves(game.moves()));
        }
    }
    println!("{proven} of {asked} moves are proven; the longest took {} ms", longest.as_millis());
}

fn time(name: &str, lines: &str, threads: usize) -> anyhow::Result<()> {
    let (start, mut solver, mut nodes) = (Instant::now(), Solver::new(64 << 20, threads), 0);
    for line in lines.lines() {
        let (columns, score) = line.split_once(' ').context("a line has no score")?;
        let drop = |position: Position, digit: u8| {
            position.after(position.landing(digit.checked_sub(b'0')?)?).ok()
        };
        let position = columns.bytes().try_fold(Position::new(Rules::CONNECT4), drop);
        let position = position.with_context(|| format!("{columns} is no position"))?;
        let to_score = |plies: u16| (position.free_count() as i32 + 2 - i32::from(plies)) / 2;
        let found = match solver.value(&position, &Limits::default()).context("the game is over")? {
            Value::Win { plies } => to_score(plies),
            Value::Loss { plies } => -to_score(plies),
            _ => 0,
        };
        ensure!(found == score.trim().parse::<i32>()?, "{line}: the solver says {found}");
        nodes += solver.progress().nodes();
    }
    println!(
        "{name}: {:.2} s, {:.1} million nodes",
        start.elapsed().as_secs_f64(),
        nodes as f64 / 1e6
    );
    Ok(())
}
