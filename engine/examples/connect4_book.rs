//! Makes the book of Connect Four's openings with the solver. `docs/connect4.md` has the command.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::Parser;
use inarow_engine::BookRecipe;

#[derive(Parser)]
struct Flags {
    /// The file to write
    file: PathBuf,
    /// Hold every position with up to so many stones
    #[arg(long, default_value_t = 8)]
    stones: u32,
    /// Go on from any later position that takes more nodes than these
    #[arg(long, default_value_t = 1_500_000)]
    hard_nodes: u64,
    /// The solver's table, in MiB
    #[arg(long, default_value_t = 8192)]
    memory: usize,
    #[arg(long, default_value_t = 1)]
    threads: usize,
}

fn main() -> anyhow::Result<()> {
    let Flags { file, stones, hard_nodes, memory, threads } = Flags::parse();
    let (start, mut next_report) = (Instant::now(), Duration::ZERO);
    let recipe = BookRecipe { stones, hard_nodes, memory: memory << 20, threads };
    let book = recipe.make(&mut |positions, nodes| {
        if start.elapsed() >= next_report {
            eprintln!(
                "{} s: {positions} positions, {} million nodes",
                start.elapsed().as_secs(),
                nodes / 1_000_000
            );
            next_report += Duration::from_secs(30);
        }
    });
    println!("{} positions in {} s", book.len(), start.elapsed().as_secs());
    std::fs::write(&file, book).with_context(|| format!("cannot write {}", file.display()))
}
