//! The command line of `inarow-server`.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use inarow_protocol::v2::Start;
use inarow_protocol::{Clock, Rules};
use inarow_server::{
    Club, Flags, Selection, default_database, default_identity, default_organiser_key,
};

use crate::logging::LogFormat;
use crate::period::{Period, period};

/// Pairs players, seats the bot, and referees k-in-a-row over TCP
#[derive(Parser)]
#[command(name = "inarow-server", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:
  inarow-server --lan                                  phones and `inarow join` can come
  inarow-server --lan --rules renju --clock 5m+3       for a club
  inarow-server export > games.jsonl")]
pub(crate) struct Cli {
    #[command(flatten)]
    pub(crate) flags: Flags,

    #[command(flatten)]
    pub(crate) club: ClubFlags,

    /// The log on standard error: text or json. RUST_LOG sets its level
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    #[arg(hide_default_value = true, hide_possible_values = true)]
    pub(crate) log_format: LogFormat,

    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Args)]
pub(crate) struct ClubFlags {
    /// The house's rules: connect4, gomoku, standard, renju, caro, or like 7,6,4
    #[arg(long, value_name = "RULES")]
    rules: Option<Rules>,

    /// The house's clock: 5m+3 is five minutes, and three seconds a move
    #[arg(long, value_name = "CLOCK")]
    clock: Option<Clock>,

    /// Open the house's games by swap2
    #[arg(long)]
    swap2: bool,

    /// Whoever has its text organises [default: in the data directory]
    #[arg(long, value_name = "FILE")]
    pub(crate) organiser_key: Option<PathBuf>,

    /// Serve no page to browsers
    #[arg(long)]
    no_web: bool,

    /// A public DNS name for the page; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "no_web", value_parser = inarow_server::PageAddress::name_in)]
    web_name: Vec<String>,

    /// Serve the page over HTTPS too, with this PEM certificate and its chain
    #[arg(long, value_name = "FILE", requires = "tls_key", conflicts_with = "no_web")]
    tls_cert: Option<PathBuf>,

    /// That certificate's private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

impl ClubFlags {
    pub(crate) fn club(self) -> Club {
        if let Some(clock) = self.clock.filter(|clock| clock.looks_like_minutes()) {
            tracing::warn!("--clock {clock} is in seconds: for minutes write an m, as in 5m+3");
        }
        Club::default()
            .rules(self.rules)
            .clock(self.clock)
            .start(self.swap2.then_some(Start::Swap2))
            .organiser_key_file(self.organiser_key.unwrap_or_else(default_organiser_key))
            .identity_file(default_identity())
            .certificate(self.tls_cert.zip(self.tls_key))
            .web(!self.no_web)
            .web_names(self.web_name)
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Get a code from a running server, which makes one browser an organiser's
    #[command(
        after_help = "Example:\n  inarow-server code 7KQ2-MX9P-DA41-ZC8R-0TWB-5HVE@localhost"
    )]
    Code(crate::code::Flags),
    /// Write the finished games to standard output, as a record file
    #[command(after_help = "Examples:
  inarow-server export --db club.db > games.jsonl
  inarow-server export --since 2026-03-14 --until 2026-03-14
  inarow-server export --tournament 3 --standings > table.csv")]
    Export(Export),
    /// Copy the database to a new file, even while a server uses it
    #[command(after_help = "Example:\n  inarow-server backup --db club.db friday.db")]
    Backup {
        #[command(flatten)]
        database: Database,
        /// The file to make
        file: PathBuf,
    },
    /// Put a backup in the database's place, and keep what it replaces
    #[command(after_help = "Example:\n  inarow-server restore friday.db --db club.db")]
    Restore {
        #[command(flatten)]
        database: Database,
        /// A file that `backup` made; it is left as it is
        backup: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct Export {
    #[command(flatten)]
    pub(crate) database: Database,

    /// Only games that ended on this day or later, in local time: 2026-03-14 or "2026-03-14 19:30"
    #[arg(long, value_name = "DATE", value_parser = period)]
    since: Option<Period>,

    /// Only games that ended on this day or earlier
    #[arg(long, value_name = "DATE", value_parser = period)]
    until: Option<Period>,

    /// Only the games of this tournament
    #[arg(long, value_name = "N")]
    pub(crate) tournament: Option<u64>,

    /// That tournament's table as CSV, in place of its games
    #[arg(long, requires = "tournament", conflicts_with_all = ["since", "until"])]
    pub(crate) standings: bool,
}

impl Export {
    /// It exits as for any wrong usage if the dates leave no time between them.
    pub(crate) fn selection(&self) -> Selection {
        let first = self.since.as_ref().map_or(i64::MIN, |since| *since.start());
        let last = self.until.as_ref().map_or(i64::MAX, |until| *until.end());
        if first > last {
            Cli::command()
                .error(ErrorKind::ArgumentConflict, "--since is later than --until")
                .exit();
        }
        Selection::default().ended(first..=last).tournament(self.tournament)
    }
}

#[derive(Args)]
pub(crate) struct Database {
    /// The server's SQLite file [default: server.db in the data directory]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
}

impl Database {
    pub(crate) fn path(self) -> PathBuf {
        self.db.unwrap_or_else(default_database)
    }
}

/// The flags as help shows them, a beginner's first.
const GROUPS: [(Option<&str>, &[&str]); 5] = [
    (None, &["lan", "rules", "clock", "swap2"]),
    (Some("Files"), &["db", "memory", "organiser_key"]),
    (Some("The bot"), &["bot_after", "bot_time", "bot_threads"]),
    (
        Some("Network"),
        &["listen", "grace", "max_connections", "no_web", "web_name", "tls_cert", "tls_key"],
    ),
    (Some("Monitoring"), &["metrics", "log_format"]),
];

/// Reads the process's arguments, and exits if they are wrong or ask for help.
pub(crate) fn parse() -> Cli {
    let flags = GROUPS.iter().flat_map(|&(heading, ids)| ids.iter().map(move |id| (heading, id)));
    let command = flags.enumerate().fold(Cli::command(), |command, (place, (heading, id))| {
        command.mut_arg(id, |flag| flag.help_heading(heading).display_order(place))
    });
    Cli::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
}
