//! The command line: it picks the command, and turns a failure into an exit status.

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::{arena, failure, sparring, study, terminal};

/// K-in-a-row in a terminal, from tic-tac-toe to gomoku.
///
/// With no command, inarow joins the server on this machine if there is one, and otherwise plays
/// you against the bot.
#[derive(Parser)]
#[command(name = "inarow", version, max_term_width = 100, args_conflicts_with_subcommands = true)]
#[command(after_help = "Example:\n  inarow --rules gomoku --level 2")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    game: terminal::GameFlags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Terminal(terminal::Command),
    #[command(flatten)]
    Sparring(sparring::Command),
    #[command(flatten)]
    Arena(arena::Command),
    #[command(flatten)]
    Study(study::Command),
    /// Print the script that makes a shell complete inarow's commands
    #[command(after_help = "Example:\n  source <(inarow completions bash)")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

/// Runs `inarow` with the process's arguments.
pub fn main() -> ExitCode {
    let Cli { command, game } = Cli::parse();
    // Logs would land in the middle of the board, so there are none unless RUST_LOG asks.
    if let Ok(filter) = EnvFilter::try_from_default_env() {
        tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    }
    failure::exit_status(match command {
        None => terminal::run_default(&game),
        Some(Command::Terminal(command)) => terminal::run(command),
        Some(Command::Sparring(command)) => sparring::run(command),
        Some(Command::Arena(command)) => arena::run(command),
        Some(Command::Study(command)) => study::run(command),
        Some(Command::Completions { shell }) => print_completions(shell),
    })
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // clap_complete panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "inarow", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
