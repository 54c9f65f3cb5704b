//! A program at someone's server, where it plays whoever comes or takes part in a tournament.

mod agent;

use std::path::PathBuf;
use std::time::Duration;

use inarow_protocol::client::{Address, Connection, Link};
use inarow_protocol::text::MAX_NAME;
use inarow_protocol::v2::{self, Hello, Key, Kind, TournamentId};
use inarow_protocol::{Clock, Rules, Side};
use inarow_records::{Appender, SavedGame};

use self::agent::Agent;
use crate::player::{Log, Player, names};
use crate::{Control, Patience, Spec, workers};

/// Who plays where, and on what terms.
pub struct Options {
    /// The server.
    pub server: Address,
    /// The program that plays.
    pub player: Spec,
    /// The name that others see, if not the player's.
    pub name: Option<String>,
    /// Owns the name.
    pub key: Option<Key>,
    /// How many games to play before leaving.
    pub games: Option<u64>,
    /// A tournament to enter, in place of seeking games.
    pub tournament: Option<TournamentId>,
    /// The private room to seek in.
    pub room: Option<String>,
    /// The rules to ask for.
    pub rules: Option<Rules>,
    /// Whether to ask for swap2.
    pub swap2: bool,
    /// The side to ask for.
    pub side: Option<Side>,
    /// The clock to ask for.
    pub clock: Option<Clock>,
    /// The time for each move.
    pub move_time: Option<Duration>,
    /// What a program gets beyond its time.
    pub patience: Patience,
    /// Fixes a built-in player's choices.
    pub seed: Option<u64>,
    /// The record file.
    pub out: Option<PathBuf>,
    /// The folder for the program's conversation.
    pub log: Option<PathBuf>,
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

/// Plays until the games are done, the tournament is over, or the job is halted.
pub fn run(
    mut options: Options,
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
    let hello = hello(options.name.as_ref().unwrap_or(&spec.name)).key(options.key.clone());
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
