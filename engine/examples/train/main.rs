//! Generates self-play games, fits the weights to them, and tests and tunes the result.

mod course;
mod files;
mod recipe;
mod style;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Error, Result};
use clap::Parser;
use inarow_engine::training::{self, Aim, Schedule, Style, Tally, Weights};
use inarow_protocol::{Game, Rules, format_moves};

use course::{Course, Generation};
use files::{read_games, read_weights, write_weights};

/// Trains inarow's engine. A STYLE is a comma-separated list of `nodes=N`, `weights=FILE` and
/// `NAME=N` for the numbers in src/search/tuning.rs and src/search/proof/efforts.rs.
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
    /// Go on from the shipped weights of one rule set, and write each generation's to the folder
    More {
        /// Where the games and weights are kept; a run that was stopped goes on from them
        work: PathBuf,
        #[arg(long, default_value = "gomoku", value_parser = trainable)]
        rules: Rules,
        /// How many the folder is to have in the end
        #[arg(long)]
        generations: usize,
        /// The games of each new generation
        #[arg(long, default_value_t = recipe::ONWARD.games)]
        games: u64,
        #[arg(long, default_value_t = recipe::ONWARD.nodes)]
        nodes: u64,
    },
    /// Fit the network to files of games
    Fit {
        out: PathBuf,
        #[arg(required = true)]
        games: Vec<PathBuf>,
        #[arg(long, default_value = "gomoku", value_parser = trainable)]
        rules: Rules,
        /// The weights to start from [default: random ones]
        #[arg(long)]
        from: Option<PathBuf>,
        #[arg(long)]
        epochs: Option<usize>,
        #[arg(long)]
        rate: Option<f32>,
        #[arg(long)]
        decay: Option<f32>,
        #[arg(long)]
        choice_weight: Option<f32>,
    },
    /// Print balanced openings
    Book {
        count: usize,
        #[arg(long, default_value = "gomoku", value_parser = trainable)]
        rules: Rules,
        #[arg(long)]
        seed: u64,
        #[arg(long, default_value_t = 100_000)]
        nodes: u64,
    },
    /// Play two styles against each other, from both sides of each opening
    Duel {
        first: String,
        second: String,
        #[command(flatten)]
        openings: Openings,
    },
    /// Tune the search's numbers, starting from a style
    Tune {
        style: String,
        #[arg(long, default_value_t = 0.03)]
        rate: f64,
        #[command(flatten)]
        openings: Openings,
    },
    /// Count the wins that a style proves where self-play games first had a clear lead
    Prove {
        style: String,
        #[command(flatten)]
        leads: Leads,
    },
    /// Tune the prover's numbers on the same positions, starting from a style
    TuneProofs {
        style: String,
        #[arg(long, default_value_t = 0.03)]
        rate: f64,
        #[command(flatten)]
        leads: Leads,
    },
}

#[derive(clap::Args)]
struct Leads {
    /// A file of games, as `more` writes them
    games: PathBuf,
    /// The most positions
    #[arg(long)]
    count: usize,
    /// The rules that the games were played under
    #[arg(long, default_value = "gomoku", value_parser = trainable)]
    rules: Rules,
}

impl Leads {
    fn style(&self, text: &str) -> Result<Style> {
        style::style(text, self.rules, Weights::shipped(self.rules))
    }

    fn read(&self) -> Result<Vec<Game>> {
        let games = read_games(&self.games)?.0;
        let leads = games.iter().filter_map(training::first_clear_lead);
        Ok(leads.filter(|game| game.rules() == self.rules).take(self.count).collect())
    }
}

#[derive(clap::Args)]
struct Openings {
    /// The number of openings, each played twice
    #[arg(long)]
    pairs: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value = "gomoku", value_parser = trainable)]
    rules: Rules,
}

impl Openings {
    fn style(&self, text: &str) -> Result<Style> {
        style::style(text, self.rules, Weights::shipped(self.rules))
    }

    fn generate(&self) -> impl Iterator<Item = Game> {
        training::balanced_openings(self.rules, self.seed, 2000).take(self.pairs)
    }
}

fn trainable(text: &str) -> Result<Rules> {
    let rules: Rules = text.parse()?;
    anyhow::ensure!(!rules.has_gravity(), "the bot for gravity has no weights");
    Ok(rules)
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::All { work, out } => recipe::run(&work, &out)?,
        Command::More { work, rules, generations, games, nodes } => {
            let mut course = Course::new(rules, &work, Weights::shipped(rules))?;
            let generation = Generation { games, nodes, ..recipe::ONWARD };
            (0..generations).try_for_each(|_| course.advance(generation))?;
        }
        Command::Fit { out, games, rules, from, epochs, rate, decay, choice_weight } => {
            let games = games.iter().map(|path| Ok(read_games(path)?.0));
            let games = games.collect::<Result<Vec<_>>>()?.concat();
            let start = from.as_deref().map(read_weights).transpose()?;
            let usual = if start.is_some() { Schedule::ONWARD } else { Schedule::AFRESH };
            let schedule = Schedule {
                epochs: epochs.unwrap_or(usual.epochs),
                rate: rate.unwrap_or(usual.rate),
                decay: decay.unwrap_or(usual.decay),
                choice_weight: choice_weight.unwrap_or(usual.choice_weight),
            };
            let report = |line: String| eprintln!("{line}");
            let weights = training::fit_network(rules, &games, start, schedule, report);
            write_weights(&out, weights.map_err(Error::msg)?)?;
        }
        Command::Book { count, rules, seed, nodes } => {
            for game in training::balanced_openings(rules, seed, nodes).take(count) {
                writeln!(io::stdout(), "{}", format_moves(game.moves()))?;
            }
        }
        Command::Duel { first, second, openings } => {
            let (styles, mut tally) =
                ([openings.style(&first)?, openings.style(&second)?], Tally::default());
            openings.generate().for_each(|game| training::duel(styles, &game, &mut tally));
            println!("{tally}");
        }
        Command::Tune { style, rate, openings } => {
            let games: Vec<Game> = openings.generate().collect();
            tune(openings.style(&style)?, Aim::Games, &games, rate);
        }
        Command::Prove { style, leads } => {
            let (style, games) = (leads.style(&style)?, leads.read()?);
            let proven = games.iter().filter_map(|game| training::nodes_to_win(style, game));
            println!("{} of {} proven", proven.count(), games.len());
        }
        Command::TuneProofs { style, rate, leads } => {
            tune(leads.style(&style)?, Aim::Proofs, &leads.read()?, rate);
        }
    }
    Ok(())
}

/// Prints the numbers as a style, now and then and at the end.
fn tune(style: Style, aim: Aim, games: &[Game], rate: f64) {
    training::tune(style, aim, games, rate, |round, style| {
        if round % 200 == 0 || round == games.len() {
            let numbers = style.numbers(aim).into_iter().map(|(name, n)| format!("{name}={n}"));
            println!("{round}: {}", numbers.collect::<Vec<_>>().join(","));
        }
    });
}
