//! Making a backup, and putting one in a database's place.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

use inarow_records::durable;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use tempfile::{TempDir, TempPath};

use super::check::check;
use super::disk::{self, beside};
use super::error::Fault;
use super::{identity, read_only};

pub(super) fn back_up(from: &Connection, to: &Path) -> Result<(), Fault> {
    let failed = |cause| Fault::Copy(to.into(), cause);
    if to.symlink_metadata().is_ok() {
        return Err(failed(io::Error::other("that file exists, and a backup replaces none")));
    }
    Draft::write(from, to)?.finish(to).map_err(failed)
}

/// Gives the new name of the file that was there, if there was one.
pub(super) fn restore(from: &Connection, to: &Path) -> Result<Option<PathBuf>, Fault> {
    let failed = |cause| Fault::Copy(to.into(), cause);
    let to = &beside(to, "");
    if to.is_dir() {
        return Err(failed(io::ErrorKind::IsADirectory.into()));
    }
    to.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
    let own = read_only::open(to).ok().and_then(|(database, _)| identity::read(&database).ok()?);
    let _lock = disk::lock(to).map_err(|fault| match fault {
        Fault::Io(cause) => failed(cause),
        _ => failed(io::Error::other("a server is using that file, so stop it first")),
    })?;
    let draft = Draft::write(from, to)?;
    // A backup from before there were identities must not make the server a stranger to its players.
    if let (Some(key), None) = (own, identity::read(from)?) {
        identity::write(&disk::connect(&draft.file, OpenFlags::SQLITE_OPEN_READ_WRITE)?, &key)?;
    }
    // Root may restore a service's database. Anyone else can only be left as the owner.
    #[cfg(unix)]
    if let Ok(old) = fs::metadata(to) {
        use std::os::unix::fs::{MetadataExt, chown};
        let _ = chown(&draft.file, Some(old.uid()), Some(old.gid()));
    }
    let kept = set_aside(to).map_err(failed)?;
    draft.finish(to).map_err(failed)?;
    Ok(kept)
}

/// Renames a database together with SQLite's files, so that it still opens whole.
fn set_aside(database: &Path) -> io::Result<Option<PathBuf>> {
    const ENDINGS: [&str; 4] = ["", disk::WAL, "-shm", "-journal"];
    let is_free = |name: &PathBuf| ENDINGS.iter().all(|ending| !beside(name, ending).exists());
    let mut names = (1_u64..).map(|number| beside(database, &format!(".replaced-{number}")));
    let kept = names.find(is_free).expect("a folder holds only so many files");
    let existed = database.exists();
    for ending in ENDINGS {
        match fs::rename(beside(database, ending), beside(&kept, ending)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            _ => {}
        }
    }
    Ok(existed.then_some(kept))
}

/// A copy in a folder of its own beside where it will go. Dropping it removes them both.
struct Draft {
    file: TempPath,
    _folder: TempDir,
}

impl Draft {
    fn write(from: &Connection, to: &Path) -> Result<Self, Fault> {
        let failed = |cause| Fault::Copy(to.into(), cause);
        let explained = |fault| match fault {
            Fault::Full => failed(io::Error::other("that disk is full")),
            Fault::Sqlite(cause) => failed(match cause.sqlite_error_code() {
                Some(ErrorCode::OperationInterrupted) => io::Error::other("it was interrupted"),
                _ => io::Error::other(cause),
            }),
            fault => fault,
        };
        let draft = Self::empty(to).map_err(failed)?;
        check(from).map_err(explained)?;
        // SQLite passes a name's bytes on as they are, so they need not be UTF-8.
        let name = ValueRef::Text(draft.file.as_os_str().as_encoded_bytes());
        let copied = from.execute("VACUUM INTO ?", [name]);
        copied.map_err(|cause| explained(cause.into()))?;
        Ok(draft)
    }

    fn empty(to: &Path) -> io::Result<Self> {
        let to = path::absolute(to)?;
        let mut prefix = OsString::from(to.file_name().unwrap_or_default());
        prefix.push(".partial-");
        let folder = TempDir::with_prefix_in(prefix, to.parent().unwrap_or(&to))?;
        Ok(Self {
            file: tempfile::NamedTempFile::new_in(&folder)?.into_temp_path(),
            _folder: folder,
        })
    }

    /// The name appears only when all that it stands for is on the disk.
    fn finish(self, to: &Path) -> io::Result<()> {
        File::options().write(true).open(&self.file)?.sync_all()?;
        self.file.persist_noclobber(to)?;
        durable::sync_name(to)
    }
}
