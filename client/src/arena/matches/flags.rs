//! The flags of `inarow match`.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::value_parser;
use inarow_protocol::{Clock, Rules};

use crate::arena::player::{Patience, Spec, millis};
use crate::arena::results::Sprt;
use crate::failure::bad_input;
use crate::link::Address;

pub(super) const MAX_GAMES: u64 = 1_000_000_000;
const MAX_PLAYERS: usize = 64;

pub(in crate::arena) const EXAMPLES: &str = "\
Examples:
  inarow match bot random
  inarow match script:mine.py bot:level=1 bot:level=2 bot:level=3 --gauntlet --rules gomoku
  inarow match bot pbrain:./pbrain-rapfi --rules gomoku --movetime 100 --out games.jsonl
  inarow match pbrain:./new pbrain:./old --rules gomoku --clock 2+0.02 --sprt 0,10";

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Two to 64 players. More than two play a round robin
    #[arg(value_name = "PLAYER", required = true, num_args = 1..)]
    pub(super) players: Vec<Spec>,
    /// tictactoe, gomoku, or WIDTH,HEIGHT,RUN
    #[arg(long, default_value = "tictactoe")]
    pub(super) rules: Rules,
    /// Games for each two players [default: 100, or with --sprt as many as it takes]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    pub(super) games: Option<u64>,
    /// Play the first player against each of the others, and no other games
    #[arg(long)]
    pub(super) gauntlet: bool,
    /// Stop once it is clear whether the first player is ELO0 or ELO1 ahead. Two more numbers set
    /// the error rates, 0.05 each by default
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub(super) sprt: Option<Sprt>,
    /// Fixes the openings and the built-in players' choices [default: any; 0 with --shard]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Call a game drawn once it has this many moves
    #[arg(long, value_name = "PLIES", value_parser = value_parser!(u16).range(1..))]
    pub(super) draw_after: Option<u16>,

    /// Time for each move [default: 100 for a player that has no other limit]
    #[arg(long, value_name = "MS", value_parser = millis::<1>, help_heading = "Time")]
    pub(super) movetime: Option<Duration>,
    /// Seconds for the game, and seconds added after each move
    #[arg(long, value_name = "60+1", help_heading = "Time")]
    pub(super) clock: Option<Clock>,
    #[command(flatten, next_help_heading = "Time")]
    pub(super) patience: Patience,

    /// A list of moves on each line [default: openings that the seed picks]
    #[arg(long, value_name = "FILE", help_heading = "Openings")]
    pub(super) openings: Option<PathBuf>,
    /// Take the file's openings in an order that the seed picks
    #[arg(long, requires = "openings", help_heading = "Openings")]
    pub(super) shuffle: bool,
    /// Turn or mirror the file's openings each time that they are used again
    #[arg(long, requires = "openings", help_heading = "Openings")]
    pub(super) symmetries: bool,
    /// Start every game with no stones
    #[arg(long, conflicts_with = "openings", help_heading = "Openings")]
    pub(super) empty_board: bool,

    /// Games at a time [default: as many as the cores can play]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    #[arg(help_heading = "Running")]
    pub(super) concurrency: Option<u16>,
    /// Allow more timed games at a time than there are cores
    #[arg(long, requires = "concurrency", help_heading = "Running")]
    pub(super) oversubscribe: bool,
    /// Play only part I of N, counted from 1. `inarow report` joins the parts
    #[arg(long, value_name = "I/N", help_heading = "Running")]
    pub(super) shard: Option<Shard>,
    /// Have this server referee, and not a built-in one
    #[arg(long, value_name = "ADDR", help_heading = "Running")]
    pub(super) server: Option<Address>,
    /// Fail at the first forfeit
    #[arg(long, help_heading = "Running")]
    pub(super) stop_on_forfeit: bool,

    /// Add each game to this record file as it ends
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) out: Option<PathBuf>,
    /// Keep the games that are in the --out file, and play the rest
    #[arg(long, requires = "out", help_heading = "Output")]
    pub(super) resume: bool,
    /// Keep each engine's conversation in this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub(super) log: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long, help_heading = "Output")]
    pub(super) json: bool,
}

impl Flags {
    /// Refuses what cannot work before any game is played, and finds the players' programs.
    pub(super) fn check(&mut self) -> anyhow::Result<()> {
        if !(2..=MAX_PLAYERS).contains(&self.players.len()) {
            return Err(bad_input(format!("a match has 2 to {MAX_PLAYERS} players")));
        }
        if self.sprt.is_some() && self.players.len() > 2 {
            return Err(bad_input("--sprt compares two players, and no more"));
        }
        if self.sprt.is_some() && self.shard.is_some_and(|shard| shard.count > 1) {
            return Err(bad_input(
                "a shard sees too few games to decide --sprt: give the flag to `inarow report`, \
                 with the files of all shards",
            ));
        }
        self.players.iter_mut().try_for_each(|spec| spec.resolve(Some(self.rules)))
    }
}

/// One of several parts of a match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shard {
    /// From 1.
    pub(super) number: u64,
    pub(super) count: u64,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { number: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
        let parts = text.split_once('/').and_then(|(part, of)| number(part).zip(number(of)));
        match parts {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("write I/N with I from 1 to N, like 3/8"),
        }
    }
}
