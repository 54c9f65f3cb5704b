//! The file that the board came from, and the files that it writes.

use std::path::{Path, PathBuf};

use directories::BaseDirs;
use inarow_records::Reading;
use inarow_study::Study;

use crate::data;
use crate::position::{Opened, open_file};
use crate::saving::{self, Stamp};

pub(super) struct Files {
    reading: Reading,
    /// Where `save` alone writes.
    path: Option<PathBuf>,
    /// A file that has nothing which the board lacks, and so is replaced unasked.
    known: Option<Stamp>,
}

/// A name as it is typed, or dragged in from a file manager.
pub(super) fn typed_path(text: &str) -> PathBuf {
    let bare = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let text = bare.unwrap_or(text);
    let in_home = text.strip_prefix("~/").zip(BaseDirs::new());
    in_home.map_or_else(|| text.into(), |(rest, folders)| folders.home_dir().join(rest))
}

impl Files {
    pub(super) fn new(reading: Reading, path: Option<&Path>, is_whole: bool) -> Self {
        Self {
            reading,
            path: path.map(Path::to_owned),
            known: path.filter(|_| is_whole).and_then(Stamp::of),
        }
    }

    pub(super) fn open(&mut self, path: &Path) -> anyhow::Result<Opened> {
        anyhow::ensure!(path != Path::new("-"), "name a file after the word");
        let opened = open_file(path, self.reading)?;
        *self = Self::new(self.reading, Some(path), opened.is_whole);
        Ok(opened)
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether writing there could cost something that the board does not have.
    pub(super) fn would_replace(&self, path: &Path) -> bool {
        Stamp::of(path).is_some_and(|stamp| Some(stamp) != self.known)
    }

    pub(super) fn save(&mut self, path: &Path, study: &mut Study) -> anyhow::Result<()> {
        saving::write(path, &study.to_sgf())?;
        *self = Self::new(self.reading, Some(path), true);
        study.mark_saved();
        Ok(())
    }
}

/// Keeps work that nobody can be asked about, under a name that replaces nothing.
pub(super) fn rescue(study: &Study) -> anyhow::Result<PathBuf> {
    let folder = data::path("unsaved")?;
    std::fs::create_dir_all(&folder)?;
    let (_, path) =
        tempfile::Builder::new().prefix("study-").suffix(".sgf").tempfile_in(folder)?.keep()?;
    saving::write(&path, &study.to_sgf()).map(|()| path)
}
