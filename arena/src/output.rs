//! A file that an export writes: whole or not at all, and never over games or another export.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use inarow_records::durable;
pub use inarow_records::markup::escaped;
use tempfile::TempPath;

use crate::bad_input;
pub use crate::names::file_stem;

/// Until it is finished it has another name, so that a failure spoils no earlier export, and two
/// reports at once do not mix their games.
pub struct Output {
    path: PathBuf,
    file: BufWriter<File>,
    /// None for a device or a pipe, which cannot be replaced.
    draft: Option<TempPath>,
}

impl Output {
    /// Fails at once if the file cannot be made.
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let open = || {
            if path.exists() && !path.is_file() {
                return Ok((File::create(path)?, None));
            }
            let folder = real(path).with_file_name("");
            let draft =
                tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
            let (file, draft) = draft.into_parts();
            // A private file stays private. Some file systems have no permissions to set.
            let _ = fs::metadata(path).and_then(|old| file.set_permissions(old.permissions()));
            io::Result::Ok((file, Some(draft)))
        };
        let (file, draft) = open().with_context(|| cannot_write(path))?;
        Ok(Self { path: path.into(), file: BufWriter::new(file), draft })
    }

    /// Adds to it.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        self.file.write_all(bytes.as_ref()).with_context(|| cannot_write(&self.path))
    }

    /// Finishes a file that must outlive a power cut, since it replaces games.
    pub fn finish_durably(mut self) -> anyhow::Result<()> {
        let path = self.path.clone();
        let synced = self.file.flush().and_then(|()| durable::sync(self.file.get_ref()));
        synced.with_context(|| cannot_write(&path))?;
        self.finish()?;
        durable::sync_name(&path).with_context(|| cannot_write(&path))
    }

    /// Gives it its name.
    pub fn finish(self) -> anyhow::Result<()> {
        let Self { path, mut file, draft } = self;
        file.flush().with_context(|| cannot_write(&path))?;
        drop(file);
        let renamed = draft.map(|draft| draft.persist(real(&path)).map_err(io::Error::from));
        renamed.transpose().map(drop).with_context(|| cannot_write(&path))
    }
}

/// How often each name of a file has been asked for, in any letter case.
#[derive(Default)]
pub struct Stems(HashMap<String, u32>);

impl Stems {
    /// The stem, with a number if it has been given out before.
    pub fn unique(&mut self, stem: &str) -> String {
        match *self.0.entry(stem.to_lowercase()).and_modify(|count| *count += 1).or_insert(1) {
            1 => stem.into(),
            copy => self.unique(&format!("{stem}-{copy}")),
        }
    }
}

/// Writes one of many files in a folder, which is made if need be.
pub fn write_in(folder: &Path, name: &str, text: &str) -> anyhow::Result<()> {
    fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
    let mut output = Output::create(&folder.join(name))?;
    output.write(text)?;
    output.finish()
}

/// Refuses to write where that would cost games.
pub fn check(outputs: &[&PathBuf], inputs: &[PathBuf]) -> anyhow::Result<()> {
    let inputs: Vec<PathBuf> = inputs.iter().map(|input| real(input)).collect();
    for (index, path) in outputs.iter().enumerate() {
        let cause = if holds_records(path) {
            "is a record file, and is not overwritten"
        } else if inputs.contains(&real(path)) {
            "is being read, and is not overwritten"
        } else if outputs[..index].iter().any(|other| real(other) == real(path)) {
            "is named for two exports: give each a file of its own"
        } else {
            continue;
        };
        return Err(bad_input(format!("{} {cause}", path.display())));
    }
    Ok(())
}

/// One spelling for each file, whether or not it exists yet.
fn real(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let in_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    whole.canonicalize().ok().or_else(in_folder).unwrap_or(whole)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write to {}", path.display())
}

/// `report --sgf a.jsonl b.jsonl` is an easy slip, and must not cost the games in `a.jsonl`.
fn holds_records(path: &Path) -> bool {
    const LINES_LOOKED_AT: usize = 10;
    let lines = path.is_file().then(|| inarow_records::lines(path).ok()).flatten();
    let mut lines = lines.into_iter().flatten().take(LINES_LOOKED_AT).flatten();
    lines.any(|line| line.text.starts_with('{'))
}
