//! The flags that name players, and that say how long the runner waits for them.

use std::path::PathBuf;
use std::time::Duration;

use inarow_arena::{Patience, Spec, millis, read_players};

pub(super) const HELP: &str = "\
Players, with their options after commas (a comma in a value is written twice):
  bot[:OPTION,...]          the built-in bot: level=1-5 nodes=N threads=N memory=MB
  random[:OPTION,...]       any legal move
  pbrain:PATH[,OPTION,...]  a Gomocup engine: nodes=N threads=N memory=MB info.KEY=VALUE board=yes
  script:PATH[,OPTION,...]  a program that speaks JSON lines on its standard input and output
  All take name=TEXT, movetime=MS and clock=60+1. The last two take arg=TEXT, once for each,
  dir=FOLDER, env.KEY=VALUE and memory_limit=MB.";

#[derive(clap::Args)]
pub(super) struct PlayerFlags {
    /// The players, as below
    #[arg(value_name = "PLAYER", required_unless_present = "players")]
    typed: Vec<Spec>,
    /// A TOML file of players, who come before any that are typed
    #[arg(long, value_name = "FILE")]
    players: Option<PathBuf>,
}

impl PlayerFlags {
    pub(super) fn read(self) -> anyhow::Result<Vec<Spec>> {
        let listed = self.players.as_deref().map(read_players).transpose()?;
        Ok(listed.into_iter().flatten().chain(self.typed).collect())
    }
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
