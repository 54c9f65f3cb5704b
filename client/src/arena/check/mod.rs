//! `inarow check`.

mod text;

use std::io::Write;

use anyhow::ensure;
use inarow_arena::check::{self, Failure, Options, Scorecard};
use serde_json::{Value, json};

use super::job;

pub(super) const EXAMPLES: &str = "\
Examples:
  inarow check script:minimax.py
  inarow check script:mine.py --rules 4,4,4 --sample 200
  inarow check --players class";

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    options: Options,
    /// Print every failure, in one JSON object for each player
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Flags { options, json }: Flags) -> anyhow::Result<()> {
    let cards = job::run_until_signal("positions", |control| check::run(options, control))?;
    let text = if json {
        cards.iter().map(|card| format!("{}\n", to_json(card))).collect()
    } else {
        text::of(&cards)
    };
    anstream::stdout().write_all(text.as_bytes())?;
    let wrong: usize = cards.iter().map(|card| card.failures.len()).sum();
    ensure!(wrong == 0, "wrong moves: {wrong}");
    Ok(())
}

fn to_json(Scorecard { name, positions, unasked, unproven, failures }: &Scorecard) -> Value {
    let failure = |Failure { game, played, best, kind, story, .. }: &Failure| {
        json!({"moves": game.moves(), "played": played, "best": best,
            "rules": game.rules(), "kind": kind.names().0, "fault": story})
    };
    json!({"name": name, "positions": positions, "wrong": failures.len(), "unproven": unproven,
        "unasked": unasked, "failures": failures.iter().map(failure).collect::<Value>()})
}
