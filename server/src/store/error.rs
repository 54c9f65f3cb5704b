//! What can be wrong with a database, and what to do about it.

use std::path::{Path, PathBuf};
use std::{fmt, io};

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
        use Fault::*;
        match &self.fault {
            Missing | NotOurs | Newer(_) | Damaged(_) | ForeignLog(_) | Lost(_) => true,
            InUse | Full | Io(_) | Sqlite(_) | Copy(..) | Output(_) => false,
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
    #[error(
        "is damaged ({0}): `inarow-server export` saves the games that can still be read, and \
         `inarow-server restore BACKUP` puts a backup in its place"
    )]
    Damaged(String),
    #[error(
        "was put in the place of another, whose log {} would damage it: run `inarow-server \
         restore BACKUP`, or move that log away",
        .0.display()
    )]
    ForeignLog(PathBuf),
    #[error("is damaged, and {0}")]
    Lost(Loss),
    #[error("cannot be written: its disk is full")]
    Full,
    #[error("cannot be opened: {0}")]
    Io(#[from] io::Error),
    #[error("cannot be used: {0}")]
    Sqlite(rusqlite::Error),
    #[error("cannot be copied to {}: {}", .0.display(), .1)]
    Copy(PathBuf, io::Error),
    #[error("cannot be exported, since the output cannot be written: {0}")]
    Output(io::Error),
}

impl From<rusqlite::Error> for Fault {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseCorrupt, DiskFull, NotADatabase};
        match cause.sqlite_error_code().zip(cause.sqlite_extended_error_code()) {
            Some((DatabaseCorrupt | NotADatabase, _)) | None => Self::Damaged(cause.to_string()),
            Some((DiskFull, _) | (_, rusqlite::ffi::SQLITE_IOERR_SHMSIZE)) => Self::Full,
            Some(_) => Self::Sqlite(cause),
        }
    }
}

/// The finished games that damage has cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Loss {
    /// Numbers with no game. One that was aborted had none to lose.
    games: u64,
    /// The lowest and the highest of them.
    numbers: Option<(i64, i64)>,
    /// The last game that was found, if there is no telling whether others followed it.
    after: Option<i64>,
}

impl Loss {
    pub(super) fn of(games: u64, first: i64, last: i64) -> Self {
        Self { games, numbers: (games > 0).then_some((first, last)), after: None }
    }

    pub(super) fn after(last_found: i64) -> Self {
        Self { after: Some(last_found), ..Self::default() }
    }

    /// With a loss among later games.
    pub(super) fn and(self, later: Self) -> Self {
        let both = self.numbers.zip(later.numbers).map(|((first, _), (_, last))| (first, last));
        let numbers = both.or(self.numbers).or(later.numbers);
        Self { games: self.games.saturating_add(later.games), numbers, after: later.after }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.games, self.numbers) {
            (_, None) => write!(formatter, "no game is known to be lost")?,
            (1, Some((game, _))) => write!(formatter, "1 game is lost, number {game}")?,
            (games, Some((first, last))) => {
                write!(formatter, "up to {games} games are lost, from number {first} to {last}")?;
            }
        }
        match self.after {
            Some(last) => write!(formatter, "; if any came after number {last}, they are lost"),
            None => Ok(()),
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
