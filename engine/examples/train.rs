//! Generates self-play games, fits the weights to them, and tests and tunes the result.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use inarow_engine::training::{self, PlayedGame, Schedule, Style, Tally};
use inarow_protocol::{Game, Rules, format_moves};

/// Trains inarow's engine. A STYLE is a comma-separated list of `nodes=N`, `weights=FILE` and
/// `NAME=N` for the numbers in src/search/tuning.rs.
#[derive(Parser)]
enum Command {
    /// Append self-play games to a file
    Play {
        out: PathBuf,
        #[arg(long)]
        games: u64,
        /// The first game's seed; the others follow it
        #[arg(long)]
        seed: u64,
        /// Boards to take in turn; repeat the flag for more
        #[arg(long, default_value = "gomoku")]
        rules: Vec<Rules>,
        #[arg(long, default_value = "nodes=2000", value_parser = style)]
        style: Style,
    },
    /// Fit the pattern weights to files of games
    FitPatterns { out: PathBuf, games: Vec<PathBuf> },
    /// Fit the network to files of games
    FitNetwork {
        out: PathBuf,
        games: Vec<PathBuf>,
        #[arg(long, default_value_t = 8)]
        epochs: usize,
        #[arg(long, default_value_t = 0.006)]
        rate: f32,
        #[arg(long, default_value_t = 0.05)]
        decay: f32,
        #[arg(long, default_value_t = 0.15)]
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

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_games(paths: &[PathBuf]) -> Result<Vec<PlayedGame>> {
    let mut games = Vec::new();
    for path in paths {
        let more = training::read_games(&read(path)?);
        games.extend(more.with_context(|| format!("{} is not a file of games", path.display()))?);
    }
    anyhow::ensure!(!games.is_empty(), "there are no games to fit");
    Ok(games)
}

fn main() -> Result<()> {
    let report = |line: String| eprintln!("{line}");
    match Command::parse() {
        Command::Play { out, games, seed, rules, style } => {
            let mut file = fs::File::options().create(true).append(true).open(out)?;
            for (seed, &rules) in (seed..seed + games).zip(rules.iter().cycle()) {
                file.write_all(&training::self_play(style, rules, seed).to_bytes())?;
            }
        }
        Command::FitPatterns { out, games } => {
            fs::write(out, training::fit_patterns(&read_games(&games)?, report))?;
        }
        Command::FitNetwork { out, games, epochs, rate, decay, choice_weight } => {
            let schedule = Schedule { epochs, rate, decay, choice_weight };
            fs::write(out, training::fit_network(&read_games(&games)?, schedule, report))?;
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
