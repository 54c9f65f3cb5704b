//! Finds a player's program and the interpreter that it needs, or says what to type instead.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use inarow_protocol::Rules;

use super::{Kind, Spec};
use crate::gomocup::variant_of;
use crate::{Control, bad_input};

/// The endings of source files, and the words that run each.
const INTERPRETERS: [(&str, &str); 10] = [
    ("js", "node"),
    ("mjs", "node"),
    ("rb", "ruby"),
    ("pl", "perl"),
    ("lua", "lua"),
    ("php", "php"),
    ("sh", "sh"),
    ("r", "Rscript"),
    ("java", "java"),
    ("jar", "java,arg=-jar"),
];

/// The words that run a source file with this ending, unless it is Python's.
pub(super) fn interpreter_of(ending: &str) -> Option<&'static str> {
    INTERPRETERS.iter().find(|(known, _)| *known == ending).map(|&(_, words)| words)
}

pub(super) fn is_interpreter(program: &Path) -> bool {
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    name.starts_with("python")
        || ["py", "pypy3", "bash", "deno", "bun", "dotnet", "wine"].contains(&&*name)
        || INTERPRETERS.iter().any(|(_, known)| *known == name)
}

impl Spec {
    /// Finds the player's program, and checks that it can play these rules.
    pub(crate) fn resolve(
        &mut self,
        rules: Option<Rules>,
        control: &Control,
    ) -> anyhow::Result<()> {
        if self.is_program() {
            if let Some(home) = self.home.take() {
                self.folder = Some(home.join(self.folder.take().unwrap_or_default()));
            }
            if let Some(folder) = self.folder.as_ref().filter(|folder| !folder.is_dir()) {
                return Err(bad_input(format!("there is no folder {}", folder.display())));
            }
            if self.confinement.is_none() {
                self.locate(control)?;
            }
        }
        let Some(rules) = rules.filter(|_| self.kind == Kind::Pbrain) else { return Ok(()) };
        if rules.run() != 5 || rules.has_gravity() {
            let why = if rules.has_gravity() { "know no gravity" } else { "play five in a row" };
            return Err(bad_input(format!(
                "{} cannot play {rules}: Gomocup engines {why}. Try --rules gomoku",
                self.name
            )));
        }
        if let Some(warning) = self.rule_mismatch(rules) {
            control.warn(warning);
        }
        Ok(())
    }

    fn rule_mismatch(&self, rules: Rules) -> Option<String> {
        let rule =
            self.info_value("rule").filter(|rule| variant_of(rule) != Some(rules.variant()))?;
        let advice = match variant_of(rule).and_then(|variant| rules.with_variant(variant).ok()) {
            None => "Leave info.rule out".into(),
            Some(meant) => format!("To play by that rule, write --rules {}", usual_name(meant)),
        };
        let name = &self.name;
        Some(format!("{name} is told info.rule={rule}, but the referee plays {rules}. {advice}"))
    }

    /// A hash of the player's own file, if it has one that can be read.
    pub(crate) fn file_hash(&self) -> Option<String> {
        let path = self.folder.clone().unwrap_or_default().join(self.own_file());
        let bytes = self.is_program().then(|| std::fs::read(path).ok())??;
        Some(format!("{:08x}", crc32fast::hash(&bytes)))
    }

    /// Sets what to run: the file itself, or Python and the file.
    fn locate(&mut self, control: &Control) -> anyhow::Result<()> {
        let name = self.program.display().to_string();
        let found = self.find(&self.program, control).ok_or_else(|| self.not_found(control))?;
        let ending = found.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let runs_itself = cfg!(unix) && is_executable(&found) && names_its_interpreter(&found);
        if ending == "py" && !runs_itself {
            // On Windows, python3 is often only a link to the store.
            let pythons = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };
            let python =
                pythons.into_iter().find_map(|python| first_file(on_path(python.as_ref())));
            let missing =
                || bad_input(format!("{name} needs Python, and there is none on the PATH"));
            self.program = python.ok_or_else(missing)?;
            self.arguments.insert(0, found);
        } else if let Some(words) = interpreter_of(&ending).filter(|_| !runs_itself) {
            let kind = self.kind_word();
            return Err(bad_input(format!(
                "{name} does not run by itself: write {kind}:{words},arg={name}"
            )));
        } else if is_executable(&found) {
            self.program = found;
        } else {
            return Err(bad_input(format!("{name} is not executable: try chmod +x")));
        }
        Ok(())
    }

    /// The path from the player's folder, else as given, else for a bare name on `PATH`.
    fn find(&self, path: &Path, control: &Control) -> Option<PathBuf> {
        let in_folder = first_file(self.folder.iter().map(|folder| folder.join(path)).collect());
        if in_folder.is_some() {
            return in_folder;
        }
        let here = first_file(vec![path.to_owned()]);
        if let (Some(here), Some(folder)) = (&here, &self.folder)
            && path.is_relative()
            && !std::path::absolute(folder).is_ok_and(|folder| here.starts_with(folder))
        {
            let (name, folder) = (path.display(), folder.display());
            control.warn(format!("{folder} has no {name}, so {} plays there", here.display()));
        }
        // A shell does not expand the tilde of `pbrain:~/engine`.
        let at_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
        let mut places = Vec::from_iter(at_home.map(|(rest, home)| home.join(rest)));
        if path.components().count() == 1 {
            places.extend(on_path(path));
        }
        here.or_else(|| first_file(places))
    }

    /// A whole command line in place of the path is shown as it should be written.
    fn not_found(&self, control: &Control) -> anyhow::Error {
        let name = self.program.display().to_string();
        let words: Vec<&str> = name.split_whitespace().collect();
        let advice = match words[..] {
            _ if self.program.is_dir() || name.contains('*') => {
                ". For every program in a folder, write --players FOLDER".into()
            }
            [first, _, ..] if self.find(first.as_ref(), control).is_some() => {
                format!(
                    ". Each argument has arg=: write {}:{}",
                    self.kind_word(),
                    words.join(",arg=")
                )
            }
            _ => self.folder.iter().map(|folder| format!(" in {}", folder.display())).collect(),
        };
        bad_input(format!("cannot find the program {name}{advice}"))
    }

    fn kind_word(&self) -> &'static str {
        if self.kind == Kind::Pbrain { "pbrain" } else { "script" }
    }
}

fn usual_name(rules: Rules) -> String {
    match rules {
        Rules::GOMOKU => "gomoku".into(),
        Rules::STANDARD => "standard".into(),
        Rules::RENJU => "renju".into(),
        Rules::CARO => "caro".into(),
        _ => rules.to_string(),
    }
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
pub(super) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|data| std::os::unix::fs::MetadataExt::mode(&data) & 0o111 != 0)
}

#[cfg(not(unix))]
pub(super) fn is_executable(_: &Path) -> bool {
    true
}
