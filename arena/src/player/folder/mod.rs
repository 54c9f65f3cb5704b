//! The players of a class, from a folder of whatever its students have handed in.

mod find;
mod unpack;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use inarow_protocol::Rules;
use inarow_protocol::text::{MAX_NAME, printable};

use self::find::{Found, entries};
use self::unpack::Staging;
pub use self::unpack::unpack_bytes;
use super::confine::Confiner;
use super::language::Language;
use super::spec::{Entry, Spec};
use crate::names::shortened;
use crate::{Control, bad_input};

/// An entry that cannot play.
#[derive(Clone, Debug)]
pub struct LeftOut {
    /// Its whole name.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
    /// Why, in words for whoever handed it in.
    pub problem: String,
}

pub(super) struct Class<'a> {
    /// With none, the programs run with the user's rights.
    pub(super) confiner: Option<Confiner>,
    pub(super) rules: Option<Rules>,
    pub(super) control: &'a Control,
}

impl Class<'_> {
    /// The entries of `home` in the order of their names, but for the job's `own` files.
    pub(super) fn read(
        &mut self,
        home: &Path,
        own: &[&Path],
    ) -> anyhow::Result<(Vec<Spec>, Vec<LeftOut>)> {
        let mut paths =
            entries(home).map_err(|cause| bad_input(format!("{}: {cause}", home.display())))?;
        let own = Vec::from_iter(own.iter().flat_map(|path| path.canonicalize()));
        paths.retain(|path| !path.canonicalize().is_ok_and(|path| own.contains(&path)));
        if paths.is_empty() {
            let home = home.display();
            return Err(bad_input(format!(
                "{home} holds no program, such as ada.py or ada/bot.py"
            )));
        }
        let (mut specs, mut left_out) = (Vec::new(), Vec::new());
        for path in paths {
            let name = name_of(if path.is_dir() { path.file_name() } else { path.file_stem() });
            match self.player(&path, &name) {
                Ok(spec) => specs.push(spec),
                Err(problem) => left_out.push(LeftOut { name, path, problem: printable(&problem) }),
            }
        }
        // An essay beside its author's program must not pass for it.
        let names = specs.iter().map(|it| &it.name).chain(left_out.iter().map(|it| &it.name));
        let names = Vec::from_iter(names.cloned());
        for entry in &mut left_out {
            if names.iter().filter(|&name| *name == entry.name).count() > 1 {
                entry.name = name_of(entry.path.file_name());
            }
        }
        Ok((specs, left_out))
    }

    /// It runs in the folder that holds its program.
    fn player(&mut self, path: &Path, name: &str) -> Result<Spec, String> {
        let (mut staging, is_confined) = (Staging::default(), self.confiner.is_some());
        let Found { root, program, language } = find::program(path, &mut staging, is_confined)?;
        let file = program.file_name().unwrap_or_default().to_string_lossy().replace(',', ",,");
        let kind = if file.starts_with("pbrain-") { "pbrain" } else { "script" };
        let mut spec: Spec = match language.filter(|&it| it != Language::PYTHON) {
            Some(language) => format!("{kind}:{},arg=./{file}", language.words()).parse()?,
            None => format!("{kind}:./{file}").parse()?,
        };
        spec.add_option("name", &shortened(name, MAX_NAME))?;
        (spec.name, spec.home) = (name.into(), program.parent().map(Path::to_owned));
        spec.is_among_others = program == path;
        spec.language = language;
        if let Some(confiner) = &mut self.confiner {
            let confinement = confiner.confine(&root, &program, language)?;
            spec.confinement = Some(Arc::new(confinement));
        }
        spec.resolve(self.rules, self.control).map_err(|cause| cause.to_string())?;
        let hash = find::hash(path, is_confined)?;
        spec.entry =
            Some(Arc::new(Entry { path: path.into(), hash, _unpacked: staging.into_folders() }));
        Ok(spec)
    }
}

fn name_of(file: Option<&OsStr>) -> String {
    shortened(file.unwrap_or_default().to_string_lossy().trim_start_matches("pbrain-"), usize::MAX)
}
