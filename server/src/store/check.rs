//! Looking for damage in the pages of a database.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, JoinHandle};

use rusqlite::{Connection, OpenFlags};

use super::disk;
use super::error::{Fault, using};

/// Steps of SQLite's machine between two looks at whether to stop.
pub(super) const STEPS: i32 = 1000;

/// Reads every page.
pub(super) fn check(connection: &Connection) -> Result<(), Fault> {
    let found: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    match found.lines().last() {
        Some("ok") => Ok(()),
        fault => Err(Fault::Damaged(fault.unwrap_or_default().into())),
    }
}

/// A check on a thread of its own, so that a start does not wait for it. Dropping it stops it.
#[derive(Debug)]
pub(super) struct BackgroundCheck {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl BackgroundCheck {
    pub(super) fn start(path: &Path) -> Result<Self, Fault> {
        let stop = Arc::new(AtomicBool::new(false));
        // If it is the last connection to close, it must be able to empty the log.
        let mut connection = disk::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        // No page is needed for long, so a larger cache would only cost memory.
        connection.pragma_update(None, "cache_size", 32)?;
        let stopped = Arc::clone(&stop);
        connection.progress_handler(STEPS, Some(move || stopped.load(Relaxed)))?;
        let (path, stopped) = (path.to_owned(), Arc::clone(&stop));
        let thread = thread::Builder::new().name("check".into()).spawn(move || {
            match using(&path, || check(&connection)) {
                Ok(()) => tracing::info!("database checked, and found whole"),
                Err(_) if stopped.load(Relaxed) => {}
                Err(cause) => tracing::error!("{cause}"),
            }
        })?;
        Ok(Self { stop, thread: Some(thread) })
    }
}

impl Drop for BackgroundCheck {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
        // A panic has been reported where it happened.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
