//! `inarow bot`: a program in a seat at someone's server.

mod sitter;

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use inarow_engine::Stop;
use inarow_protocol::{Clock, Opponent, Rules, Seek, Side};
use inarow_server::stop_signal;

use self::sitter::Sitter;
use super::player::{Log, Patience, Player, Spec, checked_name, millis};
use crate::link::Address;

pub(super) const EXAMPLES: &str = "\
Examples:
  inarow bot --server 192.168.1.20 --player bot:level=3
  inarow bot --server localhost --player pbrain:./pbrain-rapfi --room lab --games 10";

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
    /// Play only those who name this room
    #[arg(long, value_name = "R", value_parser = checked_name)]
    room: Option<String>,
    /// The name that others see [default: the player's]
    #[arg(long, value_parser = checked_name)]
    name: Option<String>,
    /// tictactoe, gomoku, or WIDTH,HEIGHT,RUN [default: the opponent's choice; gomoku for pbrain]
    #[arg(long)]
    rules: Option<Rules>,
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
    patience: Patience,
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

impl Flags {
    fn seek(&self) -> Seek {
        Seek {
            rules: self.rules,
            opponent: Some(Opponent::Human),
            side: self.side,
            room: self.room.clone(),
            clock: self.clock,
            ..Seek::default()
        }
    }
}

pub(super) fn run(mut flags: Flags) -> anyhow::Result<()> {
    flags.rules = flags.rules.or(flags.player.usual_rules());
    flags.player.resolve(flags.rules)?;
    let log =
        flags.log.as_deref().map(|folder| Log::open(folder, &flags.player.name)).transpose()?;
    let stop = Stop::default();
    // The built-in bot holds its thread while it thinks, so another listens for Ctrl-C.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    runtime.block_on(async {
        let mut player = Player::new(&flags.player, flags.patience, log.unwrap_or_default(), &stop);
        let (interrupted, stop) = (stop_signal()?, stop.clone());
        let interrupted = tokio::spawn(async move {
            interrupted.await;
            stop.raise();
        });
        let mut sitter = Sitter::sit_down(&flags, &mut player).await?;
        let outcome = tokio::select! {
            biased;
            _ = interrupted => Ok(()),
            outcome = sitter.play() => outcome,
        };
        sitter.leave().await;
        player.close().await;
        outcome
    })
}
