//! The flags that name players, and that say how long the runner waits for them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use inarow_arena::{Patience, Spec, millis, read_players};

use crate::failure::warn;

pub(super) const HELP: &str = "\
Players, with their options after commas, as in script:mine.py,name=ada:
  bot          the built-in bot: level=1-5 nodes=N threads=N memory=MB
  random       any legal move
  script:PATH  a program that speaks JSON lines on standard input and output
  pbrain:PATH  a Gomocup engine: nodes=N threads=N memory=MB info.KEY=VALUE
               board=yes
All take name=TEXT, movetime=MS and clock=60+1. The last two take arg=TEXT (once
for each), dir=FOLDER, env.KEY=VALUE and memory_limit=MB. A comma in a value is
written twice.";

#[derive(clap::Args)]
pub(super) struct PlayerFlags {
    /// The players, as below
    #[arg(value_name = "PLAYER", required_unless_present = "players", value_parser = player)]
    typed: Vec<Spec>,
    /// A folder of programs, or a TOML file of players; they come before any that are typed
    #[arg(long, value_name = "PATH")]
    players: Option<PathBuf>,
}

impl PlayerFlags {
    pub(super) fn read(self) -> anyhow::Result<Vec<Spec>> {
        let listed = self.players.as_deref().map(|path| read_players(path, warn)).transpose()?;
        Ok(listed.into_iter().flatten().chain(self.typed).collect())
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

#[derive(Clone, Copy, clap::Args)]
pub(super) struct PatienceFlags {
    /// How far an engine may overstep its time before it forfeits
    #[arg(long, value_name = "MS", default_value = "250", value_parser = millis::<0>)]
    margin: Duration,
    /// How long an engine may take to start, and to get ready for each game
    #[arg(long, value_name = "MS", default_value = "10000", value_parser = millis::<1>)]
    startup: Duration,
}

impl From<PatienceFlags> for Patience {
    fn from(PatienceFlags { margin, startup }: PatienceFlags) -> Self {
        Self { margin, startup }
    }
}
