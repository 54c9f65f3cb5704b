//! Files from which a client that was killed goes on with its game.
//!
//! A running client keeps its file locked, so a second client beside it never takes that game.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use inarow_records::durable;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A game that has been left for so long is not taken up again.
const LIFETIME: Duration = Duration::from_secs(30 * 86_400);
/// More than the moves of the longest game take.
const MAX_BYTES: u64 = 4096;

/// Dropping it leaves the file for the next client to find.
pub(super) struct HeldFile<T> {
    pub(super) content: T,
    path: PathBuf,
    _lock: File,
}

impl<T: Serialize + DeserializeOwned> HeldFile<T> {
    pub(super) fn write(folder: &Path, content: T) -> anyhow::Result<Self> {
        fs::create_dir_all(folder)?;
        // A temporary file is one that its owner alone can read.
        let made =
            tempfile::Builder::new().prefix("").rand_bytes(16).suffix(".json").tempfile_in(folder);
        let (mut file, path) = made?.keep()?;
        file.lock()?;
        file.write_all(&serde_json::to_vec(&content)?)?;
        durable::sync(&file)?;
        durable::sync_name(&path)?;
        Ok(Self { content, path, _lock: file })
    }

    /// The newest one that fits and that no running client holds.
    pub(super) fn find(folder: &Path, fits: impl Fn(&T) -> bool) -> Option<Self> {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let files = paths.filter_map(|path| Self::open(path).ok().flatten());
        files
            .filter(|(_, file)| fits(&file.content))
            .min_by_key(|(age, _)| *age)
            .map(|(_, file)| file)
    }

    fn open(path: PathBuf) -> io::Result<Option<(Duration, Self)>> {
        let file = File::open(&path)?;
        file.try_lock()?;
        let age = file.metadata()?.modified()?.elapsed().unwrap_or_default();
        if age > LIFETIME {
            return fs::remove_file(path).map(|()| None);
        }
        let content = serde_json::from_reader(io::BufReader::new((&file).take(MAX_BYTES)))?;
        Ok(Some((age, Self { content, path, _lock: file })))
    }

    pub(super) fn discard(self) {
        // A file that stays behind is only offered once more.
        let _ = fs::remove_file(&self.path);
    }
}
