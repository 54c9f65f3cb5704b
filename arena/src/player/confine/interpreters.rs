//! Finds the user's interpreters and what they read, with no help from anything a student brought.

use std::collections::HashMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::readable::software_in;
use crate::Control;
use crate::player::executable::is_executable;
use crate::player::last_words::with_last_words;

/// It imports only what is loaded already, so no file in the current folder can stand in.
const ASK_PYTHON: &str = "import site, sys
for path in sys.executable, site.getuserbase(), sys.prefix, sys.base_prefix, *sys.path:
    sys.stdout.buffer.write(path.encode(sys.getfilesystemencoding(), 'surrogateescape') + b'\\n')";

#[derive(Clone)]
pub(super) struct Interpreter {
    /// The program itself, and not a version manager's shim, which needs the user's home.
    pub(super) program: PathBuf,
    pub(super) needs: Vec<PathBuf>,
    pub(super) environment: Vec<(OsString, OsString)>,
}

pub(super) struct Interpreters {
    /// The user's `PATH` and `LD_LIBRARY_PATH`, less what could lead into the class's folder.
    path: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    /// Where they are asked. In the class's folder, a `.python-version` could name any program.
    outside: PathBuf,
    found: HashMap<&'static str, Result<Interpreter, String>>,
}

impl Interpreters {
    pub(super) fn new(class: &Path, control: &Control) -> Self {
        let folders_in = |variable: &str| {
            let is_safe = |folder: &PathBuf| {
                let mut steps = folder.ancestors().flat_map(Path::canonicalize);
                let is_in_class = steps.any(|step| step.starts_with(class));
                if is_in_class && folder.is_absolute() {
                    let folder = folder.display();
                    control.warn(format!(
                        "{folder} on the {variable} is passed over: it is among the players"
                    ));
                }
                folder.is_absolute() && !is_in_class
            };
            env::split_paths(&env::var_os(variable).unwrap_or_default()).filter(is_safe).collect()
        };
        Self {
            path: folders_in("PATH"),
            libraries: folders_in("LD_LIBRARY_PATH"),
            outside: class.parent().unwrap_or(class).into(),
            found: HashMap::new(),
        }
    }

    /// The error ends a sentence that starts with what needs the interpreter.
    pub(super) fn find(&mut self, name: &'static str) -> Result<Interpreter, String> {
        if let Some(found) = self.found.get(name) {
            return found.clone();
        }
        let found = self.examine(name);
        self.found.insert(name, found.clone());
        found
    }

    fn examine(&self, name: &str) -> Result<Interpreter, String> {
        let found = self.on_path(name);
        let found = found.or_else(|| self.on_path("python").filter(|_| name == "python3"));
        let found = found.ok_or("there is none on the PATH")?;
        let printed = |arguments: &[&str]| {
            self.ask(&found, arguments).map(|said| lines(&said.stdout).next().map(installed))
        };
        let interpreter = match name {
            "python3" => python(&self.ask(&found, &["-E", "-c", ASK_PYTHON])?),
            "java" => java(&self.ask(&found, &["-XshowSettings:properties", "-version"])?),
            "node" => printed(&["-p", "process.execPath"])?,
            "ruby" => printed(&["-e", "print RbConfig.ruby"])?,
            _ => Some(installed(&found)),
        };
        let mut interpreter = interpreter
            .filter(|interpreter| interpreter.program.is_file())
            .ok_or_else(|| format!("{} does not say where it is installed", found.display()))?;
        if name == "java" {
            // Conda keeps Java in a folder of its own, and the libraries for it beside that.
            interpreter.needs.extend(prefix(&found).map(|prefix| prefix.join("lib")));
        }
        if !self.libraries.is_empty() {
            interpreter.needs.extend(self.libraries.clone());
            interpreter.environment.push(("LD_LIBRARY_PATH".into(), joined(&self.libraries)));
        }
        Ok(interpreter)
    }

    fn on_path(&self, name: &str) -> Option<PathBuf> {
        let mut places = self.path.iter().map(|folder| folder.join(name));
        places.find(|place| place.is_file() && is_executable(place))
    }

    fn ask(&self, program: &Path, arguments: &[&str]) -> Result<Output, String> {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.outside);
        command.env("PATH", joined(&self.path)).env("LD_LIBRARY_PATH", joined(&self.libraries));
        let name = program.display();
        let said = command.output().map_err(|cause| format!("{name} cannot start: {cause}"))?;
        if !said.status.success() {
            let errors = String::from_utf8_lossy(&said.stderr);
            let why = format!("{name} ended with {}", said.status);
            return Err(with_last_words(why, errors.lines().next().unwrap_or_default()));
        }
        Ok(said)
    }
}

fn python(said: &Output) -> Option<Interpreter> {
    let mut paths = lines(&said.stdout);
    let mut python = installed(paths.next()?);
    // Packages from `pip install --user` are found through HOME, which the program does not get.
    python.environment.push(("PYTHONUSERBASE".into(), paths.next()?.into()));
    let prefixes = [paths.next()?, paths.next()?];
    python.needs.extend(prefixes.into_iter().filter(|it| !is_home(it)).flat_map(software_in));
    python.needs.extend(paths.filter(|path| path.is_absolute()).map(PathBuf::from));
    Some(python)
}

fn java(said: &Output) -> Option<Interpreter> {
    let mut lines = said.stderr.split(|&byte| byte == b'\n');
    let home = lines.find_map(|line| line.trim_ascii_start().strip_prefix(b"java.home = "))?;
    Some(installed(&Path::new(OsStr::from_bytes(home)).join("bin/java")))
}

/// An interpreter that needs only what is installed around it.
fn installed(program: &Path) -> Interpreter {
    let real = program.canonicalize().unwrap_or_else(|_| program.into());
    let mut needs = Vec::from_iter(prefix(&real).into_iter().flat_map(software_in));
    needs.push(real);
    Interpreter { program: program.into(), needs, environment: Vec::new() }
}

/// The folder above the program's `bin`, unless that is the user's home.
fn prefix(program: &Path) -> Option<&Path> {
    program.parent().filter(|bin| bin.ends_with("bin"))?.parent().filter(|it| !is_home(it))
}

fn is_home(folder: &Path) -> bool {
    let home = env::home_dir().and_then(|home| home.canonicalize().ok());
    home.is_some() && home == folder.canonicalize().ok()
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &Path> {
    bytes.split(|&byte| byte == b'\n').map(|line| Path::new(OsStr::from_bytes(line)))
}

fn joined(folders: &[PathBuf]) -> OsString {
    // They came from such a list, so none holds its separator.
    env::join_paths(folders).unwrap_or_default()
}
