//! The commands that put a person at a table.

mod alarms;
mod background;
pub(crate) mod console;
mod discovery;
mod earlier_keys;
pub(crate) mod editor;
mod flags;
mod game_loop;
mod held_file;
mod help;
mod invitation;
mod listings;
mod saved_seat;
mod session;
mod settings;
mod sitting;
mod start;
mod two_players;
mod typed;
pub(crate) mod window;
mod wording;

use std::io::{self, Write};
use std::path::PathBuf;

use inarow_protocol::client::{Address, Link};
use inarow_protocol::v2::{Code, Seek};
use inarow_protocol::{GameId, Opponent, Position, Rules, Side};
use inarow_server::Config;

pub(crate) use self::flags::GameFlags;
use self::flags::{BotFlags, ClubFlags, Name, Room, ServerFlags};
use self::settings::{Goal, Settings};
use self::start::Visitor;
use crate::drawing::RowsFlag;
use crate::keys::{self, Allowed};
use crate::sparring::{self, LevelChoice, Which};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Play against the bot, or with someone beside you
    #[command(after_help = "Examples:\n  inarow play --level 2\n  \
        inarow play --rules gomoku --level auto --coach\n  inarow play --two --rules connect4")]
    Play {
        #[command(flatten)]
        game: GameFlags,
        /// Play this server's bot, not the built-in one
        #[arg(long, value_name = "ADDR")]
        server: Option<Address>,
        /// Two people take turns at this keyboard
        #[arg(long, aliases = ["two-players", "hotseat"])]
        #[arg(conflicts_with_all = ["server", "level", "coach", "side", "clock", "swap2", "name"])]
        two: bool,
    },
    /// Play whoever comes to a server, or its bot if nobody does
    #[command(after_help = "Examples:\n  inarow join\n  \
        inarow join 192.168.1.20 --room attic --clock 60+1")]
    Join {
        /// HOST or HOST:PORT [default: look on this machine and the LAN]
        #[arg(value_name = "ADDR")]
        address: Option<Address>,
        #[command(flatten)]
        room: Room,
        #[command(flatten)]
        game: GameFlags,
        /// Ask for no game: chat, challenge someone, or enter a tournament
        #[arg(long, conflicts_with = "room")]
        lobby: bool,
        /// Come to the lobby as the organiser, with a copy of the server's key file
        #[arg(long, value_name = "FILE")]
        organiser_key: Option<PathBuf>,
        /// Come to the lobby with a code from your other device, or from the organiser
        #[arg(long)]
        code: Option<Code>,
    },
    /// Start a server for the LAN, and wait there for an opponent
    #[command(after_help = "Examples:\n  inarow host --rules gomoku --clock 5m+3\n  \
        inarow host --organise --rules standard --swap2 --clock 5m+3")]
    Host {
        #[command(flatten)]
        room: Room,
        #[command(flatten)]
        game: GameFlags,
        /// Ask for no game yourself: run the evening from the lobby
        #[arg(long, alias = "organize", alias = "lobby", conflicts_with = "room")]
        organise: bool,
        #[command(flatten)]
        server: ServerFlags,
        #[command(flatten)]
        club: ClubFlags,
    },
    /// List a server's games, or follow one
    #[command(after_help = "Examples:\n  inarow watch\n  inarow watch 192.168.1.20 --game 7")]
    Watch {
        /// HOST or HOST:PORT [default: look on this machine and the LAN]
        #[arg(value_name = "ADDR")]
        address: Option<Address>,
        /// The game to follow
        #[arg(long, value_name = "N")]
        game: Option<u64>,
        #[command(flatten)]
        rows: RowsFlag,
        #[command(flatten)]
        name: Name,
    },
    /// Play a reviewed game again from where it turned, against the bot
    #[command(after_help = "Examples:\n  inarow replay\n  inarow replay 12 --move 7 --coach")]
    #[command(mut_arg("level", |flag| flag.help("The bot's level [default: the game's, else 5]")))]
    Replay {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        bot: BotFlags,
        #[command(flatten)]
        rows: RowsFlag,
        #[command(flatten)]
        name: Name,
    },
}

/// What `inarow` does when it is given no command.
pub(crate) fn run_default(game: &GameFlags) -> anyhow::Result<()> {
    block_on(join_or_play(game))
}

pub(crate) fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Play { game, two: true, .. } => {
            two_players::run(&game.settings(Opponent::Human, None)?)
        }
        Command::Play { game, server, .. } => {
            if server.is_none() {
                game.check_without_a_house()?;
            }
            let settings = game.settings(Opponent::Bot, None)?;
            match server {
                Some(_) => block_on(start::join(server, Visitor::new(&game.name, settings))),
                None => block_on(sitting::alone(&game.name, settings, true)),
            }
        }
        Command::Join { address, room, game, lobby, organiser_key, code } => {
            let organiser_key = organiser_key.as_deref().map(keys::read).transpose()?;
            let is_for_lobby = lobby || organiser_key.is_some() || code.is_some();
            let goal = if is_for_lobby { Goal::Lobby } else { Goal::Play };
            let settings = Settings { goal, ..game.settings(Opponent::Any, room.room)? };
            block_on(start::join(
                address,
                Visitor { name: &game.name, organiser_key, code, settings },
            ))
        }
        Command::Host { room, game, organise, server, club } => {
            game.check_without_a_house()?;
            // Guests take longer to arrive than a seek usually waits before it gets the bot.
            let opponent = if server.names_bot_after { Opponent::Any } else { Opponent::Human };
            let goal = if organise { Goal::Lobby } else { Goal::Play };
            let settings = Settings { goal, ..game.settings(opponent, room.room)? };
            let config = Config { lan: true, ..server.flags.config() };
            let club = club.club(&settings.seek);
            block_on(start::host(config, club, Visitor::new(&game.name, settings)))
        }
        Command::Watch { address, game, rows, name } => {
            let (goal, rows) = (Goal::Watch(game.map(GameId)), rows.chosen());
            let settings = Settings { goal, rows, ..Settings::default() };
            block_on(start::join(address, Visitor::new(&name, settings)))
        }
        Command::Replay { which, mut bot, rows, name } => {
            let (game, level) = sparring::position_to_replay(&which, rows.chosen())?;
            bot.level = bot.level.or(level.map(LevelChoice::Fixed));
            let seek = Seek::new().rules(game.rules()).opponent(Opponent::Bot);
            let seek = seek.side(Side::after(game.moves().len())).opening(game.moves().to_vec());
            block_on(sitting::alone(
                &name,
                Settings { rows: rows.chosen(), ..bot.settings(seek) },
                false,
            ))
        }
    }
}

/// Reads a line as the prompts of a table and of a review do, for the fuzzer.
pub fn parse_prompt_line(line: &str, rules: Option<Rules>) -> Result<(), String> {
    sparring::Order::parse(line, rules.unwrap_or(Rules::TICTACTOE));
    typed::parse(line, rules.map(Position::new).as_ref()).map(drop)
}

async fn join_or_play(game: &GameFlags) -> anyhow::Result<()> {
    let (settings, address) = (game.settings(Opponent::Any, None)?, Address::this_machine());
    match Link::connect(&address).await {
        Ok(link) => {
            writeln!(io::stdout(), "Joining the server on this machine, at {address}.")?;
            let visitor = Visitor::new(&game.name, settings);
            start::visit(link, Allowed::Known, &[], None, visitor).await
        }
        Err(error) if !error.is_unreachable() => Err(error.into()),
        Err(_) => {
            writeln!(
                io::stdout(),
                "No server runs on this machine, so you play the bot.\n\
                 To play a person: `inarow host` here, and `inarow join` on their machine."
            )?;
            sitting::alone(&game.name, game.settings(Opponent::Bot, None)?, true).await
        }
    }
}

pub(crate) fn block_on(visit: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    // A hosted server runs on the worker, so a terminal that blocks does not stall the guests.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let outcome = runtime.block_on(visit);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    outcome
}
