//! Generations of self-play under one rule set. Each plays with the weights that were fitted to
//! those before it. What a stopped run has left in its folder is not done again.

use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::{Context, Error, Result};
use inarow_engine::training::{self, PlayedGame, Schedule, Style, Weights};
use inarow_protocol::Rules;

use crate::files::{read_games, read_weights, write_weights};
use crate::style::style;

/// Games are saved in batches of this many.
const BATCH: u64 = 200;

#[derive(Clone, Copy)]
pub struct Generation {
    pub games: u64,
    pub nodes: u64,
    pub fit: Fit,
}

#[derive(Clone, Copy)]
pub enum Fit {
    Patterns,
    /// A network from nothing, to the games of the last so many generations.
    Afresh {
        generations: usize,
        epochs: usize,
    },
    /// From the weights that the course began with, to the games of every generation.
    Onward,
}

pub struct Course {
    rules: Rules,
    folder: PathBuf,
    start: Weights,
    /// The latest.
    pub weights: Weights,
    /// By generation.
    pub played: Vec<Vec<PlayedGame>>,
}

impl Course {
    /// A folder that has been used keeps the weights that it began with.
    pub fn new(rules: Rules, folder: &Path, start: Weights) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let start = kept(&folder.join("start.bin"), || Ok(start))?;
        Ok(Self { rules, folder: folder.into(), start, weights: start, played: Vec::new() })
    }

    /// Plays and fits the next generation.
    pub fn advance(&mut self, generation: Generation) -> Result<()> {
        let (number, Generation { games, nodes, fit }) = (self.played.len(), generation);
        let [games_path, weights_path] =
            ["games", "weights"].map(|kind| self.folder.join(format!("{kind}-{number}.bin")));
        let style = style(&format!("nodes={nodes}"), self.rules, self.weights)?;
        let count = if weights_path.exists() { 0 } else { games };
        self.played.push(self.play(&games_path, style, count)?);
        self.weights = kept(&weights_path, || self.fit(fit).map_err(Error::msg))?;
        eprintln!("{}: {} games", weights_path.display(), self.played[number].len());
        Ok(())
    }

    fn fit(&self, fit: Fit) -> Result<Weights, String> {
        let report = |line: String| eprintln!("{line}");
        let (generations, start, schedule) = match fit {
            Fit::Patterns => return Ok(training::fit_patterns(&self.played.concat(), report)),
            Fit::Afresh { generations, epochs } => {
                (generations, None, Schedule { epochs, ..Schedule::AFRESH })
            }
            Fit::Onward => (self.played.len(), Some(self.start), Schedule::ONWARD),
        };
        let games = self.played[self.played.len() - generations..].concat();
        training::fit_network(self.rules, &games, start, schedule, report)
    }

    /// Fills a file up to `count` games. Each depends on its seed alone, so threads change nothing.
    fn play(&self, path: &Path, style: Style, count: u64) -> Result<Vec<PlayedGame>> {
        let mut file = fs::File::options().create(true).append(true).open(path)?;
        let (mut games, whole) = read_games(path)?;
        file.set_len(whole as u64)?;
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        let first_seed = 1_000_000 * self.played.len() as u64;
        for start in (games.len() as u64..count).step_by(BATCH as usize) {
            let seeds: Vec<u64> =
                (start..count.min(start + BATCH)).map(|at| first_seed + at).collect();
            let play = |&seed: &u64| training::self_play(style, self.board(seed), seed);
            let batch: Vec<PlayedGame> = thread::scope(|scope| {
                let shares = seeds.chunks(seeds.len().div_ceil(threads));
                let shares =
                    shares.map(|seeds| scope.spawn(move || Vec::from_iter(seeds.iter().map(play))));
                let shares: Vec<_> = shares.collect();
                shares.into_iter().flat_map(|share| share.join().expect("a game ends")).collect()
            });
            file.write_all(&batch.iter().flat_map(PlayedGame::to_bytes).collect::<Vec<_>>())?;
            games.extend(batch);
        }
        Ok(games)
    }

    /// Mostly 15×15, with a larger and a smaller board for the network to know their crowds and edges.
    fn board(&self, seed: u64) -> Rules {
        let side = [15, 15, 15, 20, 15, 15, 15, 11][seed as usize % 8];
        let rules =
            Rules::new(side, side, 5).and_then(|rules| rules.with_variant(self.rules.variant()));
        rules.expect("the board is within the limits")
    }
}

/// The weights in a file, which are made first if it is missing.
fn kept(path: &Path, make: impl FnOnce() -> Result<Weights>) -> Result<Weights> {
    if !path.exists() {
        write_weights(path, make()?)?;
    }
    read_weights(path)
}
