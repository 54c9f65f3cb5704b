//! Finds a player's program, and the interpreter that it needs.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::failure::bad_input;

/// What to run for `path`: the file itself, or Python and the file.
pub(super) fn command(path: &Path) -> anyhow::Result<(PathBuf, Option<PathBuf>)> {
    let name = path.display();
    let found = find(path).ok_or_else(|| bad_input(format!("cannot find the program {name}")))?;
    let is_python = found.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("py"));
    if is_python && !(cfg!(unix) && is_executable(&found) && names_its_interpreter(&found)) {
        // On Windows, python3 is often only a link to the store.
        let pythons = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };
        let python = pythons.into_iter().find_map(|python| first_file(on_path(python.as_ref())));
        let missing = || bad_input(format!("{name} needs Python, and there is none on the PATH"));
        return Ok((python.ok_or_else(missing)?, Some(found)));
    }
    if !is_executable(&found) {
        return Err(bad_input(format!("{name} is not executable: try chmod +x")));
    }
    Ok((found, None))
}

/// The path as given, or for a bare name the current folder and then `PATH`.
fn find(path: &Path) -> Option<PathBuf> {
    let mut places = vec![path.to_owned()];
    // A shell does not expand the tilde of `pbrain:~/engine`.
    places.extend(
        path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest)),
    );
    if path.components().count() == 1 {
        places.extend(on_path(path));
    }
    first_file(places)
}

fn on_path(name: &Path) -> Vec<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).map(|folder| folder.join(name)).collect()
}

fn first_file(places: Vec<PathBuf>) -> Option<PathBuf> {
    let with_suffix =
        |place: PathBuf| [place.with_added_extension(std::env::consts::EXE_EXTENSION), place];
    let found = places.into_iter().flat_map(with_suffix).find(|place| place.is_file())?;
    std::path::absolute(found).ok()
}

/// Whether the file starts with a `#!` line that works, as one that ends in CRLF does not.
fn names_its_interpreter(path: &Path) -> bool {
    const LONGEST_LINE: u64 = 1024;
    let mut line = Vec::new();
    let read = File::open(path)
        .and_then(|file| BufReader::new(file.take(LONGEST_LINE)).read_until(b'\n', &mut line));
    read.is_ok() && line.starts_with(b"#!") && !line.ends_with(b"\r\n")
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|data| std::os::unix::fs::MetadataExt::mode(&data) & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    true
}
