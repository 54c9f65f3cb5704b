//! The `inarow-server` program.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{Args, Parser, Subcommand, ValueEnum};
use inarow_protocol::text::printable;
use inarow_server::{
    Archive, Config, Flags, Server, StartError, StoreError, default_database, lan_addresses,
    stop_signal,
};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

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

    /// How to write the log on standard error; RUST_LOG sets its level
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(Subcommand)]
enum Command {
    /// Write the finished games to standard output, as a record file
    #[command(after_help = "Example:\n  inarow-server export --db club.db > games.jsonl")]
    Export(Database),
    /// Copy the database to a new file, even while a server uses it
    #[command(after_help = "Example:\n  inarow-server backup --db club.db friday.db")]
    Backup {
        #[command(flatten)]
        database: Database,
        /// The file to make
        file: PathBuf,
    },
}

#[derive(Args)]
struct Database {
    /// The server's SQLite file [default: server.db in the data directory]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
}

impl Database {
    fn open(self) -> Result<Archive, StoreError> {
        Archive::open(&self.db.unwrap_or_else(default_database))
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => serve(cli.flags.config(), cli.log_format),
        Some(Command::Export(database)) => export(database),
        Some(Command::Backup { database, file }) => {
            database.open().and_then(|archive| archive.back_up(&file)).map_err(Into::into)
        }
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // `export | head` has done its job when the reader leaves.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    complain(&error);
    let store_error = match error.downcast_ref() {
        Some(StartError::Store(error)) => Some(error),
        _ => error.downcast_ref(),
    };
    ExitCode::from(if store_error.is_some_and(StoreError::is_bad_file) { 2 } else { 1 })
}

fn complain(error: &anyhow::Error) {
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(io::stderr(), "error: {}", printable(&format!("{error:#}")));
}

/// A damaged game costs only its own line, and the exit status.
fn export(database: Database) -> Result<()> {
    const WRITING: &str = "cannot write the games";
    let mut output = BufWriter::new(io::stdout().lock());
    let mut damage = None;
    for record in database.open()?.records() {
        match record {
            Ok(record) => {
                writeln!(output, "{}", serde_json::to_string(&record)?).context(WRITING)?
            }
            Err(error) => damage = damage.or(Some(error)),
        }
    }
    output.flush().context(WRITING)?;
    damage.map_or(Ok(()), |error| Err(error).context("some games were left out"))
}

/// The hub is one task, so a second thread would only add the cost of waking it.
#[tokio::main(flavor = "current_thread")]
async fn serve(config: Config, log_format: LogFormat) -> Result<()> {
    start_log(log_format);
    // Before the first line, after which a signal must find the server ready.
    let signal = stop_signal().context("cannot listen for signals")?;
    let server = Server::start(config).await?;
    // A server whose output is closed still serves.
    let _ = announce(&server);
    tokio::select! {
        () = signal => tracing::info!("stopping"),
        () = server.failed() => bail!("the server has failed; its log says how"),
    }
    server.stop().await;
    Ok(())
}

fn announce(server: &Server) -> io::Result<()> {
    let mut output = io::stdout().lock();
    if let Some(address) = server.address() {
        writeln!(output, "listening on {address}")?;
        if address.ip().is_unspecified() {
            let reachable =
                lan_addresses().into_iter().find(|ip| ip.is_ipv4() || address.is_ipv6());
            if let Some(ip) = reachable {
                let guests = std::net::SocketAddr::new(ip, address.port());
                writeln!(output, "guests type: inarow join {guests}")?;
            }
        }
    }
    if let Some(address) = server.metrics_address() {
        writeln!(output, "metrics on http://{address}/metrics")?;
    }
    Ok(())
}

fn start_log(format: LogFormat) {
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into());
    let colour =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|v| v.is_empty());
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter.from_env_lossy())
        .with_writer(io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    match format {
        LogFormat::Text => log.with_ansi(colour).init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(what = panic.to_string(), "panic")));
}
