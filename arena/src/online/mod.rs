//! A program at someone's server, where it plays whoever comes or takes part in a tournament.

mod agent;

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::TypedValueParser;
use clap::value_parser;
use inarow_protocol::client::{Address, Connection, Link};
use inarow_protocol::text::MAX_NAME;
use inarow_protocol::v2::{self, Hello, Key, Kind, TournamentId};
use inarow_protocol::{Clock, Rules, Side};
use inarow_records::{Appender, SavedGame};

use self::agent::Agent;
use crate::player::{Log, Player};
use crate::{Control, Patience, Spec, checked_name, millis, names, workers};

/// Who plays where, and on what terms.
#[derive(clap::Args)]
pub struct Options {
    /// The server, as HOST or HOST:PORT
    #[arg(long, value_name = "ADDR")]
    pub server: Address,
    /// The program that plays
    #[arg(long, value_name = "PLAYER", default_value = "bot")]
    player: Spec,
    /// Leave after this many games [default: play until stopped]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Enter this tournament, and play until it is over
    #[arg(long, value_name = "N", conflicts_with_all = ["room", "rules", "swap2", "side", "clock"])]
    #[arg(value_parser = value_parser!(u64).map(TournamentId))]
    pub tournament: Option<TournamentId>,
    /// Play only those who name this room
    #[arg(long, value_name = "R", value_parser = checked_name)]
    room: Option<String>,
    /// The name that others see, which your key keeps for you [default: the player's]
    #[arg(long, value_parser = checked_name)]
    name: Option<String>,
    /// gomoku, standard, renju, caro, connect4, tictactoe, or WIDTH,HEIGHT,RUN [default: the opponent's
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
    #[arg(long = "movetime", value_name = "MS", value_parser = millis::<1>)]
    move_time: Option<Duration>,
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
}

/// What a program at a server has to tell.
pub enum News<'a> {
    /// A sentence on how things stand, as that it waits for an opponent.
    Status(String),
    /// It has finished a game, on this side.
    Game(&'a SavedGame, Side),
}

/// How a program introduces itself.
pub(crate) fn hello(name: &str) -> Hello {
    Hello::new(v2::VERSION, names::shortened(name, MAX_NAME)).kind(Kind::Program)
}

/// Plays until the games are done, the tournament is over, or the job is halted. `key` owns the name.
pub fn run(
    mut options: Options,
    key: Option<Key>,
    control: &Control,
    tell: &mut dyn FnMut(News<'_>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    if options.tournament.is_none() {
        options.rules = options.rules.or(options.player.usual_rules());
    }
    options.player.resolve(options.rules, control)?;
    let spec = &options.player;
    let log = options.log.as_deref().map(|folder| Log::open(folder, &spec.name, control));
    let log = log.transpose()?.unwrap_or_default();
    let file = options.out.as_deref().map(Appender::open).transpose()?;
    let hello = hello(options.name.as_ref().unwrap_or(&spec.name)).key(key);
    workers::runtime()?.block_on(async {
        let connect = async {
            Connection::open_renaming(Link::connect(&options.server).await?, hello.clone()).await
        };
        let Some(server) = control.unless_halted(connect).await.transpose()? else { return Ok(()) };
        if server.welcome().name != hello.name {
            let (wanted, given) = (&hello.name, &server.welcome().name);
            control.warn(format!("the name {wanted} is taken, so this program plays as {given}"));
        }
        let player = Player::new(spec, options.patience, log, control);
        let mut agent = Agent::new(&options, player, server, file, control, tell);
        let outcome = control.unless_halted(agent.play()).await;
        agent.leave().await;
        outcome.unwrap_or(Ok(()))
    })
}
