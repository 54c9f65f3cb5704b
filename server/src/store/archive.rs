//! Reading a server's database from outside, while the server runs or not.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use inarow_protocol::Record;
use inarow_protocol::v2::TournamentId;
use rusqlite::Connection;

use super::error::{Fault, Loss, StoreError, using};
use super::export::Selection;
use super::scan::FinishedGames;
use super::{check, copy, file, read_only, tournaments};

/// A server's database, opened for reading. Nothing here changes it, whatever its format.
#[derive(Debug)]
pub struct Archive {
    connection: Connection,
    path: PathBuf,
    _lock: Option<File>,
}

impl Archive {
    /// Opens a database that exists. A server may be using it, but only in another process: in
    /// the same one, reading the file's header would release that server's locks.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let (connection, lock) = using(path, || read_only::open(path))?;
        Ok(Self { connection, path: path.into(), _lock: lock })
    }

    /// Every finished game, in the order of their numbers. Damaged ones are an error in their place.
    pub fn records(&self) -> impl Iterator<Item = Result<Record, StoreError>> {
        let games = FinishedGames::new(&self.connection, &self.path);
        games.map(|game| using(&self.path, || Ok(game?.record)))
    }

    /// Writes the selected games as a record file. Damage costs only the games that it touches,
    /// and an error at the end that counts them. A reader that leaves early is no error.
    pub fn export(&self, selection: &Selection, output: impl Write) -> Result<(), StoreError> {
        self.writing(|| self.write_games(selection, BufWriter::new(output)))
    }

    /// Writes a tournament's table as CSV.
    pub fn export_standings(
        &self,
        tournament: u64,
        mut output: impl Write,
    ) -> Result<(), StoreError> {
        self.writing(|| {
            // A server may store a result between two of the reads.
            let snapshot = self.connection.unchecked_transaction()?;
            let has_tournaments = file::format(&snapshot)? > 1;
            let saved =
                has_tournaments.then(|| tournaments::load(&snapshot, TournamentId(tournament)));
            let saved = saved.transpose()?.flatten().ok_or(Fault::NoTournament(tournament))?;
            output.write_all(saved.table_as_csv().as_bytes()).map_err(Fault::Output)
        })
    }

    fn writing(&self, write: impl FnOnce() -> Result<(), Fault>) -> Result<(), StoreError> {
        using(&self.path, || match write() {
            Err(Fault::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome,
        })
    }

    fn write_games(&self, selection: &Selection, mut output: impl Write) -> Result<(), Fault> {
        // An older format has no names, and damage to them must not cost the games.
        let names = tournaments::names(&self.connection).unwrap_or_default();
        let mut lost: Option<Loss> = None;
        for game in FinishedGames::new(&self.connection, &self.path) {
            match game {
                Ok(game) if !selection.holds(&game) => {}
                Ok(mut game) => {
                    game.tournament_name = game.tournament.and_then(|id| names.get(&id).cloned());
                    (serde_json::to_writer(&mut output, &game).map_err(io::Error::from))
                        .and_then(|()| writeln!(output))
                        .map_err(Fault::Output)?;
                }
                Err(Fault::Lost(loss)) => lost = Some(lost.unwrap_or_default().and(loss)),
                Err(fault) => return Err(fault),
            }
        }
        output.flush().map_err(Fault::Output)?;
        lost.map_or(Ok(()), |loss| Err(Fault::Lost(loss)))
    }

    /// Writes the database as it stands to a new file, from which a server can start. The file
    /// appears whole or not at all.
    pub fn back_up(&self, to: &Path) -> Result<(), StoreError> {
        using(&self.path, || copy::back_up(&self.connection, to))
    }

    /// Puts a copy of a backup in the place of a database that no server is using, and gives the
    /// name under which that one is kept. `stop` is as in [`Self::stop_when`].
    pub fn restore(
        backup: &Path,
        database: &Path,
        stop: impl FnMut() -> bool + Send + 'static,
    ) -> Result<Option<PathBuf>, StoreError> {
        let restored = Self::open(backup).and_then(|archive| {
            let archive = archive.stop_when(stop)?;
            using(backup, || copy::restore(&archive.connection, database))
        });
        restored.map_err(StoreError::of_backup)
    }

    /// Makes all that follows give up, with an error, as soon as `stop` says so.
    pub fn stop_when(
        mut self,
        stop: impl FnMut() -> bool + Send + 'static,
    ) -> Result<Self, StoreError> {
        using(&self.path, || Ok(self.connection.progress_handler(check::STEPS, Some(stop))?))?;
        Ok(self)
    }
}
