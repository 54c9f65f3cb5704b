//! `inarow analyze`: the value of every move, or the best lines, in one position or in a file of them.

mod findings;
mod positions;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use inarow_coach::{Analysis, Goal};
use inarow_engine::solver::Solver;
use inarow_engine::{Engine, Limits, Options, Stop};
use inarow_protocol::{Position, Rules};
use inarow_study::{Collection, Study};
use indicatif::ProgressBar;

use self::findings::Findings;
use super::flags::Resources;
use super::running;
use crate::failure::bad_input;
use crate::position::StudyFlags;
use crate::progress;
use crate::prompt::Prompt;
use crate::screen::{WIDTH, variations};

const USUAL_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    study: StudyFlags,
    /// A file of positions, one JSON object a line with "rules" and "moves"; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["moves", "file"])]
    positions: Option<PathBuf>,
    /// Show only the best N moves, each with its line; they are searched deeper
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=Rules::MAX_CELLS as i64))]
    lines: Option<u16>,
    /// Show what the other side threatens, and every move that holds against it
    #[arg(long, alias = "defenses", conflicts_with = "lines")]
    defences: bool,
    /// How long to think about each position, in milliseconds [default: 1000; on a terminal, until Ctrl-C]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Visit this many positions in place of a time, so that the answer always repeats
    #[arg(long, value_name = "N", conflicts_with = "movetime", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Prove the value of every free cell, however long it takes; freestyle rules only
    #[arg(long, conflicts_with_all = ["movetime", "nodes", "lines", "defences"])]
    exact: bool,
    #[command(flatten)]
    resources: Resources,
    /// Print a line of JSON for each position
    #[arg(long)]
    json: bool,
}

impl Flags {
    fn admit(&self, rules: Rules) -> anyhow::Result<()> {
        if self.exact && !Solver::knows(rules) {
            return Err(bad_input(format!(
                "--exact needs the solver, which does not know {rules}; without it, W and L are proofs too"
            )));
        }
        Ok(())
    }

    fn goal(&self) -> Option<Goal> {
        self.defences.then_some(Goal::Defences).or(self.lines.map(|count| Goal::Best(count.into())))
    }

    /// Whether a person is watching one position, and has set no limit.
    fn goes_on(&self) -> bool {
        let has_limit = self.movetime.is_some() || self.nodes.is_some() || self.exact;
        Prompt::is_attended() && !has_limit && !self.json && self.positions.is_none()
    }

    fn limits(&self, stop: Stop) -> Limits {
        let time = self.movetime.map_or(USUAL_TIME, |ms| Duration::from_millis(ms.into()));
        Limits { stop, ..self.nodes.map_or(Limits::time(time), Limits::nodes) }
    }

    /// A game's last position, or a problem's first.
    fn study(&self) -> anyhow::Result<Study> {
        let opened = self.study.open()?;
        opened.warn();
        let mut study = opened.study;
        if self.study.ply.is_none() && study.view().moves.is_some() {
            study.obey("end", &Collection::default()).map_err(bad_input)?;
        }
        let view = study.view();
        if let Some(flaw) =
            view.flaw.filter(|_| view.result.is_none() && study.open_position().is_none())
        {
            return Err(bad_input(flaw));
        }
        self.admit(study.rules()).map(|()| study)
    }
}

enum Analyst {
    Exact(Solver),
    Limited(Box<Engine>),
}

impl Analyst {
    fn new(flags: &Flags) -> Self {
        let (memory, threads) = (flags.resources.bytes(), flags.resources.threads());
        if flags.exact {
            return Self::Exact(Solver::new(memory, threads));
        }
        Self::Limited(Box::new(Engine::new(Options { memory, threads })))
    }

    /// With no goal, the value of every move.
    fn analyze(
        &mut self,
        position: &Position,
        goal: Option<Goal>,
        limits: &Limits,
        spinner: &ProgressBar,
    ) -> Option<Findings> {
        match (self, goal) {
            (Self::Exact(solver), _) => {
                running::with_progress(spinner, &spinner.message(), solver, |solver| {
                    solver.analyze(position, &Limits::default()).map(Findings::from)
                })
            }
            (Self::Limited(engine), None) => engine.analyze(position, limits).map(Findings::from),
            (Self::Limited(engine), Some(goal)) => {
                let mut analysis = Analysis::new(*position, goal, None);
                analysis.run(engine, limits, &mut |so_far| {
                    if !spinner.is_hidden() {
                        progress::show_below(
                            spinner,
                            "Ctrl-C stops.",
                            &variations(so_far, Some(WIDTH)),
                        );
                    }
                });
                Some(analysis.into())
            }
        }
    }
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let (mut analyst, mut is_first) = (Analyst::new(flags), true);
    let mut show = |study: &Study, goal, limits: &Limits, spinner: &ProgressBar| {
        let found =
            study.open_position().and_then(|it| analyst.analyze(&it, goal, limits, spinner));
        let (found, view) = (found.unwrap_or_default(), study.view());
        spinner.suspend(|| {
            let mut out = anstream::stdout().lock();
            if flags.json {
                return writeln!(out, "{}", found.to_json(&view)?);
            }
            if !std::mem::take(&mut is_first) {
                writeln!(out)?;
            }
            found.describe(&mut out, &view)
        })?;
        anyhow::Ok(found)
    };
    if let Some(path) = &flags.positions {
        let (limits, spinner) = (flags.limits(Stop::default()), progress::spinner());
        return positions::for_each_position(path, flags, &spinner, |study, task| {
            spinner.set_message(task.to_owned());
            show(study, flags.goal(), &limits, &spinner).map(drop)
        });
    }
    let study = flags.study()?;
    // The solver has nothing to show until it ends.
    let stop = if flags.exact { Stop::default() } else { running::stop_on_interrupt()? };
    let spinner = progress::spinner().with_message("analyzing");
    if !flags.goes_on() || flags.goal().is_none() {
        let found = show(&study, flags.goal(), &flags.limits(stop.clone()), &spinner)?;
        if !flags.goes_on() || found.is_settled() || stop.is_raised() {
            return Ok(());
        }
    }
    let goal = flags.goal().unwrap_or(Goal::Best(Goal::USUAL_LINES));
    show(&study, Some(goal), &Limits { stop, ..Limits::default() }, &spinner).map(drop)
}
