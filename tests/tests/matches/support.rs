//! Runs `inarow` in a folder of its own, and reads what it leaves there.

use std::env::{join_paths, split_paths};
use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use inarow_tests::{Home, eventually, inarow};
use serde_json::Value;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// The interpreter itself, since a version manager's shim is slow to start.
pub static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let found = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    String::from_utf8(found.expect("python3 runs").stdout).unwrap().trim().into()
});

/// What a finished command printed.
pub struct Said {
    pub out: String,
    pub errors: String,
}

/// A process that is killed when dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[derive(Default)]
pub struct Lab(pub Home);

impl Lab {
    /// The line is split at spaces. `@QUIRK` stands for the engine with that quirk, `@script` for
    /// the example bot, and `@inarow` for `pbrain-inarow`; options may follow each.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.0.command(inarow());
        // Scripts are started with the first Python on the PATH.
        let others = std::env::var_os("PATH").unwrap_or_default();
        let folders = [Path::new(&*PYTHON).with_file_name("")].into_iter();
        command.env("PATH", join_paths(folders.chain(split_paths(&others))).unwrap());
        for word in line.split_whitespace() {
            let (player, options) = word.split_at(word.find(',').unwrap_or(word.len()));
            let python = &*PYTHON;
            command.arg(match player.strip_prefix('@') {
                None => word.into(),
                Some("inarow") => format!("pbrain:{}{options}", inarow_tests::pbrain().display()),
                Some("script") => {
                    format!(
                        "script:{python},arg={ROOT}/client/examples/bot.py,name=script{options}"
                    )
                }
                Some(quirk) => {
                    let source = format!("{ROOT}/tests/tests/matches/quirky_brain.py");
                    format!("pbrain:{python},arg=-S,arg={source},arg={quirk},name={quirk}{options}")
                }
            });
        }
        command
    }

    pub fn start(&self, line: &str) -> Running {
        Running(self.command(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> Said {
        let output = self.command(line).output().unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}: {errors}");
        Said { out, errors }
    }

    #[track_caller]
    pub fn summary(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), 0).out).unwrap()
    }

    /// Checks that the command is refused as wrong usage, with these words and no results.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &str) {
        let Said { out, errors } = self.run(line, 2);
        assert!(errors.contains(words) && out.is_empty(), "{line}: {errors}{out}");
    }

    pub fn write(&self, name: impl AsRef<Path>, text: impl AsRef<[u8]>) {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Writes a script whose `choose(moves, free)` has this body.
    pub fn script(&self, name: &str, body: &str) {
        self.write(name, include_str!("student.py").replace("return free[0]", body));
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }

    /// The games of the files, by number, without the times of their moves.
    pub fn games(&self, names: &str) -> Vec<Value> {
        let text: String = names.split(' ').map(|name| self.read(name)).collect();
        let mut games: Vec<Value> =
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let evals = games.iter_mut().filter_map(|game| game.get_mut("evals")?.as_array_mut());
        evals.flatten().filter_map(Value::as_object_mut).for_each(|eval| _ = eval.remove("ms"));
        games.sort_by_key(|game| game["game"].as_u64());
        games
    }
}

/// Waits for something that another process does and does not announce.
#[track_caller]
pub fn until(mut holds: impl FnMut() -> bool) {
    eventually("the change", || holds().then_some(()));
}

/// One field of each object.
pub fn each<'a>(objects: impl IntoIterator<Item = &'a Value>, field: &str) -> Value {
    objects.into_iter().map(|object| object[field].clone()).collect()
}

/// One field of each player in a summary.
pub fn players(summary: &Value, field: &str) -> Value {
    each(summary["players"].as_array().unwrap(), field)
}
