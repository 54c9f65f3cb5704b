//! Makes the book of Connect Four's openings with the solver. `docs/internals/engine.md` has the
//! command.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;
use clap::Parser;
use inarow_engine::BookRecipe;

#[derive(Parser)]
struct Flags {
    /// The file to write
    file: PathBuf,
    /// Keep each score in this file as it is found, and start from those that are there
    #[arg(long, default_value = "target/connect4-scores.json")]
    scores: PathBuf,
    /// Hold every position with up to so many stones
    #[arg(long, default_value_t = 8)]
    stones: u32,
    /// Go on from any later position that takes more nodes than these
    #[arg(long, default_value_t = 1_500_000)]
    hard_nodes: u64,
    #[arg(long, default_value_t = 2)]
    threads: usize,
}

fn main() -> anyhow::Result<()> {
    let Flags { file, scores, stones, hard_nodes, threads } = Flags::parse();
    let cannot_read = || format!("cannot read {}", scores.display());
    let journal = File::options().read(true).append(true).create(true).open(&scores);
    let mut journal = journal.with_context(cannot_read)?;
    let earlier = serde_json::Deserializer::from_reader(BufReader::new(&journal)).into_iter();
    let earlier: Vec<Vec<_>> = earlier.collect::<Result<_, _>>().with_context(cannot_read)?;
    let start = Instant::now();
    let book = BookRecipe { stones, hard_nodes, threads }.make(earlier.concat(), |batch, left| {
        let line = format!("{}\n", serde_json::json!(batch));
        if let Err(error) = journal.write_all(line.as_bytes()) {
            eprintln!("cannot write {}: {error}", scores.display());
        }
        eprintln!("{} s: {left} positions are left in this pass", start.elapsed().as_secs());
    });
    println!("{} positions in {} s", book.len(), start.elapsed().as_secs());
    std::fs::write(&file, book).with_context(|| format!("cannot write {}", file.display()))
}
