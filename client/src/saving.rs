//! Writing a study or a picture: whole or not at all, and never over a file of another kind.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use inarow_arena::output::{self, Output};

use crate::failure::bad_input;

/// How many of a file's first bytes tell its kind.
const HEAD: u64 = 4096;

/// A file as it was when it was last read or written whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    path: PathBuf,
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    /// None unless it is a file with something in it.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let facts = fs::metadata(path).ok().filter(|it| it.is_file() && it.len() > 0)?;
        Some(Self {
            path: path.canonicalize().ok()?,
            length: facts.len(),
            modified: facts.modified().ok(),
        })
    }
}

/// Refuses to put text of this kind, `sgf` or `svg`, in the place of a file that holds another.
pub(crate) fn check_kind(path: &Path, kind: &str) -> anyhow::Result<()> {
    let is_named = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(kind));
    let mut head = Vec::new();
    if !is_named && Stamp::of(path).is_some() {
        File::open(path)?.take(HEAD).read_to_end(&mut head)?;
    }
    if head.is_empty() || kind == "sgf" && head.trim_ascii_start().starts_with(b"(") {
        return Ok(());
    }
    let (other, kind) = (path.with_extension(kind), kind.to_uppercase());
    Err(bad_input(format!(
        "{} is no {kind} file, and is not overwritten: try {}",
        path.display(),
        other.display()
    )))
}

/// For an SGF file that a flag names, where nobody can be asked.
pub(crate) fn check_export(path: &Path, input: Option<&Path>) -> anyhow::Result<()> {
    output::check(&[&path.to_owned()], &Vec::from_iter(input.map(Path::to_owned)))?;
    check_kind(path, "sgf")
}

pub(crate) fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    let mut file = Output::create(path)?;
    file.write(text)?;
    file.finish_durably()
}
