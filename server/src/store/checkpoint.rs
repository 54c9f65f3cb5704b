//! Commits, and the checkpoints that move them from the log into the database.
//!
//! SQLite would make checkpoints by itself. They are made here so that each is followed by a
//! stamp, by which `wal::check_origin` knows a log's own database from an older copy of it.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Arc;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use rusqlite::hooks::Wal;
use rusqlite::{Connection, Error, ErrorCode, Result, Transaction, TransactionBehavior};

/// Pages in the log at which a checkpoint is due. It is SQLite's default.
const DUE: i32 = 1000;

/// Stands for the size of a log that has no stamp of ours yet.
const UNSTAMPED: i32 = i32::MAX;

/// The log grows while a backup reads, and SQLite shrinks it again only if it is given a size.
const KEPT_LOG: u32 = 16 << 20;

/// Bytes of the disk held back for the database to grow by, in the checkpoint that frees the log.
const RESERVE: u64 = 64 << 10;

#[derive(Debug)]
pub(super) struct Checkpoints {
    reserve: File,
    log_pages: Arc<AtomicI32>,
}

impl Checkpoints {
    /// `reserve` is a file on the same disk whose contents mean nothing.
    pub(super) fn start(connection: &mut Connection, reserve: File) -> Result<Self> {
        // A commit is then in the system's hands without a wait for the disk: it survives the
        // process at once, and a power cut as soon as the log has been synced.
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        // On macOS a plain sync leaves the bytes in the drive's cache.
        connection.pragma_update(None, "fullfsync", true)?;
        connection.pragma_update(None, "journal_size_limit", KEPT_LOG)?;
        let log_pages = Arc::new(AtomicI32::new(UNSTAMPED));
        let shared = Arc::clone(&log_pages);
        connection.wal_hook(Some(move |_: &mut Wal, pages| {
            shared.store(pages, Relaxed);
            Ok(())
        }))?;
        let checkpoints = Self { reserve, log_pages };
        checkpoints.fill_reserve();
        Ok(checkpoints)
    }

    /// Runs `write` in one transaction.
    pub(super) fn commit(
        &self,
        connection: &Connection,
        write: impl Fn(&Connection) -> Result<()>,
    ) -> Result<()> {
        self.attempt(connection, &write).or_else(|cause| self.retry(connection, cause, write))
    }

    /// For a transaction that has failed. The log may be what fills the disk, so it is emptied and
    /// `write` runs once more.
    pub(super) fn retry(
        &self,
        connection: &Connection,
        cause: Error,
        write: impl Fn(&Connection) -> Result<()>,
    ) -> Result<()> {
        // A quota, or a limit on a file's size, comes as an I/O error.
        let Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) = cause.sqlite_error_code()
        else {
            return Err(cause);
        };
        self.empty_log(connection)?;
        self.attempt(connection, write)
    }

    fn attempt(
        &self,
        connection: &Connection,
        write: impl Fn(&Connection) -> Result<()>,
    ) -> Result<()> {
        self.shorten_log(connection)?;
        let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
        write(&transaction)?;
        transaction.commit()
    }

    /// Makes a checkpoint if one is due. It must come before each transaction.
    pub(super) fn shorten_log(&self, connection: &Connection) -> Result<()> {
        let log_pages = self.log_pages.load(Relaxed);
        if log_pages >= DUE && (checkpoint(connection, "PASSIVE")? || log_pages == UNSTAMPED) {
            stamp(connection)?;
        }
        Ok(())
    }

    fn empty_log(&self, connection: &Connection) -> Result<()> {
        // The checkpoint that needs the reserve will say so if it could not be freed.
        let _ = self.reserve.set_len(0);
        if checkpoint(connection, "TRUNCATE")? {
            self.log_pages.store(UNSTAMPED, Relaxed);
            self.fill_reserve();
        }
        Ok(())
    }

    /// On a disk that has no room for it, the games need what there is.
    fn fill_reserve(&self) {
        let mut file = &self.reserve;
        let zeros = &mut io::repeat(0).take(RESERVE);
        if file.rewind().and_then(|()| io::copy(zeros, &mut file)).is_err() {
            let _ = file.set_len(0);
        }
    }
}

/// Says whether the whole log has reached the database, which a reader can prevent.
fn checkpoint(connection: &Connection, mode: &str) -> Result<bool> {
    connection.pragma_update_and_check(None, "wal_checkpoint", mode, |row| {
        let (busy, pages, moved) = <(bool, i32, i32)>::try_from(row)?;
        Ok(!busy && moved == pages)
    })
}

/// Commits the header as it is, and then with a new stamp, so that the log holds both. SQLite asks
/// of a `schema_version` only that it changes with the schema, and a change makes it read that again.
fn stamp(connection: &Connection) -> Result<()> {
    let old: i32 = connection.pragma_query_value(None, "schema_version", |row| row.get(0))?;
    connection.pragma_update(None, "schema_version", old)?;
    connection.pragma_update(None, "schema_version", fastrand::i32(1 << 16..1 << 30))
}
