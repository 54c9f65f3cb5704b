//! A temporary home folder, so that no test sees the user's files or another test's.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A home folder that is deleted when dropped.
#[derive(Debug)]
pub struct Home(TempDir);

impl Home {
    /// An empty one.
    pub fn new() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// A path inside it.
    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path().join(name)
    }

    /// A command that runs in this folder and keeps its data under `data` in it.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).env_remove("RUST_LOG").env_remove("PYTHONUNBUFFERED");
        command.env("HOME", self.path()).env("XDG_DATA_HOME", self.join("data"));
        command
    }
}

impl Default for Home {
    fn default() -> Self {
        Self::new()
    }
}
