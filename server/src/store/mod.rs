//! The SQLite file in which games outlive the server.

mod archive;
mod check;
mod checkpoint;
mod copy;
mod disk;
mod error;
mod file;
mod finished;
mod header;
mod leaf;
mod read_only;
mod rows;
mod salvage;
mod wal;

use std::path::{Path, PathBuf};

use rusqlite::Connection;

pub use self::archive::Archive;
pub use self::error::StoreError;
use self::error::using;
use self::file::Lock;
use crate::hub::{Change, Kept};

/// The one writer of a database.
#[derive(Debug)]
pub(crate) struct Store {
    connection: Connection,
    path: PathBuf,
    /// Last, so that the database is closed before another server can have it.
    lock: Lock,
}

impl Store {
    pub(crate) fn open(path: &Path) -> Result<(Self, Kept), StoreError> {
        using(path, || {
            let (connection, lock) = file::open_to_write(path)?;
            let kept = rows::load(&connection)?;
            tracing::info!(file = ?path, games_in_progress = kept.games.len(), "database opened");
            Ok((Self { connection, path: path.into(), lock }, kept))
        })
    }

    /// Stores all the changes, or none.
    pub(crate) fn write(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        using(&self.path, || {
            file::commit(&self.connection, &self.lock, |database| rows::write(database, changes))
        })
    }
}
