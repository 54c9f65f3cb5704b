//! A database's files: their names, who may read them, and the lock.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::{self, Path, PathBuf};

use rusqlite::{Connection, OpenFlags};

use super::error::Fault;

/// SQLite's log, which holds the latest commits.
pub(super) const WAL: &str = "-wal";

/// A file of its own, since a lock on the database would get in SQLite's way on Windows.
pub(super) const LOCK: &str = "-lock";

/// The file that links lead to, with this ending. SQLite names its own files in the same way.
pub(super) fn beside(database: &Path, ending: &str) -> PathBuf {
    let mut name =
        dunce::canonicalize(database).unwrap_or_else(|_| database.into()).into_os_string();
    name.push(ending);
    name.into()
}

/// For a file that will hold tokens, and so is for its owner alone.
pub(super) fn private() -> OpenOptions {
    let mut options = File::options();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// An absolute path is never taken for `:memory:` or a URI.
pub(super) fn connect(path: &Path, access: OpenFlags) -> Result<Connection, Fault> {
    let flags = access | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Ok(Connection::open_with_flags(path::absolute(path)?, flags)?)
}

/// The lock of the database's one writer.
pub(super) fn lock(database: &Path) -> Result<File, Fault> {
    let lock = private().create(true).open(beside(database, LOCK))?;
    lock.try_lock().map_err(refusal)?;
    Ok(lock)
}

/// Keeps a server out, and writes nothing to do so. A file that was never served has no lock.
pub(super) fn lock_shared(database: &Path) -> Result<Option<File>, Fault> {
    let Ok(lock) = File::open(beside(database, LOCK)) else { return Ok(None) };
    lock.try_lock_shared().map_err(refusal)?;
    Ok(Some(lock))
}

fn refusal(error: TryLockError) -> Fault {
    match error {
        TryLockError::WouldBlock => Fault::InUse,
        TryLockError::Error(cause) => cause.into(),
    }
}
