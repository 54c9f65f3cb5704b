//! `inarow report`: one summary of any number of record files.

mod export;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use self::export::{Exporter, Exports};
use super::results::{self, Played, Sprt, Tally};
use crate::failure::{bad_input, warn};
use crate::{progress, records};

pub(super) const EXAMPLES: &str = "\
Examples:
  inarow report shard-*.jsonl --sprt 0,10
  inarow report games.jsonl --lost-by new --sgf losses.sgf";

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Record files, or - for standard input. A game that is in several counts once
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Test whether the first of two players is ELO0 or ELO1 ahead
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Export")]
    exports: Exports,
}

pub(super) fn run(flags: Flags) -> anyhow::Result<()> {
    let mut exporter = Exporter::new(flags.exports)?;
    let (mut tally, mut seen, hasher) = (Tally::default(), HashSet::new(), RandomState::new());
    let (mut repeats, mut damaged) = (0_u64, 0);
    let spinner = progress::spinner();
    for path in &flags.files {
        spinner.set_message(inarow_protocol::text::printable(&path.display().to_string()));
        let mut games = records::read::<Played>(path)?;
        while let Some(played) = games.next().transpose()? {
            let inarow_protocol::Record { game, rules, x, o, moves, result, reason } =
                &played.record;
            if seen.insert(hasher.hash_one((
                &played.match_id,
                game,
                rules,
                x,
                o,
                moves,
                result,
                reason,
            ))) {
                tally.add(&played);
                exporter.add(&played)?;
            } else {
                repeats += 1;
            }
        }
        damaged += games.damaged();
    }
    drop(spinner);
    if tally.games() == 0 {
        let hint = if damaged > 0 { ": a record file has a JSON object on each line" } else { "" };
        let files = if let [file] = &flags.files[..] {
            file.display().to_string()
        } else {
            "these files".into()
        };
        return Err(bad_input(format!("there are no games in {files}{hint}")));
    }
    exporter.finish(&tally)?;
    if repeats > 0 {
        warn(format!(
            "games that were given more than once count once; {repeats} copies are left out"
        ));
    }
    if flags.sprt.is_some() && tally.player_count() != 2 {
        let count = tally.player_count();
        return Err(bad_input(format!(
            "--sprt compares two players, and these games have {count}"
        )));
    }
    results::print(&tally, flags.sprt, flags.json)
}
