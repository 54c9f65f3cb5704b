//! The players of a class, from a folder of programs or of folders that each hold one.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use inarow_protocol::text::MAX_NAME;

use super::Spec;
use super::confine::Confiner;
use super::locate::{interpreter_of, is_executable};
use super::names::shortened;
use crate::bad_input;

/// The names that tell a program from the helpers beside it.
const MAIN_NAMES: [&str; 2] = ["bot", "main"];

/// A player for each program and each folder in `home`, in the order of their names. With no
/// `confiner` they run with the user's rights.
pub(super) fn players(
    home: &Path,
    mut confiner: Option<Confiner>,
    warn: impl Fn(String),
) -> anyhow::Result<Vec<Spec>> {
    let listed = |folder: &Path| {
        entries(folder)
            .map_err(|cause| bad_input(format!("cannot read {}: {cause}", folder.display())))
    };
    let mut specs = Vec::new();
    for entry in listed(home)? {
        let (program, name) = if entry.is_dir() {
            (main_program(listed(&entry)?), entry.file_name())
        } else if is_program(&entry) {
            (Ok(entry.clone()), entry.file_stem())
        } else {
            continue;
        };
        let found = program.and_then(|program| {
            if confiner.is_some() {
                check_links(&entry, &program)?;
            }
            Ok((player(&program, &name.unwrap_or_default().to_string_lossy())?, program))
        });
        match found {
            Ok((mut spec, program)) => {
                if let Some(confiner) = &mut confiner {
                    spec.confinement = Some(Arc::new(confiner.confine(&entry, &program)?));
                }
                specs.push(spec);
            }
            Err(cause) => warn(format!("{} is left out: {cause}", entry.display())),
        }
    }
    if specs.is_empty() {
        return Err(bad_input(format!(
            "{} holds no program, such as ada.py or ada/bot.py",
            home.display()
        )));
    }
    Ok(specs)
}

/// Without what is hidden, or what tools leave, as `__pycache__` and `__MACOSX`.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = folder.read_dir()?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with(['.', '_']));
    entries.sort_by_key(|entry| (entry.file_name().to_ascii_lowercase(), entry.file_name()));
    Ok(entries.iter().map(|entry| entry.path()).collect())
}

pub(super) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// On a shared drive every file may be executable, so that counts only for one with no other ending.
fn is_program(path: &Path) -> bool {
    let ending = ending(path);
    let is_built = ending == std::env::consts::EXE_EXTENSION && is_executable(path);
    path.is_file() && (ending == "py" || interpreter_of(&ending).is_some() || is_built)
}

fn main_program(mut files: Vec<PathBuf>) -> Result<PathBuf, String> {
    files.retain(|file| is_program(file));
    let is_named = |name: &str, file: &Path| {
        file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
    };
    if let Some(name) = MAIN_NAMES.iter().find(|name| files.iter().any(|file| is_named(name, file)))
    {
        files.retain(|file| is_named(name, file));
    }
    match <[PathBuf; 1]>::try_from(files) {
        Ok([only]) => Ok(only),
        Err(files) if files.is_empty() => Err("it holds no program".into()),
        Err(_) => Err("it holds several programs, and just one must be named bot or main".into()),
    }
}

/// An archive can hold a link to anything, so one that leads out of the entry is not followed.
fn check_links(entry: &Path, program: &Path) -> Result<(), String> {
    let real = |path: &Path| path.canonicalize().map_err(|cause| cause.to_string());
    if entry.is_symlink() {
        Err("it is a link, which only --trust follows".into())
    } else if !real(program)?.starts_with(real(entry)?) {
        Err("its program is a link out of it, which only --trust follows".into())
    } else {
        Ok(())
    }
}

/// It runs in the folder that holds it.
fn player(program: &Path, name: &str) -> Result<Spec, String> {
    let file = program.file_name().unwrap_or_default().to_string_lossy().replace(',', ",,");
    let kind = if file.starts_with("pbrain-") { "pbrain" } else { "script" };
    let mut spec: Spec = match interpreter_of(&ending(program)) {
        Some(words) => format!("{kind}:{words},arg=./{file}").parse()?,
        None => format!("{kind}:./{file}").parse()?,
    };
    spec.add_option("name", &shortened(name.trim_start_matches("pbrain-"), MAX_NAME))?;
    spec.home = program.parent().map(Path::to_owned);
    Ok(spec)
}
