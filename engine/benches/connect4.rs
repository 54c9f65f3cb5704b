//! Times the solver on files of Connect Four positions, on one thread with 64 MB and no book.
//!
//! A line is a position's columns from 0, a space and its score, as in Pascal Pons's test sets. Every
//! answer is held to that score. With no file, it solves the empty board.

use std::time::Instant;

use anyhow::{Context, ensure};
use clap::Parser;
use inarow_engine::solver::Solver;
use inarow_engine::{Limits, Value};
use inarow_protocol::{Position, Rules};

/// cargo bench -p inarow-engine --bench connect4 -- [FILE]...
#[derive(Parser)]
struct Flags {
    files: Vec<String>,
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> anyhow::Result<()> {
    let Flags { files, threads, .. } = Flags::parse();
    if files.is_empty() {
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
