//! `inarow check`.

mod grades;
mod page;
mod text;
mod words;

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use inarow_arena::check::{self, Failure, Options, Scorecard};
use inarow_arena::output::{self, Output, Stems, file_stem};
use serde_json::{Value, json};

use super::job;

pub(super) const EXAMPLES: &str = "\
Examples:
  inarow check script:minimax.py
  inarow check script:mine.py --rules 4,4,4 --sample 200
  inarow check --players class --csv grades.csv --pages feedback";

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    options: Options,
    /// Print every failure, in one JSON object for each player
    #[arg(long)]
    json: bool,
    /// Write the grades: a row for each player and each entry of a folder
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page for each player into this folder, which shows only their own wrong moves
    #[arg(long, value_name = "DIR")]
    pages: Option<PathBuf>,
}

pub(super) fn run(Flags { options, json, csv, pages }: Flags) -> anyhow::Result<()> {
    output::check(&Vec::from_iter(&csv), &[])?;
    // A slip in a path should not come to light only after the whole class has been asked.
    let grades = csv.as_deref().map(Output::create).transpose()?;
    if let Some(folder) = &pages {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    let outputs = Vec::from_iter(csv.iter().chain(&pages).map(PathBuf::as_path));
    let cards =
        job::run_until_signal("positions", |control| check::run(options, &outputs, control))?;
    if let Some(mut file) = grades {
        file.write(grades::of(&cards))?;
        file.finish()?;
    }
    if let Some(folder) = &pages {
        let mut stems = Stems::default();
        for card in &cards {
            let name = stems.unique(&file_stem(&card.name)) + ".html";
            output::write_in(folder, &name, &page::of(card))?;
        }
    }
    let text = if json {
        cards.iter().map(|card| format!("{}\n", to_json(card))).collect()
    } else {
        text::of(&cards)
    };
    anstream::stdout().write_all(text.as_bytes())?;
    let wrong: usize = cards.iter().map(|card| card.failures.len()).sum();
    let broken = cards.iter().filter(|card| card.problem.is_some()).count();
    ensure!(wrong == 0, "wrong moves: {wrong}");
    ensure!(broken == 0, "entries that did not run: {broken}");
    Ok(())
}

fn to_json(
    Scorecard { name, path, problem, positions, unasked, unproven, failures }: &Scorecard,
) -> Value {
    let failure = |Failure { game, played, best, kind, story, .. }: &Failure| {
        json!({"moves": game.moves(), "played": played, "best": best,
            "rules": game.rules(), "kind": kind.names().0, "fault": story})
    };
    json!({"name": name, "positions": positions, "wrong": failures.len(), "unproven": unproven,
        "unasked": unasked, "path": path.as_ref().map(|it| it.to_string_lossy()), "problem": problem,
        "failures": failures.iter().map(failure).collect::<Value>()})
}
