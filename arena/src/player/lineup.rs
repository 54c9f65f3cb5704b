//! The players of a match or a check: those of a file or a folder, and those that are typed.

use std::path::{Path, PathBuf};

use super::file::read_players;
use super::{Spec, names};
use crate::Control;

#[derive(clap::Args)]
pub(crate) struct Lineup {
    /// The players, as below
    #[arg(value_name = "PLAYER", required_unless_present = "players", value_parser = player)]
    pub(crate) specs: Vec<Spec>,
    /// A folder of programs, or a TOML file of players; they come before any that are typed
    #[arg(long, value_name = "PATH")]
    players: Option<PathBuf>,
}

impl Lineup {
    /// Adds the players of `--players` to `specs`, and gives each a name of its own.
    pub(crate) fn gather(&mut self, control: &Control) -> anyhow::Result<()> {
        if let Some(path) = self.players.take() {
            self.specs.splice(..0, read_players(&path, |warning| control.warn(warning))?);
        }
        names::tell_apart(&mut self.specs);
        Ok(())
    }
}

fn player(text: &str) -> Result<Spec, String> {
    text.parse().map_err(|cause| match Path::new(text) {
        path if path.is_dir() => "for every program in a folder, write --players FOLDER".into(),
        path if path.is_file() => {
            format!("{cause}. --players FOLDER takes every program in a folder")
        }
        _ => cause,
    })
}
