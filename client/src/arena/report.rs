//! `inarow report`.

use std::path::PathBuf;

use inarow_arena::Sprt;
use inarow_arena::report::{self, BoardSource, Exports, Options};
use inarow_records::Rows;
use inarow_server::{BOARD_SCRIPT, BOARD_STYLE};

use super::job;

pub(super) const EXAMPLES: &str = "\
Examples:
  inarow report shard-*.jsonl --sprt 0,10
  inarow report games.jsonl --lost-by new --sgf losses.sgf
  inarow report class.jsonl --html class.html --csv grades.csv --losses losses";

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Record, SGF, PSQ or PlayOK files, or - for standard input. A game in several counts once
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Test whether the first of two players is ELO0 or ELO1 ahead
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Put row 1 at the bottom or the top, in SGF and on the page [default: down in freestyle]
    #[arg(long, value_name = "up|down")]
    rows: Option<Rows>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,

    /// Write a page with the results and every game, which needs no network
    #[arg(long, value_name = "FILE", help_heading = "Export")]
    html: Option<PathBuf>,
    /// Write the standings as CSV
    #[arg(long, value_name = "FILE", help_heading = "Export")]
    csv: Option<PathBuf>,
    /// Write each player's lost games, forfeits too, to an SGF file of their own in this folder
    #[arg(long, value_name = "DIR", help_heading = "Export")]
    losses: Option<PathBuf>,
    /// Write the games to one SGF file
    #[arg(long, value_name = "FILE", help_heading = "Export")]
    sgf: Option<PathBuf>,
    /// Write each game to a Piskvork file in this folder
    #[arg(long, value_name = "DIR", help_heading = "Export")]
    psq: Option<PathBuf>,
    /// Write the results, without moves, as PGN for Ordo or BayesElo
    #[arg(long, value_name = "FILE", help_heading = "Export")]
    pgn: Option<PathBuf>,
    /// Write each position, its move, its value and the mover's result as CSV, to train on
    #[arg(long, value_name = "FILE", help_heading = "Export")]
    samples: Option<PathBuf>,
    /// Export only the games that this player lost
    #[arg(long, value_name = "NAME", help_heading = "Export")]
    lost_by: Option<String>,
}

pub(super) fn run(flags: Flags) -> anyhow::Result<()> {
    let Flags { files, sprt, rows, json, html, csv, losses, sgf, psq, pgn, samples, lost_by } =
        flags;
    let html = html.map(|path| (path, BoardSource { script: BOARD_SCRIPT, style: BOARD_STYLE }));
    let exports = Exports { sgf, psq, pgn, samples, html, csv, losses, lost_by };
    let options = Options { files, sprt, rows, exports };
    job::print_summary(&job::run("games", |control| report::run(options, control))?, json)
}
