//! `inarow report`.

use inarow_arena::report::{self, BoardSource, Options};
use inarow_server::{BOARD_SCRIPT, BOARD_STYLE};

use super::job;

pub(super) const EXAMPLES: &str = "\
Examples:
  inarow report shard-*.jsonl --sprt 0,10
  inarow report games.jsonl --lost-by new --sgf losses.sgf
  inarow report class.jsonl --html class.html --csv grades.csv --losses losses";

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(Flags { options, json }: Flags) -> anyhow::Result<()> {
    let board = BoardSource { script: BOARD_SCRIPT, style: BOARD_STYLE };
    let summary = job::run("games", |control| report::run(options, board, control))?;
    summary.map_or(Ok(()), |summary| job::print_summary(&summary, json))
}
