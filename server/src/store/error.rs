//! What can be wrong with a database, and what to do about it.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a database cannot be used.
#[derive(Debug, thiserror::Error)]
pub struct StoreError {
    path: PathBuf,
    fault: Fault,
    is_backup: bool,
}

impl fmt::Display for StoreError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, fault, is_backup } = self;
        let (what, advice) =
            if *is_backup { ("backup", None) } else { ("database", fault.advice()) };
        write!(formatter, "the {what} {} {fault}", path.display())?;
        advice.map_or(Ok(()), |advice| write!(formatter, ": {advice}"))
    }
}

impl StoreError {
    /// The advice for a server's own file would be wrong for one that is to take its place.
    pub(super) fn of_backup(self) -> Self {
        Self { is_backup: true, ..self }
    }

    /// Whether the fault lies in what the file holds, or in its absence, and not in the machine.
    pub fn is_bad_file(&self) -> bool {
        use Fault::*;
        match &self.fault {
            Missing | NotOurs | Newer(_) | Damaged(_) | ForeignLog(_) | Lost(_) => true,
            NoTournament(_) => true,
            InUse | Full | Io(_) | Sqlite(_) | Copy(..) | Output(_) => false,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("does not exist")]
    Missing,
    #[error("is in use by another server")]
    InUse,
    #[error("is not one of inarow's, and was left as it is")]
    NotOurs,
    #[error("is in format {0}, from a newer inarow")]
    Newer(u32),
    #[error("is damaged ({0})")]
    Damaged(String),
    #[error("was put in the place of another, whose log {} would damage it", .0.display())]
    ForeignLog(PathBuf),
    #[error("is damaged, and {0}")]
    Lost(Loss),
    #[error("has no tournament {0}")]
    NoTournament(u64),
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

impl Fault {
    fn advice(&self) -> Option<&'static str> {
        Some(match self {
            Self::Missing => "name the server's file with --db",
            Self::InUse => "stop that one, or use --db FILE or --memory",
            Self::NotOurs => "name another file with --db",
            Self::Newer(_) => "update this one, or name another file with --db",
            Self::Damaged(_) => {
                "`inarow-server export` saves the games that can still be read, and \
                 `inarow-server restore BACKUP` puts a backup in its place"
            }
            Self::ForeignLog(_) => "run `inarow-server restore BACKUP`, or move that log away",
            _ => return None,
        })
    }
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
    act().map_err(|fault| StoreError { path: path.into(), fault, is_backup: false })
}
