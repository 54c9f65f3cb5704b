//! The program's log. A thread writes it, so that a pipe which nobody reads holds up no game.

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use inarow_server::console;
use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

/// Lines that may wait for the reader. Later ones are dropped.
const BACKLOG: usize = 4096;

const REPORT_EVERY: Duration = Duration::from_secs(1);

/// How long an exit waits for someone to read the last words.
const LAST_WORDS: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

pub(crate) struct Log {
    writer: WorkerGuard,
    dropped: ErrorCounter,
}

impl Log {
    pub(crate) fn start(format: LogFormat) -> Self {
        let (lines, writer) =
            NonBlockingBuilder::default().buffered_lines_limit(BACKLOG).finish(io::stderr());
        let dropped = lines.error_counter();
        let filter = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into());
        let colour = io::stderr().is_terminal()
            && console::obeys_escape_codes()
            && std::env::var_os("NO_COLOR").is_none_or(|v| v.is_empty());
        let log = tracing_subscriber::fmt()
            .with_env_filter(filter.from_env_lossy())
            .with_writer(lines)
            .with_target(false)
            .log_internal_errors(false);
        match format {
            LogFormat::Text => log.with_ansi(colour).init(),
            LogFormat::Json => log.json().flatten_event(true).init(),
        }
        std::panic::set_hook(Box::new(|panic| tracing::error!(what = panic.to_string(), "panic")));
        Self { writer, dropped }
    }

    /// Never ends. A report that is dropped raises the count, and so is made again.
    pub(crate) async fn report_gaps(&self) {
        let mut reported = 0;
        loop {
            tokio::time::sleep(REPORT_EVERY).await;
            let lines = self.dropped.dropped_lines();
            if lines > reported {
                tracing::warn!(lines, "the log was not read in time, and has lost lines");
                reported = lines;
            }
        }
    }

    /// Writes the lines that wait and then runs `last`, unless that takes too long.
    pub(crate) fn finish(self, last: impl FnOnce() + Send + 'static) {
        let (done, finished) = mpsc::channel::<()>();
        thread::spawn(move || {
            drop(self.writer);
            last();
            drop(done);
        });
        let _ = finished.recv_timeout(LAST_WORDS);
    }
}
