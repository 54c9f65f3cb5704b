//! Finds the program in an entry, or says why it has none.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::unpack::{Staging, TOOLS_FOLDERS};
use crate::player::executable::is_executable;
use crate::player::language::{FirstLine, Language, ending};

/// The names that tell a program from the helpers beside it.
const MAIN_NAMES: [&str; 2] = ["bot", "main"];
/// The most folders and archives that a program may lie in, one inside another.
const MAX_DEPTH: usize = 8;

/// The endings of files that are known not to run, and what each kind is told.
const REFUSALS: [(&str, &str); 3] = [
    (
        "c cc cpp cxx rs go cs kt swift hs scala ts",
        "is source code that must be compiled first: hand in the program that it makes",
    ),
    ("class", "is one compiled Java class: hand in its .java file, or a .jar"),
    ("rar 7z tar gz tgz bz2 xz", "is an archive, but only a .zip is unpacked"),
];

pub(super) struct Found {
    /// The file or folder that holds all that the program needs.
    pub(super) root: PathBuf,
    pub(super) program: PathBuf,
    /// None if it runs by itself.
    pub(super) language: Option<Language>,
}

/// How a file can be made to play.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Source(Language),
    Executable,
    Notebook,
    Zip,
}

/// An archive can hold a link to anything, so for a program that `is_confined` none is followed
/// out of the entry.
pub(super) fn program(
    entry: &Path,
    staging: &mut Staging,
    is_confined: bool,
) -> Result<Found, String> {
    if is_confined && entry.is_symlink() {
        return Err("it is a link, which only --trust follows".into());
    }
    let (mut root, mut path) = (entry.to_owned(), entry.to_owned());
    for _ in 0..=MAX_DEPTH {
        let real = |path: &Path| path.canonicalize().map_err(unreadable);
        if is_confined && !real(&path)?.starts_with(real(&root)?) {
            return Err("its program is a link out of it, which only --trust follows".into());
        } else if path.is_dir() {
            path = main_part(&path)?;
            continue;
        }
        let subject = if path == entry { "it".into() } else { name(&path) };
        let told = |why: String| format!("{subject} {why}");
        match form(&path).map_err(told)? {
            Form::Source(language) => {
                return Ok(Found { root, program: path, language: Some(language) });
            }
            Form::Executable if is_executable(&path) => {
                return Ok(Found { root, program: path, language: None });
            }
            // A download loses its right to run.
            Form::Executable => (root, path) = staging.copy(&root, &path).map_err(told)?,
            Form::Notebook => {
                (root, path) = staging.copy(&root, &path).map_err(told)?;
                path = staging.code_of(&path).map_err(told)?;
            }
            Form::Zip => {
                root = staging.unzip(&path).map_err(told)?;
                path.clone_from(&root);
            }
        }
    }
    Err(format!("its program lies more than {MAX_DEPTH} folders or archives deep"))
}

/// The error ends a sentence that starts with the file.
fn form(file: &Path) -> Result<Form, String> {
    let ending = ending(file);
    let refusal = REFUSALS.iter().find(|(endings, _)| endings.split(' ').any(|it| it == ending));
    if !file.is_file() {
        return Err("is not a file".into());
    } else if let Some(language) = Language::of_ending(&ending) {
        return Ok(Form::Source(language));
    } else if let Some((_, why)) = refusal {
        return Err((*why).into());
    }
    match ending.as_str() {
        "zip" => return Ok(Form::Zip),
        "ipynb" => return Ok(Form::Notebook),
        // On a shared drive every file may be executable, and a library is built as a program is.
        "" | "exe" | "out" | "bin" => {}
        _ => return Err(format!("is a .{ending} file, which is no program")),
    }
    let mut start = Vec::new();
    let read = File::open(file).and_then(|file| file.take(20).read_to_end(&mut start));
    read.map_err(|cause| format!("cannot be read: {cause}"))?;
    match (FirstLine::of(file), system_of(&start)) {
        (Some(line), _) if line.works() && is_executable(file) => Ok(Form::Executable),
        (Some(line), _) => match line.language() {
            Some(language) => Ok(Form::Source(language)),
            None if line.works() => Ok(Form::Executable),
            None => Err(format!("needs {}, which is not installed here", line.needs())),
        },
        (None, Some(system)) if system == this_system() => Ok(Form::Executable),
        (None, Some(system)) => {
            Err(format!("is built for {system}, and this is {}", this_system()))
        }
        (None, None) => Err("is no program: a script needs an ending such as .py".into()),
    }
}

/// What a file that starts so was built for.
fn system_of(start: &[u8]) -> Option<&'static str> {
    Some(match start {
        [0x7f, b'E', b'L', b'F', .., 0x3e, 0] => "Linux on x86-64",
        [0x7f, b'E', b'L', b'F', .., 0xb7, 0] => "Linux on ARM64",
        [0x7f, b'E', b'L', b'F', ..] => "Linux on another processor",
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => "macOS",
        [b'M', b'Z', ..] => "Windows",
        _ => return None,
    })
}

fn this_system() -> &'static str {
    match (std::env::consts::OS, std::env::consts::ARCH) {
        ("windows", _) => "Windows",
        ("macos", _) => "macOS",
        (_, "x86_64") => "Linux on x86-64",
        (_, "aarch64") => "Linux on ARM64",
        _ => "Linux on another processor",
    }
}

/// The part of a folder to go on with: its program, or else its archive or notebook, or else the
/// folder in it that has one.
fn main_part(folder: &Path) -> Result<PathBuf, String> {
    let (folders, files): (Vec<_>, Vec<_>) =
        entries(folder)?.into_iter().partition(|it| it.is_dir());
    let forms = Vec::from_iter(files.iter().map(|file| (file, form(file))));
    let (mut programs, mut packed) = (Vec::new(), Vec::new());
    for (file, form) in &forms {
        match form {
            Ok(Form::Source(_) | Form::Executable) => programs.push(*file),
            Ok(Form::Zip | Form::Notebook) => packed.push(*file),
            Err(_) => {}
        }
    }
    let has_parts = |inner: &&PathBuf| {
        let parts = entries(inner).unwrap_or_default();
        parts.iter().any(|part| part.is_dir() || form(part).is_ok())
    };
    let only_folder = folders.iter().filter(|_| folders.len() == 1 && files.is_empty());
    let choices =
        [programs, packed, folders.iter().filter(has_parts).collect(), only_folder.collect()];
    let Some(mut parts) = choices.into_iter().find(|parts| !parts.is_empty()) else {
        let whys = forms.into_iter().filter_map(|(file, form)| Some((file, form.err()?)));
        return Err(match whys.min_by_key(|(_, why)| why.contains("no program")) {
            Some((file, why)) => format!("it holds nothing to run: {} {why}", name(file)),
            None => "it holds no program".into(),
        });
    };
    let is_named =
        |name: &str, part: &Path| part.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(name));
    let mut names = MAIN_NAMES.into_iter().chain(["src"]);
    if let Some(name) = names.find(|name| parts.iter().any(|part| is_named(name, part))) {
        parts.retain(|part| is_named(name, part));
    }
    match parts[..] {
        [only] => Ok(only.clone()),
        _ => Err(format!(
            "it holds several programs, such as {} and {}, and just one must be named bot or main",
            name(parts[0]),
            name(parts[1])
        )),
    }
}

/// Without what is hidden, or what tools leave, as `__pycache__` and `__MACOSX`.
pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let mut entries =
        folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(unreadable)?;
    entries.retain(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        !name.starts_with(['.', '_']) && !TOOLS_FOLDERS.contains(&&*name)
    });
    entries.sort_by_key(|entry| (entry.file_name().to_ascii_lowercase(), entry.file_name()));
    Ok(entries.iter().map(|entry| entry.path()).collect())
}

/// A hash of an entry's files. If it is not confined it may write beside itself, so then only its
/// programs count.
pub(super) fn hash(entry: &Path, is_confined: bool) -> Result<String, String> {
    let (mut hasher, mut waiting) = (crc32fast::Hasher::new(), vec![entry.to_owned()]);
    let mut chunk = vec![0; 1 << 16];
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            let parts = entries(&path).unwrap_or_default();
            waiting.extend(parts.into_iter().filter(|part| !part.is_symlink()));
        } else if path.is_file() && (is_confined || form(&path).is_ok()) {
            hasher.update(name(&path).as_bytes());
            let mut file = File::open(&path).map_err(unreadable)?;
            while let length @ 1.. = file.read(&mut chunk).map_err(unreadable)? {
                hasher.update(&chunk[..length]);
            }
        }
    }
    Ok(format!("{:08x}", hasher.finalize()))
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn unreadable(cause: io::Error) -> String {
    format!("it cannot be read: {cause}")
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_program_that_is_copied_takes_its_own_files_along_and_no_others() {
        for (file, text) in [("bot", "#!/bin/cat\n"), ("bot.ipynb", r#"{"cells":[]}"#)] {
            let class = tempfile::tempdir().unwrap();
            let (entry, alone) = (class.path().join("kim"), class.path().join(file));
            fs::create_dir_all(entry.join("_data")).unwrap();
            fs::write(entry.join("_data/book.txt"), "h8").unwrap();
            fs::write(entry.join(file), text).unwrap();
            fs::write(&alone, text).unwrap();
            std::os::unix::fs::symlink(&alone, entry.join("link.txt")).unwrap();

            let mut staging = Staging::default();
            let found = program(&entry, &mut staging, true).unwrap();
            assert!(is_executable(&found.program));
            assert_eq!(found.program.parent(), Some(&*found.root));
            assert_eq!(fs::read(found.root.join("_data/book.txt")).unwrap(), b"h8");
            assert!(!found.root.join("link.txt").exists());

            let found = program(&alone, &mut staging, true).unwrap();
            assert!(found.program.is_file() && !found.program.with_file_name("kim").exists());
        }
    }
}
