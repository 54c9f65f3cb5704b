//! Running today's programs on the files that a release wrote.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use inarow_tests::{Home, inarow_server};
use serde_json::Value;

/// A killed server's database, whose latest changes are still in the log.
pub const DATABASE: [&str; 2] = ["server.db", "server.db-wal"];

/// The folder in `files/` that is named after a release's commit.
pub struct Release(pub &'static str);

impl Release {
    pub fn read(&self, name: &str) -> Vec<u8> {
        let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/files");
        fs::read(files.join(self.0).join(name)).unwrap()
    }

    /// A home whose data directory has these files.
    pub fn home_with(&self, names: &[&str]) -> Home {
        let home = Home::new();
        fs::create_dir_all(data(&home, "seats")).unwrap();
        for name in names {
            fs::write(data(&home, name), self.read(name)).unwrap();
        }
        home
    }

    pub fn assert_is_exported_and_backed_up_unchanged(&self) {
        let home = self.home_with(&DATABASE);
        run(&home, inarow_server(), "backup copy.db", "");
        for export in ["export", "export --db copy.db"] {
            self.assert_keeps(&run(&home, inarow_server(), export, ""), "export.jsonl", 0);
        }
        for name in DATABASE {
            assert!(fs::read(data(&home, name)).unwrap() == self.read(name), "{name} has changed");
        }
    }

    /// The output starts with the lines of the file, and has `more` others.
    #[track_caller]
    pub fn assert_keeps(&self, output: &[u8], name: &str, more: usize) {
        let (now, then) = (objects(output), objects(&self.read(name)));
        assert_eq!(now.len(), then.len() + more);
        for (now, then) in now.iter().zip(&then) {
            assert!(keeps(now, then), "{now} has lost something of {then}");
        }
    }
}

/// Whether the two are equal, but for fields that objects have gained.
pub fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().all(|(field, then)| keeps(&now[field], then))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        _ => now == then,
    }
}

pub fn data(home: &Home, name: &str) -> PathBuf {
    let macos = cfg!(target_os = "macos");
    home.join(if macos { "Library/Application Support/inarow" } else { "data/inarow" }).join(name)
}

#[track_caller]
pub fn run(home: &Home, program: PathBuf, arguments: &str, typed: &str) -> Vec<u8> {
    let mut command = home.command(program);
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

pub fn objects(lines: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(lines).into_iter().map(Result::unwrap).collect()
}
