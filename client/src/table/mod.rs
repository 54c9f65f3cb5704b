//! The commands that put a person at a table.

mod background;
mod connection;
mod console;
mod discovery;
mod flags;
mod game_loop;
mod listings;
mod seat;
mod session;
mod typed;
mod venues;
mod wishes;

use std::io::{self, Write};

use inarow_protocol::{GameId, Opponent, Seek, Side};
use inarow_server::Config;

pub(crate) use self::flags::GameFlags;
use self::flags::{BotFlags, Name, Room, ServerFlags};
use self::game_loop::Venue;
use self::wishes::{Goal, Wishes};
use crate::link::{Address, Link};
use crate::sparring::{self, GamesFlags, LevelChoice, ReviewFlags, Which};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Play against the bot
    #[command(after_help = "Examples:\n  inarow play --level 2\n  \
        inarow play --rules gomoku --level auto --coach")]
    Play {
        #[command(flatten)]
        game: GameFlags,
        /// Play this server's bot, not the built-in one
        #[arg(long, value_name = "ADDR")]
        server: Option<Address>,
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
    },
    /// Start a server for the LAN, and wait there for an opponent
    #[command(after_help = "Example:\n  inarow host --rules gomoku --clock 300+3")]
    Host {
        #[command(flatten)]
        room: Room,
        #[command(flatten)]
        game: GameFlags,
        #[command(flatten)]
        server: ServerFlags,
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
        name: Name,
    },
    /// List your finished games, and your score against each level
    #[command(after_help = "Example:\n  inarow games --rules gomoku")]
    Games(GamesFlags),
    /// Show the mistakes in a game, and where it turned
    #[command(after_help = "Examples:\n  inarow review\n  inarow review 12 --move 7\n  \
        inarow review final.sgf")]
    Review(ReviewFlags),
    /// Play a reviewed game again from where it turned, against the bot
    #[command(after_help = "Examples:\n  inarow replay\n  inarow replay 12 --move 7 --coach")]
    #[command(mut_arg("level", |flag| flag.help("The bot's level [default: the game's, else 5]")))]
    Replay {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        bot: BotFlags,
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
        Command::Play { game, server } => {
            let wishes = game.wishes(Opponent::Bot, None)?;
            match server {
                Some(_) => block_on(venues::away(server, &game.name, wishes)),
                None => block_on(venues::alone(&game.name, wishes)),
            }
        }
        Command::Join { address, room, game } => {
            block_on(venues::away(address, &game.name, game.wishes(Opponent::Any, room.room)?))
        }
        Command::Host { room, game, server } => {
            // Guests take longer to arrive than a seek usually waits before it gets the bot.
            let opponent = if server.names_bot_after { Opponent::Any } else { Opponent::Human };
            let wishes = game.wishes(opponent, room.room)?;
            let config = Config { lan: true, ..server.flags.config() };
            block_on(venues::host(config, &game.name, wishes))
        }
        Command::Watch { address, game, name } => {
            let wishes = Wishes { goal: Goal::Watch(game.map(GameId)), ..Wishes::default() };
            block_on(venues::away(address, &name, wishes))
        }
        Command::Games(flags) => flags.run(),
        Command::Review(flags) => flags.run(),
        Command::Replay { which, mut bot, name } => {
            let (game, level) = sparring::position_to_replay(&which)?;
            bot.level = bot.level.or(level.map(LevelChoice::Fixed));
            let seek = Seek {
                rules: Some(game.rules()),
                opponent: Some(Opponent::Bot),
                side: Some(Side::after(game.moves().len())),
                opening: Some(game.moves().to_vec()),
                ..Seek::default()
            };
            block_on(venues::alone(&name, bot.wishes(seek)))
        }
    }
}

async fn join_or_play(game: &GameFlags) -> anyhow::Result<()> {
    let (wishes, address) = (game.wishes(Opponent::Any, None)?, Address::this_machine());
    match Link::connect(&address).await {
        Ok(link) => {
            writeln!(io::stdout(), "Joining the server on this machine, at {address}.")?;
            venues::sit(link, &[], Venue::Remote, &game.name, wishes).await
        }
        Err(_) => {
            writeln!(
                io::stdout(),
                "No server runs on this machine, so you play the bot.\n\
                 To play a person: `inarow host` here, and `inarow join` on their machine."
            )?;
            venues::alone(&game.name, game.wishes(Opponent::Bot, None)?).await
        }
    }
}

fn block_on(sitting: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    // A hosted server runs on the worker, so a terminal that blocks does not stall the guests.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let outcome = runtime.block_on(sitting);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    outcome
}
