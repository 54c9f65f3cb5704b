//! The program's log. A thread writes it, so that a pipe which nobody reads holds up no game.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;
use std::{env, thread};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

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
    /// What the log's thread has yet to write.
    backlog: SyncSender<Box<dyn FnOnce() + Send>>,
    dropped: AtomicU64,
}

impl Write for &Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let owned = line.to_vec();
        if self.backlog.try_send(Box::new(move || drop(io::stderr().write_all(&owned)))).is_err() {
            self.dropped.fetch_add(1, Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Log {
    pub(crate) fn start(format: LogFormat) -> Arc<Self> {
        let (backlog, waiting) = mpsc::sync_channel(BACKLOG);
        let log = Arc::new(Self { backlog, dropped: AtomicU64::new(0) });
        thread::spawn(move || waiting.into_iter().for_each(|write| write()));
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let asked = variable("RUST_LOG").and_then(|levels| levels.parse().ok());
        let levels = tracing_subscriber::registry()
            .with(asked.unwrap_or_else(|| Targets::new().with_default(Level::INFO)));
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(Arc::clone(&log))
            .with_target(false)
            .with_ansi(io::stderr().is_terminal() && variable("NO_COLOR").is_none());
        match format {
            LogFormat::Text => levels.with(lines).init(),
            LogFormat::Json => levels.with(lines.json().flatten_event(true)).init(),
        }
        std::panic::set_hook(Box::new(|panic| tracing::error!(what = panic.to_string(), "panic")));
        log
    }

    /// Never ends. A report that is dropped raises the count, and so is made again.
    pub(crate) async fn report_gaps(&self) {
        let mut reported = 0;
        loop {
            tokio::time::sleep(REPORT_EVERY).await;
            let lines = self.dropped.load(Relaxed);
            if lines > reported {
                tracing::warn!(lines, "the log was not read in time, and has lost lines");
                reported = lines;
            }
        }
    }

    /// Writes the lines that wait and then runs `last`, unless that takes too long.
    pub(crate) fn finish(self: Arc<Self>, last: impl FnOnce() + Send + 'static) {
        let (done, finished) = mpsc::channel::<()>();
        let last_words = Box::new(move || {
            last();
            drop(done);
        });
        thread::spawn(move || drop(self.backlog.send(last_words)));
        let _ = finished.recv_timeout(LAST_WORDS);
    }
}
