//! A long job at a terminal: its warnings, its progress, Ctrl-C, and its summary.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use inarow_arena::{Control, Listener, Summary};
use inarow_server::stop_signal;
use indicatif::ProgressBar;

use crate::failure::warn;
use crate::progress;

const BAR_EVERY: Duration = Duration::from_millis(100);
/// With no terminal for a bar, a line of progress goes to the log this often.
const LINE_EVERY: Duration = Duration::from_secs(30);

struct Display {
    /// What the steps are, in the plural.
    steps: &'static str,
    /// With the time when it last showed a status.
    bar: Mutex<Option<(ProgressBar, Instant)>>,
}

/// Runs a job whose warnings and progress go to standard error.
pub(super) fn run<T>(steps: &'static str, job: impl FnOnce(&Control) -> T) -> T {
    let display = Arc::new(Display { steps, bar: Mutex::default() });
    let outcome = job(&Control::new(display.clone()));
    display.bar().take();
    outcome
}

/// Runs a job with warnings and progress, which Ctrl-C or SIGTERM ends in good order.
pub(super) fn run_until_signal<T>(
    steps: &'static str,
    job: impl FnOnce(&Control) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    // The built-in bot holds its thread while it thinks, so another listens.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let signal = runtime.block_on(async { stop_signal() })?;
    run(steps, |control| {
        let halted = control.clone();
        runtime.spawn(async move {
            signal.await;
            halted.halt();
        });
        job(control)
    })
}

pub(super) fn print_summary(summary: &Summary, as_json: bool) -> anyhow::Result<()> {
    let window = terminal_size::terminal_size_of(io::stdout());
    let width = window.map_or(usize::MAX, |(width, _)| width.0.into());
    let text = if as_json { summary.json().to_string() + "\n" } else { summary.text(width) };
    anstream::stdout().write_all(text.as_bytes())?;
    if let Some(warning) = summary.warning() {
        warn(warning);
    }
    Ok(())
}

impl Display {
    fn bar(&self) -> MutexGuard<'_, Option<(ProgressBar, Instant)>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Listener for Display {
    fn warn(&self, message: &str) {
        match &*self.bar() {
            Some((bar, _)) => bar.suspend(|| warn(message)),
            None => warn(message),
        }
    }

    fn progress(&self, done: u64, total: Option<u64>, status: &dyn Fn() -> String) {
        let mut slot = self.bar();
        let (bar, shown) = slot.get_or_insert_with(|| {
            let bar = total.map_or_else(progress::spinner, progress::bar).with_position(done);
            bar.reset_eta();
            (bar, Instant::now())
        });
        bar.set_position(done);
        let every = if bar.is_hidden() { LINE_EVERY } else { BAR_EVERY };
        // Slow steps come one by one, and then the bar must not lag behind.
        if done == 0 || shown.elapsed() < every && (bar.is_hidden() || bar.per_sec() > 20.0) {
            return;
        }
        *shown = Instant::now();
        let counted = || format!("{done} {}: {}", self.steps, status());
        if bar.is_hidden() {
            // A closed log is no reason to end the job.
            let _ = writeln!(io::stderr(), "{}", counted());
        } else {
            bar.set_message(if total.is_some() { status() } else { counted() });
        }
    }
}
