//! Turns an entry that cannot run where it lies into files that can. Each error ends a sentence that
//! starts with the entry.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tempfile::TempDir;
use zip::ZipArchive;

/// The most that one entry may unpack to, its archives within archives included.
const MAX_BYTES: u64 = 512 << 20;
const MAX_FILES: usize = 20_000;
/// Folders that tools fill, with programs that are nobody's work.
pub(super) const TOOLS_FOLDERS: [&str; 3] = ["node_modules", "venv", "env"];

/// The folders that one entry has been unpacked into. They are removed when it is dropped.
#[derive(Debug, Default)]
pub(super) struct Staging {
    folders: Vec<TempDir>,
    bytes: u64,
    files: usize,
}

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<NotebookCell>,
}

#[derive(Deserialize)]
struct NotebookCell {
    cell_type: String,
    source: Source,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    Text(String),
    Lines(Vec<String>),
}

impl Staging {
    pub(super) fn unzip(&mut self, file: &Path) -> Result<PathBuf, String> {
        let opened = File::open(file).map(BufReader::new);
        opened
            .and_then(|it| self.extract(it))
            .map_err(|cause| format!("cannot be unpacked: {cause}"))
    }

    /// It makes no link, and nothing outside its own folder.
    fn extract(&mut self, source: impl Read + Seek) -> io::Result<PathBuf> {
        let mut archive = ZipArchive::new(source)?;
        self.count_files(archive.len())?;
        if archive.decompressed_size().is_some_and(|size| size > MAX_BYTES.into()) {
            return Err(too_large());
        }
        let folder = self.folder()?;
        for index in 0..archive.len() {
            let mut part = archive.by_index(index)?;
            let outside = || io::Error::other("it holds a path that leads out of it");
            let path = folder.join(part.enclosed_name().ok_or_else(outside)?);
            if part.is_file() {
                fs::create_dir_all(path.with_file_name(""))?;
                self.write(&path, &mut part)?;
            }
        }
        Ok(folder)
    }

    /// Writes a notebook's code as a Python file beside it. The notebook must be a [copy](Self::copy).
    pub(super) fn code_of(&mut self, notebook: &Path) -> Result<PathBuf, String> {
        let mut convert = || {
            let code = code_in(BufReader::new(File::open(notebook)?.take(MAX_BYTES)))?;
            let path = notebook.with_file_name("notebook.py");
            self.write(&path, code.as_bytes()).map(|()| path)
        };
        convert().map_err(|cause: io::Error| format!("cannot be read as a notebook: {cause}"))
    }

    /// Copies an entry, the file or folder `root`, to where its files may run and others may be
    /// added. Returns the new folder, and the place in it of the entry's `program`.
    pub(super) fn copy(
        &mut self,
        root: &Path,
        program: &Path,
    ) -> Result<(PathBuf, PathBuf), String> {
        if self.folders.iter().any(|folder| folder.path() == root) {
            return Ok((root.into(), program.into()));
        }
        let mut copy = || {
            let folder = self.folder()?;
            let inner = if root == program {
                Path::new(program.file_name().unwrap_or_default())
            } else {
                self.copy_folder(root, &folder)?;
                program.strip_prefix(root).map_err(io::Error::other)?
            };
            let path = folder.join(inner);
            // It is missing if it is the whole entry, or is reached by a link.
            if !path.exists() {
                fs::create_dir_all(path.with_file_name(""))?;
                self.write(&path, File::open(program)?)?;
            }
            Ok((folder, path))
        };
        copy().map_err(|cause: io::Error| format!("cannot be copied: {cause}"))
    }

    /// Leaves out links, what is hidden, and the folders that tools fill.
    fn copy_folder(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let mut waiting = vec![(from.to_owned(), to.to_owned())];
        while let Some((from, to)) = waiting.pop() {
            for part in from.read_dir()? {
                let part = part?;
                let (name, kind) = (part.file_name(), part.file_type()?);
                let is_hidden = name.as_encoded_bytes().starts_with(b".");
                if is_hidden || TOOLS_FOLDERS.iter().any(|tools| name == *tools) {
                    continue;
                }
                self.count_files(1)?;
                let copy = to.join(name);
                if kind.is_dir() {
                    fs::create_dir(&copy)?;
                    waiting.push((part.path(), copy));
                } else if kind.is_file() {
                    self.write(&copy, File::open(part.path())?)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn into_folders(self) -> Vec<TempDir> {
        self.folders
    }

    fn count_files(&mut self, more: usize) -> io::Result<()> {
        self.files += more;
        if self.files > MAX_FILES {
            return Err(io::Error::other(format!("it holds more than {MAX_FILES} files")));
        }
        Ok(())
    }

    fn folder(&mut self) -> io::Result<PathBuf> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("inarow-entry-").tempdir()?;
        let path = folder.path().to_owned();
        self.folders.push(folder);
        Ok(path)
    }

    /// Every file may run, since an archive from Windows does not say which are meant to.
    fn write(&mut self, path: &Path, source: impl Read) -> io::Result<()> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
        let mut file = options.write(true).create(true).truncate(true).open(path)?;
        self.bytes += io::copy(&mut source.take(MAX_BYTES + 1 - self.bytes), &mut file)?;
        if self.bytes > MAX_BYTES { Err(too_large()) } else { Ok(()) }
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!("it comes to more than {} MiB", MAX_BYTES >> 20))
}

/// The code cells in order, less what only Jupyter understands, such as `!pip install` and `%time`.
fn code_in(notebook: impl Read) -> io::Result<String> {
    let Notebook { cells } = serde_json::from_reader(notebook)?;
    let mut code = String::new();
    for cell in cells.into_iter().filter(|cell| cell.cell_type == "code") {
        let text = match cell.source {
            Source::Text(text) => text,
            Source::Lines(lines) => lines.concat(),
        };
        for line in text.lines() {
            // A line that goes on with an expression may start with `% 7` or `!= 0`.
            let command =
                line.trim_start().strip_prefix(['%', '!']).map(|it| it.trim_start_matches('%'));
            let is_jupyters = command.is_some_and(|it| it.starts_with(char::is_alphabetic));
            let indent = &line[..line.len() - line.trim_start().len()];
            code.extend(if is_jupyters { [indent, "pass\n"] } else { [line, "\n"] });
        }
    }
    Ok(code)
}

/// Unpacks bytes as a zip and as a notebook, for a fuzzer.
#[doc(hidden)]
pub fn unpack_bytes(bytes: &[u8]) {
    let _ = (Staging::default().extract(Cursor::new(bytes)), code_in(bytes));
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    fn zipped(
        fill: impl Fn(&mut ZipWriter<Cursor<Vec<u8>>>, SimpleFileOptions),
    ) -> Cursor<Vec<u8>> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        fill(&mut writer, SimpleFileOptions::default());
        writer.finish().unwrap()
    }

    #[test]
    fn an_archive_makes_only_files_of_its_own_and_only_so_many_bytes() {
        let sound = zipped(|zip, options| {
            zip.add_symlink("link", "/", options).unwrap();
            zip.start_file("work\\bot.py", options).unwrap();
            zip.write_all(b"pass").unwrap();
        });
        let mut staging = Staging::default();
        let folder = staging.extract(sound.clone()).unwrap();
        assert_eq!(fs::read(folder.join("work/bot.py")).unwrap(), b"pass");
        assert_eq!(folder.read_dir().unwrap().count(), 1);
        staging.bytes = MAX_BYTES - 3;
        assert!(staging.extract(sound).unwrap_err().to_string().contains("512 MiB"));
        drop(staging);
        assert!(!folder.exists());
        let climbing = zipped(|zip, options| zip.start_file("../bot.py", options).unwrap());
        assert!(
            Staging::default().extract(climbing).unwrap_err().to_string().contains("leads out")
        );
    }

    #[test]
    fn a_notebook_gives_its_code_without_jupyters_commands() {
        let notebook = serde_json::json!({"cells": [
            {"cell_type": "markdown", "source": "# My bot"},
            {"cell_type": "code", "source": ["%%time\n", "if True:\n", "  !pip install x"]},
            {"cell_type": "code", "source": "a = (9\n  % 7)"},
        ]});
        let code = code_in(notebook.to_string().as_bytes()).unwrap();
        assert_eq!(code, "pass\nif True:\n  pass\na = (9\n  % 7)\n");
    }
}
