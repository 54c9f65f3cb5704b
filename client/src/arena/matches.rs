//! `inarow match`.

use inarow_arena::matches::{self, Options, Played};

use super::job;
use crate::keys;

pub(super) const EXAMPLES: &str = "\
Examples:
  inarow match bot random
  inarow match script:mine.py bot:level=1 bot:level=2 --gauntlet --rules gomoku
  inarow match bot pbrain:./pbrain-rapfi --rules gomoku --out games.jsonl
  inarow match pbrain:new pbrain:old --rules gomoku --clock 2+0.02 --sprt 0,10
  inarow match --players class --games 20 --out class.jsonl --resume";

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    options: Options,
    /// Print the summary as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub(super) fn run(Flags { mut options, json }: Flags) -> anyhow::Result<()> {
    if let Some(server) = &mut options.server {
        *server = keys::reach(server, false)?.0;
    }
    let Played { summary, failure } =
        job::run_until_signal("games", |control| matches::run(options, control))?;
    let has_results = failure.is_none() || summary.games() > 0;
    let printed = if has_results { job::print_summary(&summary, json) } else { Ok(()) };
    failure.map_or(printed, Err)
}
