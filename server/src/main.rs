//! The `inarow-server` program.

mod announce;
mod cli;
mod code;
mod logging;
mod period;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use inarow_protocol::text::printable;
use inarow_server::{Archive, Config, Server, StartError, StoreError, console, stop_signal};

use self::announce::announce;
use self::cli::{ClubFlags, Command, Export};
use self::logging::Log;

fn main() -> ExitCode {
    let cli = cli::parse();
    let Some(command) = cli.command else {
        let log = Log::start(cli.log_format);
        let outcome = serve(cli.flags.config(), cli.club, &log);
        let (status, has_failed) = (status(&outcome), outcome.is_err());
        log.finish(move || complain(&outcome));
        // With arguments it may be a script's, which must not be kept waiting.
        if has_failed && std::env::args_os().len() == 1 && console::closes_with_us() {
            console::wait_before_closing();
        }
        return status;
    };
    let outcome = match command {
        Command::Code(flags) => code::run(flags),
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
        Some(
            StartError::House { .. } | StartError::OrganiserKey { .. } | StartError::Tls { .. },
        ) => {
            return ExitCode::from(2);
        }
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
    let selection = flags.selection();
    let (archive, output) = (Archive::open(&flags.database.path())?, io::stdout().lock());
    match flags.tournament.filter(|_| flags.standings) {
        Some(tournament) => Ok(archive.export_standings(tournament, output)?),
        None => Ok(archive.export(&selection, output)?),
    }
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
    let key_file = club.organiser_key.clone();
    let server = Server::start_club(config, club.club()).await?;
    announce(&server, key_file.as_deref());
    tokio::select! {
        () = signal => tracing::info!("stopping"),
        () = server.failed() => bail!("the server has failed; its log says how"),
        () = log.report_gaps() => {}
    }
    server.stop().await;
    Ok(())
}
