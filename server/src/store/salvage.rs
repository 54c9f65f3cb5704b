//! Finding the finished games of a damaged database without the pages that lead to them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Bound::{Excluded, Unbounded};
use std::path::Path;

use inarow_records::SavedGame;
use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::error::Fault;
use super::export::read_game;
use super::{file, leaf, wal};

/// SQLite's default, which every database of ours has. The header that says so may be gone.
const PAGE: usize = 4096;

/// Which of the files a page is in, and where.
type Place = (usize, u64);

pub(super) struct Salvage {
    /// The database, and its log if it has one.
    files: Vec<File>,
    /// The pages that hold games, by the number of the last game on each.
    pages: BTreeMap<i64, Place>,
    /// An empty database, whose `select` turns a row's values into a row with named columns.
    schema: Connection,
    select: String,
}

impl Salvage {
    /// Reads every page once.
    pub(super) fn scan(path: &Path) -> Result<Self, Fault> {
        let mut files = vec![File::open(path)?];
        let offsets = (0..files[0].metadata()?.len()).step_by(PAGE);
        let mut places: BTreeMap<u32, Place> = (1..).zip(offsets.map(|at| (0, at))).collect();
        if let Some((log, frames)) = wal::open(path)? {
            files.push(log);
            places.extend(frames.iter().map(|frame| (frame.page, (1, frame.offset))));
        }

        let mut schema = Connection::open_in_memory()?;
        file::create(&mut schema)?;
        let select = "SELECT 'SELECT ' || group_concat('? AS \"' || name || '\"' ORDER BY cid) \
                      FROM pragma_table_info('finished')";
        let select = schema.query_row(select, [], |row| row.get(0))?;
        let mut salvage = Self { files, pages: BTreeMap::new(), schema, select };
        for place in places.into_values() {
            let is_game = |row: &(i64, Vec<Value>)| salvage.read(row).is_ok();
            if let Some((last, _)) = salvage.rows(place).into_iter().rfind(is_game) {
                salvage.pages.insert(last, place);
            }
        }
        Ok(salvage)
    }

    /// The games after this number on the first page that has any.
    pub(super) fn page_after(&self, after: i64) -> Option<(i64, Vec<(i64, SavedGame)>)> {
        let (&last, &place) = self.pages.range((Excluded(after), Unbounded)).next()?;
        let rows = self.rows(place).into_iter().filter(|&(id, _)| after < id && id <= last);
        Some((last, rows.filter_map(|row| Some((row.0, self.read(&row).ok()?))).collect()))
    }

    /// A page that the disk cannot read has none.
    fn rows(&self, (file, offset): Place) -> Vec<(i64, Vec<Value>)> {
        let (mut file, mut page) = (&self.files[file], [0; PAGE]);
        let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut page));
        read.map(|()| leaf::rows(&page).collect()).unwrap_or_default()
    }

    /// A row does not store its id among its columns, nor the columns that a migration added later.
    fn read(&self, (id, columns): &(i64, Vec<Value>)) -> rusqlite::Result<SavedGame> {
        let mut select = self.schema.prepare_cached(&self.select)?;
        let id = [Value::Integer(*id)];
        let values = id.iter().chain(columns.iter().skip(1)).chain(std::iter::repeat(&Value::Null));
        let values = params_from_iter(values.take(select.parameter_count()));
        select.query_row(values, read_game)
    }
}
