//! `inarow bot`.

use std::io::{self, Write};
use std::path::PathBuf;

use inarow_arena::online::{self, News, Options};

use super::job;
use crate::keys;

pub(super) const EXAMPLES: &str = "\
Examples:
  inarow bot --server 192.168.1.20 --player bot:level=3
  inarow bot --server localhost --player pbrain:./pbrain-rapfi --games 10
  inarow bot --server den.local --player script:mine.py --tournament 1";

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    options: Options,
    /// A file with the key that owns the name [default: your own for this server]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Print each game as a line of a record file
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Flags { mut options, key, json }: Flags) -> anyhow::Result<()> {
    let given = key.as_deref().map(keys::read).transpose()?;
    let own;
    (options.server, own) = keys::reach(&options.server, given.is_some())?;
    let key = given.or(own);
    anyhow::ensure!(key.is_some() || options.tournament.is_none(), "a tournament needs a key");
    job::run_until_signal("games", |control| {
        online::run(options, key, control, &mut |news| print(news, json))
    })
}

fn print(news: News<'_>, as_json: bool) -> anyhow::Result<()> {
    let line = match news {
        // A closed log is no reason to leave.
        News::Status(status) => return Ok(_ = writeln!(io::stderr(), "{status}")),
        News::Game(saved, _) if as_json => serde_json::to_string(saved)?,
        News::Game(saved, side) => {
            let (record, opponent) = (&saved.record, saved.name(!side));
            let winner = record.result.winner();
            let how = winner.map_or("drew", |won| if won == side { "won" } else { "lost" });
            let (number, reason, moves) = (record.game, record.reason, record.moves.len());
            format!("game {number}: {how} as {side} against {opponent} ({reason}, {moves} moves)")
        }
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}
