//! `inarow solve`: who wins, and how many nodes it took.

use std::io::Write;
use std::time::Duration;

use anyhow::bail;
use inarow_engine::Limits;

use super::flags::{self, Resources};
use super::method::{Algorithm, Method};
use super::{compare, running, wording};
use crate::drawing::Drawing;
use crate::position::PositionFlags;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    position: PositionFlags,
    /// The search to run
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    algorithm: Algorithm,
    /// Make a position with a winning move a leaf, as `best` always does
    #[arg(long)]
    look_for_wins: bool,
    /// Run every algorithm, and show their nodes and times side by side
    #[arg(long, conflicts_with_all = ["algorithm", "look_for_wins"])]
    compare: bool,
    /// Give up after this long [default: never; with --compare, 2 for each algorithm]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    timeout: Option<Duration>,
    #[command(flatten)]
    resources: Resources,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let game = flags.position.game()?;
    let stop = running::stop_on_interrupt()?;
    let limits = Limits { move_time: flags.timeout, stop, ..Limits::default() };
    if flags.compare {
        return compare::run(&game, limits, &flags.resources, flags.json);
    }
    let method = Method { algorithm: flags.algorithm, look_for_wins: flags.look_for_wins };
    let attempt = method.attempt(&game, &limits, &flags.resources);
    let cost = format!("{} in {}", wording::nodes(attempt.nodes), wording::time(attempt.time));
    let Some(result) = attempt.result else {
        let advice = match flags.algorithm {
            Algorithm::Best => "`inarow analyze` estimates what is too large to prove",
            _ => "`--algorithm best` needs far fewer",
        };
        bail!("stopped with no result after {cost}; {advice}");
    };
    let mut out = anstream::stdout().lock();
    if flags.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&attempt)?)?);
    }
    let board = Drawing::of(&game).with_rows(flags.position.rows());
    writeln!(out, "{}\n{board}", wording::situation(&game))?;
    writeln!(out, "Result     {}", wording::outcome(result))?;
    if let Some(best) = attempt.best {
        writeln!(out, "Best move  {best}")?;
    }
    Ok(writeln!(out, "Searched   {cost}")?)
}
