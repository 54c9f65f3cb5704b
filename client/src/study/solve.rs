//! `inarow solve`: who wins, and how many nodes it took.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::bail;
use inarow_engine::Limits;
use inarow_engine::solver::Solver;
use inarow_engine::textbook::{self, Textbook};
use inarow_protocol::{Cell, Game, Outcome};
use serde::Serialize;

use super::flags::{self, Resources, Start};
use super::running::{self, Follower};
use super::{compare, wording};
use crate::drawing::Board;
use crate::progress;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    start: Start,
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

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Algorithm {
    /// The textbook's search of the whole game tree
    Minimax,
    /// The textbook's minimax with cut-offs
    #[value(alias = "alphabeta")]
    AlphaBeta,
    /// The solver, on every core
    #[default]
    Best,
}

/// An algorithm with its one option.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Method {
    pub(super) algorithm: Algorithm,
    pub(super) look_for_wins: bool,
}

/// What one search found; it has no result if it was stopped.
#[derive(Serialize)]
pub(super) struct Attempt {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) result: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) best: Option<Cell>,
    pub(super) nodes: u64,
    #[serde(skip)]
    pub(super) time: Duration,
}

impl Method {
    pub(super) fn name(self) -> &'static str {
        match (self.algorithm, self.look_for_wins) {
            (Algorithm::Minimax, false) => "minimax",
            (Algorithm::Minimax, true) => "minimax --look-for-wins",
            (Algorithm::AlphaBeta, false) => "alpha-beta",
            (Algorithm::AlphaBeta, true) => "alpha-beta --look-for-wins",
            (Algorithm::Best, _) => "best",
        }
    }

    pub(super) fn attempt(self, game: &Game, limits: &Limits, resources: &Resources) -> Attempt {
        let (position, spinner) = (game.position(), progress::spinner());
        let mut solver = Solver::new(resources.bytes(), resources.threads());
        let start = Instant::now();
        let run_textbook = |algorithm| {
            let search = Textbook { algorithm, looks_for_wins: self.look_for_wins };
            let report = search.solve(position, limits, &mut Follower::new(&spinner, self.name()));
            (report.outcome, report.best, report.nodes, start.elapsed())
        };
        let (result, best, nodes, time) = match (self.algorithm, game.ending()) {
            (Algorithm::Minimax, _) => run_textbook(textbook::Algorithm::Minimax),
            (Algorithm::AlphaBeta, _) => run_textbook(textbook::Algorithm::AlphaBeta),
            (Algorithm::Best, Some(ending)) => (Some(ending.result), None, 1, start.elapsed()),
            (Algorithm::Best, None) => {
                running::with_progress(&spinner, "solving", &mut solver, |solver| {
                    let solution = solver.solve(position, limits);
                    let (result, best) = solution.map(|found| (found.outcome, found.best)).unzip();
                    (result, best, solver.progress().nodes(), start.elapsed())
                })
            }
        };
        Attempt { result, best, nodes, time }
    }
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let game = flags.start.game()?;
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
    writeln!(out, "{}\n{}", wording::situation(&game), Board::of(&game))?;
    writeln!(out, "Result     {}", wording::outcome(result))?;
    if let Some(best) = attempt.best {
        writeln!(out, "Best move  {best}")?;
    }
    Ok(writeln!(out, "Searched   {cost}")?)
}
