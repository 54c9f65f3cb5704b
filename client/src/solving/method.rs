//! The searches that can prove a result, and one run of any of them.

use std::time::{Duration, Instant};

use inarow_engine::solver::Solver;
use inarow_engine::textbook::{self, Textbook};
use inarow_engine::{Limits, Options};
use inarow_protocol::{Cell, Game, Outcome};
use serde::Serialize;

use super::flags::Resources;
use super::proof;
use super::running::{self, Follower};
use crate::progress;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Algorithm {
    /// The textbook's search of the whole game tree
    Minimax,
    /// The textbook's minimax with cut-offs
    #[value(alias = "alphabeta")]
    AlphaBeta,
    /// The solver, on every core; under other rules than freestyle, the bot's search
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
            (Algorithm::Best, None) if !Solver::knows(game.rules()) => {
                spinner.set_message("solving; Ctrl-C stops");
                let options = Options { memory: resources.bytes(), threads: resources.threads() };
                let (proven, nodes) = proof::by_the_bot(game, options, limits);
                (proven.map(|it| it.0), proven.map(|it| it.1), nodes, start.elapsed())
            }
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
