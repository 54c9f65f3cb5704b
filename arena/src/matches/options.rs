//! What a match is asked to be.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::value_parser;
use inarow_protocol::client::Address;
use inarow_protocol::{Clock, Rules};

use super::{Adjudication, set_aside};
use crate::{Control, LeftOut, Lineup, Patience, Sprt, bad_input, millis};

/// The most games for two players.
pub(super) const MAX_GAMES: u64 = 1_000_000_000;
const MAX_PLAYERS: usize = 1000;

/// A match, as its flags describe it.
#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub(super) players: Lineup,
    /// tictactoe, connect4, gomoku, standard, renju, caro, or WIDTH,HEIGHT,RUN
    #[arg(long, default_value = "tictactoe")]
    pub(super) rules: Rules,
    /// Games for each two players, of whom there may be 2 to 1000 [default: 100, or with --sprt as many as it takes]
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
    #[command(flatten, next_help_heading = "Adjudication")]
    pub(super) adjudication: Adjudication,

    /// Time for each move [default: 100 for a player that has no other limit; 1000 for a folder's]
    #[arg(long = "movetime", value_name = "MS", value_parser = millis::<1>, help_heading = "Time")]
    pub(super) move_time: Option<Duration>,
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
    /// Have the players open each game by swap2, taking turns to place the first stones
    #[arg(long, conflicts_with_all = ["openings", "empty_board"], help_heading = "Openings")]
    pub(super) swap2: bool,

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
    /// Play the games through this server
    #[arg(long, value_name = "ADDR", help_heading = "Running")]
    pub server: Option<Address>,
    /// Fail at the first forfeit
    #[arg(long, help_heading = "Running")]
    pub(super) stop_on_forfeit: bool,

    /// Add each game to this record file as it ends
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) out: Option<PathBuf>,
    /// Keep the games that are in the --out file, and play the rest, a late or mended entry's too
    #[arg(long, requires = "out", help_heading = "Output")]
    pub(super) resume: bool,
    /// Keep each engine's conversation in this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub(super) log: Option<PathBuf>,
}

impl Options {
    /// Refuses what cannot work before any game is played, and finds the players' programs.
    pub(super) fn check(&mut self, control: &Control) -> anyhow::Result<()> {
        let set_aside = self.out.as_deref().map(set_aside::path);
        let private = [&self.out, &set_aside, &self.log].into_iter().filter_map(Option::as_deref);
        self.players.gather(Some(self.rules), &Vec::from_iter(private), control)?;
        for LeftOut { path, problem, .. } in &self.players.left_out {
            control.warn(format!("{} is left out: {problem}", path.display()));
        }
        let players = &self.players.specs;
        if !(2..=MAX_PLAYERS).contains(&players.len()) {
            return Err(bad_input(format!("a match has 2 to {MAX_PLAYERS} players")));
        }
        if self.sprt.is_some() && players.len() > 2 {
            return Err(bad_input("--sprt compares two players, and no more"));
        }
        if self.sprt.is_some() && self.shard.is_some_and(|shard| shard.count > 1) {
            return Err(bad_input(
                "a shard sees too few games to decide --sprt: give the flag to `inarow report`, \
                 with the files of all shards",
            ));
        }
        if let Some(fault) = self.rules.swap2_fault().filter(|_| self.swap2) {
            return Err(bad_input(format!("--{fault}. Try --rules standard")));
        }
        Ok(())
    }
}

/// One of several parts of a match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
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
