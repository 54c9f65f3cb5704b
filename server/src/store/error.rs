//! What can be wrong with a database, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

/// Why a database cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("the database {} {fault}", path.display())]
pub struct StoreError {
    path: PathBuf,
    fault: Fault,
}

impl StoreError {
    /// Whether the fault lies in what the file holds, or in its absence, and not in the machine.
    pub fn is_bad_file(&self) -> bool {
        match &self.fault {
            Fault::Missing | Fault::NotOurs | Fault::Newer(_) | Fault::Damaged(_) => true,
            Fault::InUse | Fault::Io(_) | Fault::Sqlite(_) | Fault::Backup(..) => false,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("does not exist: name the server's file with --db")]
    Missing,
    #[error("is in use by another server: stop that one, or use --db FILE or --memory")]
    InUse,
    #[error("is not one of inarow's, and was left as it is: name another file with --db")]
    NotOurs,
    #[error(
        "is in format {0}, from a newer inarow: update this one, or name another file with --db"
    )]
    Newer(u32),
    #[error("is damaged ({0}): put a backup in its place, or name another file with --db")]
    Damaged(rusqlite::Error),
    #[error("cannot be opened: {0}")]
    Io(#[from] io::Error),
    #[error("cannot be used: {0}")]
    Sqlite(rusqlite::Error),
    #[error("cannot be copied to {}: {}", .0.display(), .1)]
    Backup(PathBuf, io::Error),
}

impl From<rusqlite::Error> for Fault {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
        match cause.sqlite_error_code() {
            Some(DatabaseCorrupt | NotADatabase) | None => Self::Damaged(cause),
            Some(_) => Self::Sqlite(cause),
        }
    }
}

/// Does something with a database, and names it in the error.
pub(super) fn using<T>(
    path: &Path,
    act: impl FnOnce() -> Result<T, Fault>,
) -> Result<T, StoreError> {
    act().map_err(|fault| StoreError { path: path.into(), fault })
}
