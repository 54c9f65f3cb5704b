//! Opening a database, once it is known to be ours, of our format and free.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};

use super::error::Fault;

const APPLICATION_ID: u32 = u32::from_be_bytes(*b"irow");

/// Step `n` takes a database from format `n` to `n + 1`. A released step never changes.
const MIGRATIONS: [&str; 1] = [include_str!("schema.sql")];
const FORMAT: u32 = MIGRATIONS.len() as u32;

/// The log grows while a backup reads, and SQLite shrinks it again only if it is given a size.
const KEPT_LOG: u32 = 16 << 20;

/// Where SQLite's file header holds what we ask of it.
const MAGIC: &[u8] = b"SQLite format 3\0";
const USER_VERSION_AT: usize = 60;
const APPLICATION_ID_AT: usize = 68;
const HEADER: u64 = 100;

/// Keeps other servers out, while readers may still come in.
#[derive(Debug)]
pub(super) struct Lock {
    _file: File,
}

pub(super) fn open_to_write(path: &Path) -> Result<(Connection, Lock), Fault> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    // Closing a file drops every lock that SQLite holds on it in this process, so the header of a
    // database in use must not be read. One that has no lock file yet gets it only if it is ours.
    if lock_file(path).is_ok_and(|name| name.exists()) {
        lock(path)?;
    }
    match check_header(path) {
        Ok(_) => {}
        Err(Fault::Missing) => drop(private().create(true).open(path)?),
        Err(fault) => return Err(fault),
    }
    let lock = lock(path)?;
    let mut connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // Before the log is turned on, so that a new file's header says whose it is.
    migrate(&mut connection)?;
    // A commit is then in the system's hands without a wait for the disk: it survives the
    // process, and a power cut loses the latest commits and never the file.
    connection.pragma_update(None, "journal_mode", "WAL")?;
    connection.pragma_update(None, "synchronous", "NORMAL")?;
    connection.pragma_update(None, "journal_size_limit", KEPT_LOG)?;
    // Every table waits for the writer, so it must not wait for someone's open transaction.
    connection.busy_timeout(Duration::from_millis(50))?;
    Ok((connection, Lock { _file: lock }))
}

/// Runs `write` in one transaction. If that fails, the log may be what fills the disk, so it is
/// emptied into the database and `write` runs once more.
pub(super) fn commit(
    connection: &Connection,
    _lock: &Lock,
    write: impl Fn(&Connection) -> rusqlite::Result<()>,
) -> Result<(), Fault> {
    let attempt = || {
        let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
        write(&transaction)?;
        transaction.commit()
    };
    Ok(attempt().or_else(|_| {
        connection.pragma_update(None, "wal_checkpoint", "TRUNCATE")?;
        attempt()
    })?)
}

pub(super) fn open_to_read(path: &Path) -> Result<Connection, Fault> {
    if !check_header(path)? {
        return Err(Fault::NotOurs);
    }
    let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    format(&connection)?;
    Ok(connection)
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
fn connect(path: &Path, access: OpenFlags) -> Result<Connection, Fault> {
    let flags = access | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Ok(Connection::open_with_flags(path::absolute(path)?, flags)?)
}

/// Says whether the file holds anything. SQLite is kept out, since it may write to what it opens.
fn check_header(path: &Path) -> Result<bool, Fault> {
    match fs::metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Err(Fault::Missing),
        Ok(found) if !found.is_file() => return Err(Fault::NotOurs),
        Err(cause) => return Err(cause.into()),
        Ok(_) => {}
    }
    let mut header = Vec::new();
    File::open(path)?.take(HEADER).read_to_end(&mut header)?;
    let number = |at: usize| Some(u32::from_be_bytes(*header.get(at..)?.first_chunk()?));
    if header.is_empty() {
        Ok(false)
    } else if !header.starts_with(MAGIC) || number(APPLICATION_ID_AT) != Some(APPLICATION_ID) {
        Err(Fault::NotOurs)
    } else if let Some(newer) = number(USER_VERSION_AT).filter(|&format| format > FORMAT) {
        Err(Fault::Newer(newer))
    } else {
        Ok(true)
    }
}

/// A file of its own, since a lock on the database would get in SQLite's way on Windows.
fn lock_file(path: &Path) -> io::Result<PathBuf> {
    let mut name = fs::canonicalize(path)?.into_os_string();
    name.push("-lock");
    Ok(name.into())
}

fn lock(path: &Path) -> Result<File, Fault> {
    let lock = private().create(true).open(lock_file(path)?)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(Fault::InUse),
        Err(TryLockError::Error(cause)) => Err(cause.into()),
    }
}

/// The log may know of a newer format than the header does.
fn format(connection: &Connection) -> Result<u32, Fault> {
    let format = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if format > FORMAT { Err(Fault::Newer(format)) } else { Ok(format) }
}

fn migrate(connection: &mut Connection) -> Result<(), Fault> {
    let steps = &MIGRATIONS[format(connection)? as usize..];
    if steps.is_empty() {
        return Ok(());
    }
    let transaction = connection.transaction()?;
    steps.iter().try_for_each(|step| transaction.execute_batch(step))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", FORMAT)?;
    Ok(transaction.commit()?)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// Whether this process holds a POSIX lock on the file.
    fn is_locked(path: &Path) -> bool {
        let open = fs::read_dir("/proc/self/fd").unwrap().map(Result::unwrap);
        open.filter(|file| fs::read_link(file.path()).is_ok_and(|to| to == path)).any(|file| {
            let about = Path::new("/proc/self/fdinfo").join(file.file_name());
            fs::read_to_string(about).unwrap().contains("POSIX")
        })
    }

    #[test]
    fn a_second_server_in_the_process_leaves_the_first_its_locks() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().canonicalize().unwrap().join("db");
        let (connection, _lock) = open_to_write(&path).unwrap();
        format(&connection).unwrap();
        assert!(is_locked(&path));
        assert!(matches!(open_to_write(&path), Err(Fault::InUse)));
        assert!(is_locked(&path));
    }
}
