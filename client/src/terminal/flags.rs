//! The flags that describe the game a person wants.

use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, FromArgMatches};
use inarow_arena::checked_name;
use inarow_protocol::text::MAX_NAME;
use inarow_protocol::v2::{Seek, Start};
use inarow_protocol::{Cell, Clock, Game, Opponent, Rules, Side};
use inarow_server::{Club, default_identity, default_organiser_key};

use super::settings::Settings;
use super::wording;
use crate::drawing::RowsFlag;
use crate::failure::{bad_input, warn};
use crate::sparring::LevelChoice;

#[derive(Args)]
pub(crate) struct Name {
    /// What other players see [default: your user name]
    #[arg(long, value_parser = checked_name)]
    name: Option<String>,
}

impl Name {
    pub(super) fn get(&self) -> String {
        self.or(None)
    }

    /// The name that was typed, or else this one, or else the user's.
    pub(super) fn or(&self, usual: Option<String>) -> String {
        let from = |variable| {
            let name = std::env::var(variable).ok()?;
            checked_name(&name.chars().take(MAX_NAME).collect::<String>()).ok()
        };
        let user = || from("USER").or_else(|| from("USERNAME"));
        self.name.clone().or(usual).or_else(user).unwrap_or_else(|| "player".into())
    }

    /// Whether a seat that was taken under this name is the player's.
    pub(super) fn allows(&self, seated: &str) -> bool {
        self.name.as_deref().is_none_or(|name| name == seated)
    }
}

/// What matters only when the opponent is the bot.
#[derive(Args)]
pub(crate) struct BotFlags {
    /// 1 is the easiest; auto follows your results [default: 5]
    #[arg(long, value_name = "1-5|auto")]
    pub(super) level: Option<LevelChoice>,
    /// Against the bot, speak up after a mistake
    #[arg(long)]
    coach: bool,
    /// Make the bot answer the same moves in the same way
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl BotFlags {
    pub(super) fn settings(&self, seek: Seek) -> Settings {
        let (level, seek) = (self.level.unwrap_or_default(), seek.seed(self.seed));
        Settings { seek, level, coach: self.coach, ..Settings::default() }
    }
}

#[derive(Args)]
pub(crate) struct GameFlags {
    /// tictactoe, connect4, gomoku, standard, renju, caro, or WIDTH,HEIGHT,RUN [default: the host's or the
    /// other player's, else tictactoe]
    #[arg(long)]
    rules: Option<Rules>,
    #[command(flatten)]
    bot: BotFlags,
    /// Your side; x moves first, and opens in swap2
    #[arg(long, value_name = "x|o")]
    side: Option<Side>,
    /// Seconds each, plus seconds a move; 5m+3 is five minutes
    #[arg(long, value_name = "60+1")]
    clock: Option<Clock>,
    /// Start after these moves, like "h8 i9 g7"
    #[arg(long)]
    moves: Option<String>,
    /// One player lays out three stones, the other picks a side
    #[arg(long, conflicts_with = "moves")]
    swap2: bool,
    /// Start from an even opening
    #[arg(long, conflicts_with_all = ["moves", "swap2"])]
    balanced: bool,
    #[command(flatten)]
    rows: RowsFlag,
    /// Go on with an unfinished game without asking
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    pub(super) name: Name,
}

impl GameFlags {
    pub(super) fn settings(
        &self,
        opponent: Opponent,
        room: Option<String>,
    ) -> anyhow::Result<Settings> {
        let opening = self.opening()?;
        let to_move = Side::after(opening.len());
        let start = if self.swap2 {
            Some(Start::Swap2)
        } else if self.balanced {
            Some(Start::Balanced)
        } else {
            // The house's swap2 does not apply to a position that is given.
            (!opening.is_empty()).then_some(Start::Plain)
        };
        let side = self.side.or((opponent == Opponent::Bot && !self.balanced).then_some(to_move));
        let seek = Seek::new().rules(self.rules).opponent(opponent).side(side).room(room);
        let seek =
            seek.clock(self.clock).start(start).opening((!opening.is_empty()).then_some(opening));
        if let Some(slip) = wording::minutes_slip(self.clock) {
            warn(slip);
        }
        Ok(Settings { resume: self.resume, rows: self.rows.chosen(), ..self.bot.settings(seek) })
    }

    /// Where no house can supply the rules, tic-tac-toe would be played.
    pub(super) fn check_without_a_house(&self) -> anyhow::Result<()> {
        match self.rules.unwrap_or_default().swap2_fault().filter(|_| self.swap2) {
            Some(fault) => Err(bad_input(format!("--{fault}: add --rules standard, or gomoku"))),
            None => Ok(()),
        }
    }

    fn opening(&self) -> anyhow::Result<Vec<Cell>> {
        let rules = self.rules.unwrap_or_default();
        let refuse =
            |cause: &dyn std::fmt::Display| bad_input(format!("--moves on {rules}: {cause}"));
        let moves =
            rules.parse_moves(self.moves.as_deref().unwrap_or("")).map_err(|e| refuse(&e))?;
        match Game::from_moves(rules, &moves).map_err(|error| refuse(&error))?.ending() {
            Some(_) => Err(refuse(&"that game is over, so there is nothing left to play")),
            None => Ok(moves),
        }
    }
}

#[derive(Args)]
pub(crate) struct Room {
    /// A private room: only someone who names it too can be your opponent
    #[arg(long, value_parser = checked_name)]
    pub(super) room: Option<String>,
}

#[derive(Args)]
pub(crate) struct ClubFlags {
    /// Whoever has this file's text organises too; made if missing [default: in the data directory]
    #[arg(long, value_name = "FILE")]
    organiser_key: Option<PathBuf>,
    /// Serve no page to browsers
    #[arg(long)]
    no_web: bool,
}

impl ClubFlags {
    /// The game that the host asks for is the house's.
    pub(super) fn club(self, game: &Seek) -> Club {
        let club = Club::default().rules(game.rules).clock(game.clock).start(game.start);
        let key_file = self.organiser_key.unwrap_or_else(default_organiser_key);
        club.organiser_key_file(key_file).identity_file(default_identity()).web(!self.no_web)
    }
}

const HOSTS_WAIT: &str = "How long a player waits for a person before the bot plays \
    [default: without limit for you, 10 for guests]";

/// The server's flags, and whether `--bot-after` was among them.
pub(crate) struct ServerFlags {
    pub(super) flags: inarow_server::Flags,
    pub(super) names_bot_after: bool,
}

impl FromArgMatches for ServerFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let names_bot_after = matches.value_source("bot_after") == Some(ValueSource::CommandLine);
        Ok(Self { flags: inarow_server::Flags::from_arg_matches(matches)?, names_bot_after })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl Args for ServerFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        // A host has other defaults than a server on its own.
        let reworded = |help| move |flag: Arg| flag.help(help).hide_default_value(true);
        inarow_server::Flags::augment_args(command.next_help_heading("Server options"))
            .mut_arg("lan", |flag| flag.hide(true))
            .mut_arg("listen", reworded("Where to listen [default: every interface, port 7333]"))
            .mut_arg("bot_after", reworded(HOSTS_WAIT))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        inarow_server::Flags::augment_args_for_update(command)
    }
}
