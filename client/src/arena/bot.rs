//! `inarow bot`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use inarow_arena::online::{self, News, Options};
use inarow_arena::{Spec, checked_name, millis};
use inarow_protocol::client::Address;
use inarow_protocol::v2::TournamentId;
use inarow_protocol::{Clock, Rules, Side};

use super::job;
use super::players::PatienceFlags;
use crate::failure::warn;
use crate::keys;

pub(super) const EXAMPLES: &str = "\
Examples:
  inarow bot --server 192.168.1.20 --player bot:level=3
  inarow bot --server localhost --player pbrain:./pbrain-rapfi --games 10
  inarow bot --server den.local --player script:mine.py --tournament 1";

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The server, as HOST or HOST:PORT
    #[arg(long, value_name = "ADDR")]
    server: Address,
    /// The program that plays
    #[arg(long, value_name = "PLAYER", default_value = "bot")]
    player: Spec,
    /// Leave after this many games [default: play until stopped]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Enter this tournament, and play until it is over
    #[arg(long, value_name = "N", conflicts_with_all = ["room", "rules", "swap2", "side", "clock"])]
    tournament: Option<u64>,
    /// Play only those who name this room
    #[arg(long, value_name = "R", value_parser = checked_name)]
    room: Option<String>,
    /// The name that others see, which your key keeps for you [default: the player's]
    #[arg(long, value_parser = checked_name)]
    name: Option<String>,
    /// A file with the key that owns the name [default: your own for this server]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// gomoku, standard, renju, caro, tictactoe, or WIDTH,HEIGHT,RUN [default: the opponent's
    /// choice; gomoku for pbrain]
    #[arg(long)]
    rules: Option<Rules>,
    /// Ask for games that open by swap2 [default: the opponent's choice]
    #[arg(long)]
    swap2: bool,
    /// x or o [default: the opponent's choice, or by lot]
    #[arg(long)]
    side: Option<Side>,
    /// Seconds for the game, and seconds added after each move [default: the opponent's choice]
    #[arg(long, value_name = "60+1")]
    clock: Option<Clock>,
    /// Time for each move [default: 1000 for a player that has no other limit]
    #[arg(long, value_name = "MS", value_parser = millis::<1>)]
    movetime: Option<Duration>,
    #[command(flatten)]
    patience: PatienceFlags,
    /// Fixes a built-in player's choices
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add each game to this record file as it ends
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Keep the engine's conversation in this folder
    #[arg(long, value_name = "DIR")]
    log: Option<PathBuf>,
    /// Print each game as a line of a record file
    #[arg(long)]
    json: bool,
}

pub(super) fn run(flags: Flags) -> anyhow::Result<()> {
    let Flags {
        server, player, games, room, name, rules, swap2, side, clock, seed, out, log, ..
    } = flags;
    let key = match flags.key {
        Some(path) => Some(keys::read(&path)?),
        None if flags.tournament.is_some() => Some(keys::own(&server)?),
        // A machine with no home to keep a key in can still play.
        None => keys::own(&server)
            .inspect_err(|error| warn(format!("playing with no key: {error:#}")))
            .ok(),
    };
    let options = Options {
        server,
        player,
        name,
        key,
        games,
        tournament: flags.tournament.map(TournamentId),
        room,
        rules,
        swap2,
        side,
        clock,
        move_time: flags.movetime,
        patience: flags.patience.into(),
        seed,
        out,
        log,
    };
    job::run_until_signal("games", |control| {
        online::run(options, control, &mut |news| print(news, flags.json))
    })
}

fn print(news: News<'_>, as_json: bool) -> anyhow::Result<()> {
    let line = match news {
        // A closed log is no reason to leave.
        News::Status(status) => return Ok(_ = writeln!(io::stderr(), "{status}")),
        News::Game(saved, _) if as_json => serde_json::to_string(saved)?,
        News::Game(saved, side) => {
            let (record, opponent) = (&saved.record, saved.name(!side));
            let winner = record.result.winner();
            let how = winner.map_or("drew", |won| if won == side { "won" } else { "lost" });
            let (number, reason, moves) = (record.game, record.reason, record.moves.len());
            format!("game {number}: {how} as {side} against {opponent} ({reason}, {moves} moves)")
        }
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}
