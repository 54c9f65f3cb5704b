//! `coach.json`, the file that holds the player's notebook.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use inarow_coach::{Finish, Note, Notebook, OwnGame};
use inarow_records::SavedGame;
use inarow_records::durable;
use serde::{Deserialize, Serialize};

use crate::data;
use crate::failure::warn;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Contents<'a> {
    version: u32,
    #[serde(flatten)]
    notebook: &'a Notebook,
}

/// The game as the coach takes it, if it is a finished one of the player's.
pub(super) fn own_game(saved: &SavedGame) -> Option<OwnGame> {
    let (you, finish) = (saved.result().and(saved.you)?, finish(saved));
    Some(OwnGame { game: saved.replay().ok()?, opening: saved.opening.unwrap_or(0), you, finish })
}

pub(super) fn finish(saved: &SavedGame) -> Finish {
    Finish { result: saved.result(), reason: saved.reason().filter(|_| !saved.adjudicated) }
}

/// The notebook, and the file that follows it. The default has no file.
#[derive(Debug, Default)]
pub(super) struct NotebookFile {
    notebook: Notebook,
    path: Option<PathBuf>,
}

impl NotebookFile {
    pub(super) fn open() -> anyhow::Result<Self> {
        Self::at(data::path("coach.json")?)
    }

    fn at(path: PathBuf) -> anyhow::Result<Self> {
        Ok(Self { notebook: read(&path)?, path: Some(path) })
    }

    pub(super) fn notebook(&self) -> &Notebook {
        &self.notebook
    }

    /// Stores a note, and returns the change of rating. If the file cannot be written, it warns
    /// once and goes on in memory.
    pub(super) fn add(&mut self, note: Note) -> i32 {
        self.store(note.clone()).unwrap_or_else(|error| {
            if self.path.take().is_some() {
                warn(format!("{error:#}; mistakes and puzzles are not being kept"));
            }
            self.notebook.add(note)
        })
    }

    /// Adds a note to the file as it is now, since another client may have written to it.
    pub(super) fn store(&mut self, note: Note) -> anyhow::Result<i32> {
        let path = self.path.as_deref().context("there is no file")?;
        let unwritable = || format!("cannot write to {}", path.display());
        let _lock = data::lock(path).with_context(unwritable)?;
        let mut notebook = read(path)?;
        let change = notebook.add(note);
        durable::replace(path, &written(&notebook)?).with_context(unwritable)?;
        self.notebook = notebook;
        Ok(change)
    }
}

fn written(notebook: &Notebook) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec(&Contents { version: VERSION, notebook })
}

fn read(path: &Path) -> anyhow::Result<Notebook> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let name = path.display();
    let text = match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Notebook::default()),
        text => text.with_context(|| format!("cannot read {name}"))?,
    };
    let text = text.trim_start_matches('\u{feff}');
    let damaged = || format!("{name} is damaged; move it away to start afresh");
    // The version comes first, since another version's notebook need not read at all.
    let Versioned { version } = serde_json::from_str(text).with_context(damaged)?;
    ensure!(version == VERSION, "{name} has format {version}, and this inarow reads {VERSION}");
    serde_json::from_str(text).with_context(damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solved() -> Note {
        let puzzle =
            r#"{"rules":"3,3,3","moves":[],"plies":1,"solutions":[],"theme":"one","rating":600}"#;
        Note::Tried { puzzle: serde_json::from_str(puzzle).unwrap(), is_solved: true, at: 0 }
    }

    #[test]
    fn two_clients_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let open = || NotebookFile::at(folder.path().join("new/coach.json")).unwrap();
        for mut file in [open(), open()] {
            file.add(solved());
        }
        assert_eq!(open().notebook.puzzles()[&inarow_protocol::Rules::TICTACTOE].solved, 2);
    }

    #[test]
    fn a_damaged_or_newer_file_is_named_and_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("coach.json");
        for (text, said) in [(r#"{"version":2}"#, "has format 2"), (r#"{"vers"#, "is damaged")] {
            let mut notebook = NotebookFile { path: Some(path.clone()), ..NotebookFile::default() };
            fs::write(&path, text).unwrap();
            assert!(notebook.store(solved()).unwrap_err().to_string().contains(said));
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }

    #[test]
    fn format_1_opens() {
        let text = r#"{"version":1,"games":[{"rules":"3,3,3","moves":["b2","b1"],"you":"o",
            "reviewed":true,"mistakes":["allowed_attack"],"leads":[2]}],"puzzles":{"3,3,3":
            {"rating":850,"tried":1,"solved":0,"waiting":[{"puzzle":{"rules":"3,3,3","moves":["a1"],
            "plies":6,"solutions":["b2"],"theme":"defence","rating":950,"played":"c3"},
            "failed":{"tried":1,"at":0}}]}}}"#;
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, format!("\u{feff}{text}")).unwrap();
        let again = written(&read(file.path()).unwrap()).unwrap();
        assert_eq!(again, text.replace(['\n', ' '], "").as_bytes());
    }
}
