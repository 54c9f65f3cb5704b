//! Runs a long search so that it shows its progress and can be stopped.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use inarow_engine::Stop;
use inarow_engine::solver::Solver;
use inarow_engine::textbook::{Exit, Observer, Score, Window};
use inarow_protocol::{Cell, format_moves};
use indicatif::ProgressBar;

use super::wording;

const REFRESH: Duration = Duration::from_millis(200);

/// A signal that Ctrl-C raises, so that the search can say how far it came.
pub(super) fn stop_on_interrupt() -> anyhow::Result<Stop> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let stop = Stop::default();
    let raised = stop.clone();
    thread::Builder::new().spawn(move || {
        if runtime.block_on(tokio::signal::ctrl_c()).is_ok() {
            raised.raise();
        }
    })?;
    Ok(stop)
}

/// Runs one of the solver's searches, with its count of nodes after `task` on the spinner.
pub(super) fn with_progress<T>(
    spinner: &ProgressBar,
    task: &str,
    solver: &mut Solver,
    search: impl FnOnce(&mut Solver) -> T,
) -> T {
    if spinner.is_hidden() {
        return search(solver);
    }
    let progress = solver.progress();
    let show = || spinner.set_message(format!("{task}: {}", wording::nodes(progress.nodes())));
    watched(REFRESH, show, || search(solver))
}

/// Does the work, while another thread calls `watch` at intervals.
pub(super) fn watched<T>(every: Duration, watch: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(every) == Err(RecvTimeoutError::Timeout) {
                watch();
            }
        });
        let _running = running;
        work()
    })
}

/// Shows the nodes of a textbook search, and the start of the line that it is in.
pub(super) struct Follower<'a> {
    spinner: &'a ProgressBar,
    task: &'a str,
    line: Vec<Cell>,
    nodes: u64,
}

impl<'a> Follower<'a> {
    const NODES_PER_REFRESH: u64 = 1 << 20;
    const PLIES_SHOWN: usize = 6;

    pub(super) fn new(spinner: &'a ProgressBar, task: &'a str) -> Self {
        Self { spinner, task, line: Vec::new(), nodes: 0 }
    }

    #[cold]
    fn show(&self) {
        let line = format_moves(&self.line[..self.line.len().min(Self::PLIES_SHOWN)]);
        let (task, nodes) = (self.task, wording::nodes(self.nodes));
        self.spinner.set_message(format!("{task}: {nodes}, now in {line}; Ctrl-C stops"));
    }
}

impl Observer for Follower<'_> {
    fn enter(&mut self, cell: Option<Cell>, _: Window) {
        self.line.extend(cell);
        self.nodes += 1;
        if self.nodes.is_multiple_of(Self::NODES_PER_REFRESH) {
            self.show();
        }
    }

    fn leave(&mut self, _: Score, _: Exit) {
        self.line.pop();
    }
}
