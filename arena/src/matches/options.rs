//! What a match is asked to be.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use inarow_protocol::client::Address;
use inarow_protocol::{Clock, Rules};

use super::Adjudication;
use crate::player::names;
use crate::{Control, Patience, Spec, Sprt, bad_input};

/// The most games for two players.
pub const MAX_GAMES: u64 = 1_000_000_000;
const MAX_PLAYERS: usize = 64;

/// A match, as its flags describe it.
pub struct Options {
    /// More than two play a round robin.
    pub players: Vec<Spec>,
    /// The game that they play.
    pub rules: Rules,
    /// Games for each two players.
    pub games: Option<u64>,
    /// Whether only the first player's games are played.
    pub gauntlet: bool,
    /// A test that ends the match once it is decided.
    pub sprt: Option<Sprt>,
    /// Fixes the openings and the built-in players' choices.
    pub seed: Option<u64>,
    /// When games are ended early.
    pub adjudication: Adjudication,
    /// The time for each move.
    pub move_time: Option<Duration>,
    /// The time for each game.
    pub clock: Option<Clock>,
    /// What programs get beyond that.
    pub patience: Patience,
    /// How games start.
    pub openings: OpeningSource,
    /// Games at a time.
    pub concurrency: Option<usize>,
    /// Whether timed games may outnumber the cores.
    pub oversubscribe: bool,
    /// The part of the match to play.
    pub shard: Option<Shard>,
    /// A server that is to referee.
    pub server: Option<Address>,
    /// Whether a forfeit ends the match.
    pub stop_on_forfeit: bool,
    /// The record file.
    pub out: Option<PathBuf>,
    /// Whether the games in it are kept.
    pub resume: bool,
    /// The folder for the programs' conversations.
    pub log: Option<PathBuf>,
}

/// How the games of a match get their first stones.
pub enum OpeningSource {
    /// From openings that the seed picks.
    Seeded,
    /// From the empty board.
    Empty,
    /// By swap2.
    Swap2,
    /// From the openings in a file.
    File {
        /// The file.
        path: PathBuf,
        /// Whether the seed picks their order.
        shuffle: bool,
        /// Whether they are turned or mirrored when they come round again.
        symmetries: bool,
    },
}

impl Options {
    /// Refuses what cannot work before any game is played, and finds the players' programs.
    pub(super) fn check(&mut self, control: &Control) -> anyhow::Result<()> {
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
        if matches!(self.openings, OpeningSource::Swap2) && self.rules.run() < 5 {
            return Err(bad_input("--swap2 needs a run of five or more. Try --rules standard"));
        }
        names::tell_apart(&mut self.players);
        self.players.iter_mut().try_for_each(|spec| spec.resolve(Some(self.rules), control))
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

#[cfg(test)]
impl Options {
    /// A match of tic-tac-toe with no flags but `--seed 1`.
    pub(super) fn between(players: &str) -> Self {
        Self {
            players: players.split(' ').map(|player| player.parse().unwrap()).collect(),
            rules: Rules::TICTACTOE,
            games: None,
            gauntlet: false,
            sprt: None,
            seed: Some(1),
            adjudication: Adjudication::default(),
            move_time: None,
            clock: None,
            patience: Patience { margin: Duration::ZERO, startup: Duration::ZERO },
            openings: OpeningSource::Seeded,
            concurrency: None,
            oversubscribe: false,
            shard: None,
            server: None,
            stop_on_forfeit: false,
            out: None,
            resume: false,
            log: None,
        }
    }
}
