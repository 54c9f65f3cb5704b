//! The `inarow-server` program.

mod announce;
mod logging;
mod period;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use inarow_protocol::text::printable;
use inarow_protocol::v2::Start;
use inarow_protocol::{Clock, Rules};
use inarow_server::{
    Archive, Club, Config, Flags, Selection, Server, StartError, StoreError, default_database,
    default_organiser_key, stop_signal,
};

use self::announce::announce;
use self::logging::{Log, LogFormat};
use self::period::{Period, period};

/// Pairs players, seats the bot, and referees k-in-a-row over TCP
#[derive(Parser)]
#[command(name = "inarow-server", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:
  inarow-server                  serve this machine alone
  inarow-server --lan            serve the LAN, where `inarow join` finds it
  inarow-server export > games.jsonl")]
struct Cli {
    #[command(flatten)]
    flags: Flags,

    #[command(flatten)]
    club: ClubFlags,

    /// How to write the log on standard error; RUST_LOG sets its level
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Args)]
#[command(next_help_heading = "For a club")]
struct ClubFlags {
    /// The house's rules, for players who name none: gomoku, standard, renju, caro, or like 7,6,4
    #[arg(long, value_name = "RULES")]
    rules: Option<Rules>,

    /// The house's clock: 5m+3 is five minutes each, and three seconds a move
    #[arg(long, value_name = "CLOCK")]
    clock: Option<Clock>,

    /// Open the house's games by swap2
    #[arg(long)]
    swap2: bool,

    /// Whoever has this file's text organises; made if missing [default: in the data directory]
    #[arg(long, value_name = "FILE")]
    organiser_key: Option<PathBuf>,

    /// Serve no page to browsers
    #[arg(long)]
    no_web: bool,

    /// A public DNS name under which browsers may open the page; may be given more than once
    #[arg(long, value_name = "NAME", conflicts_with = "no_web")]
    web_name: Vec<String>,
}

impl ClubFlags {
    fn club(self) -> Club {
        if let Some(clock) = self.clock.filter(|clock| clock.looks_like_minutes()) {
            tracing::warn!("--clock {clock} is in seconds: for minutes write an m, as in 5m+3");
        }
        Club::default()
            .rules(self.rules)
            .clock(self.clock)
            .start(self.swap2.then_some(Start::Swap2))
            .organiser_key_file(self.organiser_key.unwrap_or_else(default_organiser_key))
            .web(!self.no_web)
            .web_names(self.web_name)
    }
}

#[derive(Subcommand)]
enum Command {
    /// Write the finished games to standard output, as a record file
    #[command(after_help = "Examples:
  inarow-server export --db club.db > games.jsonl
  inarow-server export --since 2026-03-14 --until 2026-03-14
  inarow-server export --tournament 3")]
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
struct Export {
    #[command(flatten)]
    database: Database,

    /// Only games that ended on this day or later, in local time: 2026-03-14 or "2026-03-14 19:30"
    #[arg(long, value_name = "DATE", value_parser = period)]
    since: Option<Period>,

    /// Only games that ended on this day or earlier
    #[arg(long, value_name = "DATE", value_parser = period)]
    until: Option<Period>,

    /// Only the games of this tournament
    #[arg(long, value_name = "N")]
    tournament: Option<u64>,
}

#[derive(Args)]
struct Database {
    /// The server's SQLite file [default: server.db in the data directory]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
}

impl Database {
    fn path(self) -> PathBuf {
        self.db.unwrap_or_else(default_database)
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let Some(command) = cli.command else {
        let log = Log::start(cli.log_format);
        let outcome = serve(cli.flags.config(), cli.club, &log);
        let status = status(&outcome);
        log.finish(move || complain(&outcome));
        return status;
    };
    let outcome = match command {
        Command::Export(flags) => export(flags),
        Command::Backup { database, file } => until_signal(move |stop| {
            Archive::open(&database.path())?.stop_when(stop)?.back_up(&file)
        }),
        Command::Restore { database, backup } => restore(&backup, &database.path()),
    };
    complain(&outcome);
    status(&outcome)
}

fn status(outcome: &Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let store_error = match error.downcast_ref() {
        Some(StartError::Store(error)) => Some(error),
        Some(StartError::House(_) | StartError::OrganiserKey { .. }) => return ExitCode::from(2),
        _ => error.downcast_ref(),
    };
    ExitCode::from(if store_error.is_some_and(StoreError::is_bad_file) { 2 } else { 1 })
}

fn complain(outcome: &Result<()>) {
    if let Err(error) = outcome {
        // There is nowhere left to report that standard error is closed.
        let _ = writeln!(io::stderr(), "error: {}", printable(&format!("{error:#}")));
    }
}

fn export(flags: Export) -> Result<()> {
    let first = flags.since.map_or(i64::MIN, |since| *since.start());
    let last = flags.until.map_or(i64::MAX, |until| *until.end());
    if first > last {
        Cli::command().error(ErrorKind::ArgumentConflict, "--since is later than --until").exit();
    }
    let selection = Selection::default().ended(first..=last).tournament(flags.tournament);
    Ok(Archive::open(&flags.database.path())?.export(&selection, io::stdout().lock())?)
}

fn restore(backup: &Path, database: &Path) -> Result<()> {
    let (from, to) = (backup.to_owned(), database.to_owned());
    let kept = until_signal(move |stop| Archive::restore(&from, &to, stop))?;
    let mut report = format!("{} is now a copy of {}.", database.display(), backup.display());
    if let Some(kept) = kept {
        report += &format!(" What it held is kept as {}", kept.display());
    }
    // The work is done, whether or not anyone reads of it.
    let _ = writeln!(io::stdout(), "{}", printable(&report));
    Ok(())
}

/// A signal makes the copy give up, so that it can remove what it has written.
#[tokio::main(flavor = "current_thread")]
async fn until_signal<T: Send + 'static>(
    copy: impl FnOnce(Box<dyn FnMut() -> bool + Send>) -> Result<T, StoreError> + Send + 'static,
) -> Result<T> {
    let signal = tokio::spawn(stop_signal().context("cannot listen for signals")?);
    Ok(tokio::task::spawn_blocking(|| copy(Box::new(move || signal.is_finished()))).await??)
}

/// The hub is one task, so a second thread would only add the cost of waking it.
#[tokio::main(flavor = "current_thread")]
async fn serve(config: Config, club: ClubFlags, log: &Log) -> Result<()> {
    // Before the first line, after which a signal must find the server ready.
    let signal = stop_signal().context("cannot listen for signals")?;
    let has_page = !club.no_web;
    let server = Server::start_club(config, club.club()).await?;
    announce(&server, has_page);
    tokio::select! {
        () = signal => tracing::info!("stopping"),
        () = server.failed() => bail!("the server has failed; its log says how"),
        () = log.report_gaps() => {}
    }
    server.stop().await;
    Ok(())
}
