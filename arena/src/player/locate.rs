//! Finds a player's program and the interpreter that it needs, or says what to type instead.

use std::path::{Path, PathBuf};

use inarow_protocol::Rules;

use super::executable::{is_executable, on_path};
use super::language::{FirstLine, Language, ending};
use super::{Kind, Spec};
use crate::gomocup::variant_of;
use crate::{Control, bad_input};

/// Plays a Kaggle ConnectX agent, whose file follows it.
const KAGGLE: &str = include_str!("kaggle.py");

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
        if let Some(rules) = rules.filter(|rules| self.is_kaggle && !rules.has_gravity()) {
            return Err(bad_input(format!(
                "{} cannot play {rules}: a ConnectX agent names a column. Try --rules connect4",
                self.name
            )));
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
            Some(meant) => format!("To play by that rule, write --rules {}", meant.name()),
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
        let is_python =
            self.is_kaggle || self.language == Some(Language::PYTHON) || ending(&found) == "py";
        let first_line = FirstLine::of(&found).filter(|line| line.works() && is_executable(&found));
        if is_python {
            // On Windows, python3 is often only a link to the store.
            let pythons = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };
            let usual =
                || pythons.into_iter().find_map(|python| first_file(on_path(python.as_ref())));
            let missing =
                || bad_input(format!("{name} needs Python, and there is none on the PATH"));
            // A `#!` line may name a launcher such as `uv run`, which takes no code after `-c`.
            let is_other =
                first_line.as_ref().is_some_and(|it| it.language() != Some(Language::PYTHON));
            let first_line = first_line.filter(|_| !(is_other && self.is_kaggle));
            let (python, argument) = first_line.map(|line| (line.program, line.argument)).unzip();
            let python = python.or_else(usual).ok_or_else(missing)?;
            let mut flags = Vec::from_iter(argument.flatten().map(Into::into));
            if self.is_kaggle {
                flags.extend(["-c".into(), KAGGLE.into()]);
            } else {
                flags.extend(Language::PYTHON.flags(self.is_among_others && !is_other));
            }
            (self.program, self.python) = (found, Some((python, flags)));
        } else if let Some(language) =
            Language::of_ending(&ending(&found)).filter(|_| first_line.is_none())
        {
            let (kind, words) = (self.kind_word(), language.words());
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

fn first_file(places: Vec<PathBuf>) -> Option<PathBuf> {
    let with_suffix =
        |place: PathBuf| [place.with_added_extension(std::env::consts::EXE_EXTENSION), place];
    let found = places.into_iter().flat_map(with_suffix).find(|place| place.is_file())?;
    std::path::absolute(found).ok()
}
