//! Keeps each program of a folder to its own entry, its interpreter and a scratch folder.
//!
//! Landlock decides which files it reaches, a seccomp filter refuses what Landlock has no say in,
//! and a watch holds it to its limits.

mod enter;
mod filter;
mod interpreters;
mod pause;
mod readable;
mod ruleset;
mod scratch;
#[cfg(test)]
mod tests;
mod usage;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, io};

use landlock::ABI;
use tokio::process::Command;

use self::filter::Filter;
use self::interpreters::Interpreters;
pub(super) use self::pause::set_paused;
use self::readable::Private;
pub(super) use self::scratch::Scratch;
use self::usage::DEFAULT_MEMORY_MB;
pub(super) use self::usage::watch;
use super::language::Language;
use crate::{Control, bad_input};

/// What a shell script or an executable may start, by `PATH` or by its `#!` line.
const COMMON_INTERPRETERS: [&str; 3] = ["python3", "node", "java"];
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// Works out the confinement of each entry of one folder.
pub(super) struct Confiner {
    abi: ABI,
    /// With no link in it.
    class: PathBuf,
    private: Private,
    interpreters: Interpreters,
}

/// How one program is started.
#[derive(Debug)]
pub(super) struct Confinement {
    abi: ABI,
    program: PathBuf,
    arguments: Vec<OsString>,
    is_java: bool,
    environment: Vec<(OsString, OsString)>,
    readable: Vec<PathBuf>,
}

impl Confiner {
    /// `private` has the files and folders that the job itself uses.
    pub(super) fn new(class: &Path, private: &[&Path], control: &Control) -> anyhow::Result<Self> {
        Self::with_abi(ruleset::kernel_abi(), class, private, control)
    }

    fn with_abi(
        abi: ABI,
        class: &Path,
        private: &[&Path],
        control: &Control,
    ) -> anyhow::Result<Self> {
        if abi == ABI::Unsupported {
            return Err(bad_input(format!(
                "the programs in {} cannot be confined: that needs Linux 5.13 or later with \
                 Landlock turned on. --trust runs them with your own rights",
                class.display()
            )));
        }
        let class = class
            .canonicalize()
            .map_err(|cause| bad_input(format!("cannot read {}: {cause}", class.display())))?;
        let (private, interpreters) =
            (Private::new(&class, private), Interpreters::new(&class, control));
        Ok(Self { abi, class, private, interpreters })
    }

    /// For a file or folder that is no link, and the program that it is or holds.
    pub(super) fn confine(
        &mut self,
        entry: &Path,
        program: &Path,
        language: Option<Language>,
    ) -> Result<Confinement, String> {
        let real = |path: &Path| {
            path.canonicalize().map_err(|cause| format!("it cannot be read: {cause}"))
        };
        let (own, folder) = (real(entry)?, real(&program.with_file_name("."))?);
        let file = folder.join(program.file_name().unwrap_or_default());
        let flags = language.map(|language| language.flags(folder == self.class));
        let language = language.map(|language| language.0);

        let mut tools = Vec::new();
        if let Some(language) = language {
            let found = self.interpreters.find(language);
            tools.push(found.map_err(|cause| format!("it needs {language}, and {cause}"))?);
        }
        let (program, arguments) = match tools.first().zip(flags) {
            Some((tool, flags)) => (tool.program.clone(), [flags, vec![file.into()]].concat()),
            None => (file, Vec::new()),
        };
        let may_start_any = language.is_none_or(|language| language == "sh");
        if may_start_any {
            let common = COMMON_INTERPRETERS.iter().flat_map(|name| self.interpreters.find(name));
            tools.splice(..0, common);
        }

        let folders = tools.iter().filter_map(|tool| tool.program.parent());
        let is_system = |folder: &Path| SYSTEM_PATH.iter().any(|known| folder == Path::new(known));
        let path = folders.filter(|folder| !is_system(folder)).chain(SYSTEM_PATH.map(Path::new));
        let mut environment = Vec::from_iter(env::vars_os().filter(|(key, _)| is_passed_on(key)));
        environment
            .push(("PATH".into(), env::join_paths(path).map_err(|cause| cause.to_string())?));
        environment.extend(tools.iter().flat_map(|tool| tool.environment.clone()));

        let (mut exact, mut needs) = (vec![own], Vec::from_iter(readable::system()));
        needs.extend(tools.into_iter().flat_map(|tool| tool.needs));
        if may_start_any || language == Some("node") {
            // Node looks for these above a script, and stops at a package.json that it cannot read.
            let above = |name| self.class.ancestors().map(move |folder| folder.join(name));
            exact.extend(above("package.json").find(|file| file.is_file()));
            needs.extend(above("node_modules").skip(1));
        }
        let readable = self.private.readable(exact, &needs);
        let is_java = language == Some("java");
        Ok(Confinement { abi: self.abi, program, arguments, is_java, environment, readable })
    }
}

/// The language and the time zone are all that a program learns of the user's environment.
fn is_passed_on(key: &OsString) -> bool {
    ["LANG", "LC_ALL", "LC_CTYPE", "TZ"].iter().any(|known| key == known)
}

impl Confinement {
    /// A command to spawn once, as the leader of a process group, and its new scratch folder.
    pub(super) fn command(&self, memory_limit_mb: Option<u64>) -> io::Result<(Command, Scratch)> {
        let scratch = Scratch::new()?;
        let mut command = Command::new(&self.program);
        if self.is_java {
            command.args(java_flags(scratch.path(), memory_limit_mb.unwrap_or(DEFAULT_MEMORY_MB)));
        }
        command.args(&self.arguments).env_clear().envs(self.environment.iter().cloned());
        command.env("HOME", scratch.path()).env("TMPDIR", scratch.path());
        let ruleset = ruleset::build(self.abi, &self.readable, scratch.path());
        let filter = Filter::new(self.abi).map_err(io::Error::other)?;
        enter::before_exec(&mut command, ruleset.map_err(io::Error::other)?, filter);
        Ok((command, scratch))
    }

    /// The story of the forfeit, if a failure to start comes of what the program may not read.
    pub(super) fn refusal(&self, cause: &io::Error) -> Option<String> {
        (cause.raw_os_error() == Some(libc::EACCES)).then(|| {
            "it cannot start: it needs an interpreter or a file that it may not read".into()
        })
    }
}

/// Java heeds neither `HOME` nor `TMPDIR`, and by default lets garbage fill a heap that is sized
/// for the whole machine. The serial collector grows the heap only for what is alive.
fn java_flags(scratch: &Path, memory_limit_mb: u64) -> Vec<OsString> {
    let folder = |flag: &str| OsString::from_iter([flag.as_ref(), scratch.as_os_str()]);
    vec![
        folder("-Duser.home="),
        folder("-Djava.io.tmpdir="),
        "-XX:-UsePerfData".into(),
        "-XX:+UseSerialGC".into(),
        format!("-Xms{}m", (memory_limit_mb / 8).max(8)).into(),
    ]
}
