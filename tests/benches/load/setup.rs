//! What a row measures, and for how long.

use std::path::PathBuf;
use std::process::Command;

use inarow_tests::{Home, ServerProcess};

#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Full,
    /// For tuning, and too noisy to quote.
    Short,
    /// Shows only that a row runs: its crowds are a fiftieth of what its lines say.
    Tiny,
}

#[derive(Clone)]
pub struct Setup {
    pub length: Length,
    /// The program that is measured.
    pub server: PathBuf,
    /// The last release's server, if it is to be measured too.
    pub release: Option<PathBuf>,
}

impl Setup {
    pub fn pick<T>(&self, full: T, short: T) -> T {
        if self.length == Length::Full { full } else { short }
    }

    /// A number of tables, players or games.
    pub fn crowd(&self, size: usize) -> usize {
        if self.length == Length::Tiny { size.div_ceil(50) } else { size }
    }

    /// Compared measures take turns this often, so that a noisy moment falls on all of them alike.
    pub fn rounds(&self) -> usize {
        self.pick(9, 3)
    }

    /// The same, with the release's server as the one that is measured.
    pub fn of_release(&self) -> Option<Self> {
        Some(Self { length: self.length, server: self.release.clone()?, release: None })
    }

    pub fn command(&self, home: &Home, flags: &[&str]) -> Command {
        let mut command = home.command(&self.server);
        command.args(["--listen", "127.0.0.1:0"]).args(flags);
        command
    }

    pub fn serve(&self, home: &Home, flags: &[&str]) -> ServerProcess {
        ServerProcess::spawn(home, &mut self.command(home, flags))
    }
}
