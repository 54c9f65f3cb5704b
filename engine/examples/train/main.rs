//! Generates self-play games, fits the weights to them, and tests and tunes the result.

mod files;
mod recipe;

use std::io::Write;
use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use inarow_engine::training::{self, Schedule, Style, Tally};
use inarow_protocol::{Game, Rules, format_moves};

use files::{read, read_games};

/// Trains inarow's engine. A STYLE is a comma-separated list of `nodes=N`, `weights=FILE` and
/// `NAME=N` for the numbers in src/search/tuning.rs.
#[derive(Parser)]
enum Command {
    /// Make the shipped weights from nothing, by generations of self-play
    All {
        /// Where the games are kept; a run that was stopped goes on from them
        #[arg(long, default_value = "target/training")]
        work: PathBuf,
        #[arg(long, default_value = "engine/weights")]
        out: PathBuf,
    },
    /// Fit the network to files of games
    Fit {
        out: PathBuf,
        #[arg(required = true)]
        games: Vec<PathBuf>,
        #[arg(long, default_value_t = Schedule::USUAL.epochs)]
        epochs: usize,
        #[arg(long, default_value_t = Schedule::USUAL.rate)]
        rate: f32,
        #[arg(long, default_value_t = Schedule::USUAL.decay)]
        decay: f32,
        #[arg(long, default_value_t = Schedule::USUAL.choice_weight)]
        choice_weight: f32,
    },
    /// Print balanced gomoku openings
    Book {
        count: usize,
        #[arg(long)]
        seed: u64,
        #[arg(long, default_value_t = 100_000)]
        nodes: u64,
    },
    /// Play two styles against each other, from both sides of each opening
    Duel {
        #[arg(value_parser = style)]
        first: Style,
        #[arg(value_parser = style)]
        second: Style,
        #[command(flatten)]
        openings: Openings,
    },
    /// Tune the search's numbers, starting from a style
    Tune {
        #[arg(value_parser = style)]
        style: Style,
        #[arg(long, default_value_t = 0.03)]
        rate: f64,
        #[command(flatten)]
        openings: Openings,
    },
}

#[derive(clap::Args)]
struct Openings {
    /// The number of openings, each played twice
    #[arg(long)]
    pairs: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value = "gomoku")]
    rules: Rules,
}

impl Openings {
    fn generate(&self) -> impl Iterator<Item = Game> {
        training::balanced_openings(self.rules, self.seed, 2000).take(self.pairs)
    }
}

fn style(text: &str) -> Result<Style> {
    let mut style = Style::new(5000);
    for setting in text.split(',').filter(|setting| !setting.is_empty()) {
        match setting.split_once('=').context("a setting is NAME=VALUE")? {
            ("weights", path) => style.set_weights(&read(path.as_ref())?),
            (name, value) => style.set(name, value.parse()?),
        }
        .map_err(|cause| anyhow!("{setting}: {cause}"))?;
    }
    Ok(style)
}

fn main() -> Result<()> {
    let report = |line: String| eprintln!("{line}");
    match Command::parse() {
        Command::All { work, out } => recipe::run(&work, &out, report)?,
        Command::Fit { out, games, epochs, rate, decay, choice_weight } => {
            let games = games.iter().map(|path| read_games(path)).collect::<Result<Vec<_>>>()?;
            let schedule = Schedule { epochs, rate, decay, choice_weight };
            fs::write(out, training::fit_network(&games.concat(), schedule, report))?;
        }
        Command::Book { count, seed, nodes } => {
            for game in training::balanced_openings(Rules::GOMOKU, seed, nodes).take(count) {
                writeln!(io::stdout(), "{}", format_moves(game.moves()))?;
            }
        }
        Command::Duel { first, second, openings } => {
            let mut tally = Tally::default();
            openings.generate().for_each(|game| training::duel([first, second], &game, &mut tally));
            let Tally { wins, draws, losses } = tally;
            let games = f64::from(wins + draws + losses);
            let score = (f64::from(wins) + f64::from(draws) / 2.0) / games;
            println!("{wins} won, {draws} drawn, {losses} lost: {:.1}%", 100.0 * score);
        }
        Command::Tune { style, rate, openings } => {
            let openings: Vec<Game> = openings.generate().collect();
            training::tune(style, &openings, rate, |round, style| {
                if round % 200 == 0 || round == openings.len() {
                    let numbers =
                        style.numbers().into_iter().map(|(name, n)| format!("{name}={n}"));
                    println!("{round}: {}", numbers.collect::<Vec<_>>().join(","));
                }
            });
        }
    }
    Ok(())
}
