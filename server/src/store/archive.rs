//! Reading a server's database from outside, while the server runs or not.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

use inarow_protocol::Record;
use rusqlite::Connection;

use super::error::{Fault, StoreError, using};
use super::{file, rows};

/// Games read in one go. A reader that took longer would keep the server's log from shrinking.
const PAGE: u32 = 1000;

/// A game's number, and the game unless it is damaged.
type Entry = (i64, Result<Record, Fault>);

/// A server's database, opened for reading.
#[derive(Debug)]
pub struct Archive {
    connection: Connection,
    path: PathBuf,
}

impl Archive {
    /// Opens a database that exists. A server may be using it, but only in another process: in
    /// the same one, reading the file's header would release that server's locks.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        using(path, || Ok(Self { connection: file::open_to_read(path)?, path: path.into() }))
    }

    /// Every finished game, in the order of their numbers. A damaged one is an error in its place.
    pub fn records(&self) -> impl Iterator<Item = Result<Record, StoreError>> {
        let mut after = Some(0);
        let pages = std::iter::from_fn(move || {
            let start = after.take()?;
            Some(match using(&self.path, || self.page(start)) {
                Ok(page) => {
                    after = page.last().map(|&(id, _)| id);
                    let named = |(_, record)| using(&self.path, || record);
                    page.into_iter().map(named).collect()
                }
                Err(error) => vec![Err(error)],
            })
        });
        pages.flatten()
    }

    fn page(&self, after: i64) -> Result<Vec<Entry>, Fault> {
        let select = "SELECT * FROM finished WHERE id > ? ORDER BY id LIMIT ?";
        let mut select = self.connection.prepare_cached(select)?;
        let games = select.query_map((after, PAGE), |row| {
            Ok((row.get("id")?, rows::read_finished(row).map_err(Fault::from)))
        })?;
        Ok(games.collect::<Result<_, _>>()?)
    }

    /// Writes the database as it stands to a new file, from which a server can start.
    pub fn back_up(&self, to: &Path) -> Result<(), StoreError> {
        using(&self.path, || self.copy(to).map_err(|cause| Fault::Backup(to.into(), cause)))
    }

    fn copy(&self, to: &Path) -> io::Result<()> {
        let to = path::absolute(to)?;
        let name = to.to_str().ok_or_else(|| io::Error::other("its name is not UTF-8"))?;
        file::private().create_new(true).open(&to)?;
        self.connection.execute("VACUUM INTO ?", [name]).map(drop).or_else(|cause| {
            fs::remove_file(&to)?;
            Err(io::Error::other(cause))
        })
    }
}
