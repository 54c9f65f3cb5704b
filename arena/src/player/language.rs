//! The languages whose source files can play, and what runs each.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::executable::on_path;

/// Runs the file that follows it. Python would look for modules beside that file first, where a
/// classmate's `random.py` may lie, so this puts that folder last.
const LIBRARY_FIRST: &str = "import os, sys
del sys.argv[0]
__file__ = os.path.abspath(sys.argv[0])
sys.path[:] = [*filter(None, sys.path), os.path.dirname(__file__)]
with open(__file__, 'rb') as _: _ = compile(_.read(), __file__, 'exec')
exec(_)";

/// An interpreter, and the flag that it needs before a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Language(pub(super) &'static str, Option<&'static str>);

const BY_ENDING: [(&str, Language); 11] = [
    ("py", Language::PYTHON),
    ("js", Language("node", None)),
    ("mjs", Language("node", None)),
    ("rb", Language("ruby", None)),
    ("pl", Language("perl", None)),
    ("lua", Language("lua", None)),
    ("php", Language("php", None)),
    ("sh", Language("sh", None)),
    ("r", Language("Rscript", None)),
    ("java", Language("java", None)),
    ("jar", Language("java", Some("-jar"))),
];

impl Language {
    pub(super) const PYTHON: Self = Self("python3", None);

    pub(super) fn of_ending(ending: &str) -> Option<Self> {
        BY_ENDING.iter().find(|(known, _)| *known == ending).map(|&(_, language)| language)
    }

    pub(super) fn of_interpreter(program: &Path) -> Option<Self> {
        let name = program.file_stem()?.to_str()?;
        let mut all = BY_ENDING.into_iter().map(|(_, language)| language);
        all.find(|&it| it.0 == name || it == Self::PYTHON && name.starts_with("python"))
    }

    /// As a player's text has them before its file.
    pub(super) fn words(self) -> String {
        self.1.map_or(self.0.into(), |flag| format!("{},arg={flag}", self.0))
    }

    /// What the interpreter is given before a file, which may lie `among_others` of a class.
    pub(super) fn flags(self, among_others: bool) -> Vec<OsString> {
        let launcher =
            ["-c", LIBRARY_FIRST].into_iter().filter(|_| among_others && self == Self::PYTHON);
        self.1.into_iter().chain(launcher).map(OsString::from).collect()
    }
}

pub(super) fn is_interpreter(program: &Path) -> bool {
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    Language::of_interpreter(program).is_some()
        || ["py", "pypy3", "bash", "deno", "bun", "dotnet", "wine"].contains(&&*name)
}

pub(super) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A script's `#!` line.
pub(super) struct FirstLine {
    pub(super) program: PathBuf,
    pub(super) argument: Option<String>,
    /// The kernel takes that for part of the last word.
    ends_in_cr: bool,
}

impl FirstLine {
    pub(super) fn of(file: &Path) -> Option<Self> {
        const LONGEST: u64 = 1024;
        let mut line = String::new();
        BufReader::new(File::open(file).ok()?.take(LONGEST)).read_line(&mut line).ok()?;
        let words = line.strip_prefix("#!")?.trim();
        let (program, argument) = words.split_once([' ', '\t']).unzip();
        Some(Self {
            program: program.unwrap_or(words).into(),
            argument: argument.map(|it| it.trim().into()),
            ends_in_cr: line.ends_with("\r\n"),
        })
    }

    /// The interpreter, as it is written.
    pub(super) fn needs(&self) -> &str {
        let after_env = self.argument.as_deref().filter(|_| self.program.ends_with("env"));
        let named = after_env.and_then(|words| {
            words.split(' ').find(|it| !it.starts_with('-') && !it.contains('='))
        });
        named.or(self.program.to_str()).unwrap_or_default()
    }

    pub(super) fn language(&self) -> Option<Language> {
        Language::of_interpreter(self.needs().as_ref())
    }

    /// Whether this machine can start a file by it.
    pub(super) fn works(&self) -> bool {
        let is_installed = on_path(self.needs().as_ref()).iter().any(|place| place.is_file());
        cfg!(unix) && !self.ends_in_cr && self.program.is_file() && is_installed
    }
}
