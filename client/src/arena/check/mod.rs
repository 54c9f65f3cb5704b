//! `inarow check`.

mod text;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use clap::value_parser;
use inarow_arena::check::{self, Failure, Options, Positions, Scorecard};
use inarow_arena::millis;
use inarow_protocol::{Game, Rules};
use serde_json::{Value, json};

use super::job;
use super::players::{PatienceFlags, PlayerFlags};
use crate::failure::bad_input;

const MAX_POSITIONS: u32 = 1_000_000;

pub(super) const EXAMPLES: &str = "\
Examples:
  inarow check script:minimax.py
  inarow check script:mine.py --rules 4,4,4 --sample 200
  inarow check --players class";

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    players: PlayerFlags,
    /// tictactoe, gomoku, standard, renju, caro, or WIDTH,HEIGHT,RUN
    #[arg(long, default_value = "tictactoe")]
    rules: Rules,
    /// Ask this many positions from random games [default: all on 3 by 3, and else 500]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_POSITIONS.into()))]
    sample: Option<u32>,
    /// Ask this file's positions: JSON lines with "moves", and "rules" unless --rules says
    #[arg(long, value_name = "FILE", conflicts_with = "sample")]
    positions: Option<PathBuf>,
    /// Picks the sample, and fixes the built-in players' choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Time for each move [default: 1000 for a player that has no other limit]
    #[arg(long, value_name = "MS", value_parser = millis::<1>)]
    movetime: Option<Duration>,
    #[command(flatten)]
    patience: PatienceFlags,
    /// Keep each program's conversation in this folder
    #[arg(long, value_name = "DIR")]
    log: Option<PathBuf>,
    /// Print every failure, in one JSON object for each player
    #[arg(long)]
    json: bool,
}

pub(super) fn run(flags: Flags) -> anyhow::Result<()> {
    let Flags { rules, seed, log, movetime: move_time, .. } = flags;
    let positions = match &flags.positions {
        Some(path) => Positions::Given(read(path, rules)?),
        None => Positions::Made(rules, flags.sample.map(|count| count as usize)),
    };
    let (players, patience) = (flags.players.read()?, flags.patience.into());
    let options = Options { players, positions, seed, move_time, patience, log };
    let cards = job::run_until_signal("positions", |control| check::run(options, control))?;
    let text = if flags.json {
        cards.iter().map(|card| format!("{}\n", to_json(card))).collect()
    } else {
        text::of(&cards)
    };
    anstream::stdout().write_all(text.as_bytes())?;
    let wrong: usize = cards.iter().map(|card| card.failures.len()).sum();
    ensure!(wrong == 0, "wrong moves: {wrong}");
    Ok(())
}

fn read(path: &Path, rules: Rules) -> anyhow::Result<Vec<Game>> {
    let mut games = Vec::new();
    for line in inarow_records::lines(path)? {
        let line = line?;
        let at_line =
            |cause| bad_input(format!("{}, line {}: {cause}", path.display(), line.number));
        if games.len() == MAX_POSITIONS as usize {
            return Err(at_line(format!("a file may hold at most {MAX_POSITIONS} positions")));
        }
        let game = inarow_records::parse_position(&line.text, rules);
        games.push(game.map_err(|cause| at_line(cause.to_string()))?);
    }
    Ok(games)
}

fn to_json(Scorecard { name, positions, unasked, unproven, failures }: &Scorecard) -> Value {
    let failure = |Failure { game, played, best, kind, story, .. }: &Failure| {
        json!({"moves": game.moves(), "played": played, "best": best,
            "rules": game.rules(), "kind": kind.names().0, "fault": story})
    };
    json!({"name": name, "positions": positions, "wrong": failures.len(), "unproven": unproven,
        "unasked": unasked, "failures": failures.iter().map(failure).collect::<Value>()})
}
