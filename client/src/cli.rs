//! The command line: it picks the command, and turns a failure into an exit status.

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::{arena, failure, keys, sparring, stack, study, terminal};

/// What a beginner needs. The first page of help only names the other commands.
const FIRST_COMMANDS: [&str; 5] = ["play", "host", "join", "puzzle", "review"];
const FIRST_FLAGS: [&str; 3] = ["rules", "level", "name"];

const ABOUT: &str = "\
K-in-a-row in a terminal, from tic-tac-toe to gomoku and renju.
With no command, it joins the server on this machine if there is one, or else plays the bot.";

#[derive(Parser)]
#[command(name = "inarow", version, max_term_width = 100, args_conflicts_with_subcommands = true)]
#[command(about = ABOUT)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    game: terminal::GameFlags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Terminal(Box<terminal::Command>),
    #[command(flatten)]
    Sparring(sparring::Command),
    #[command(flatten)]
    Arena(arena::Command),
    #[command(flatten)]
    Study(study::Command),
    /// Show the key that owns your name on a server, or take over another device's
    #[command(after_help = keys::EXAMPLES)]
    Key(keys::Flags),
    /// Print the script that makes a shell complete inarow's commands
    #[command(after_help = "Example:\n  source <(inarow completions bash)")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

/// Runs `inarow` with the process's arguments.
pub fn main() -> ExitCode {
    failure::exit_status(stack::run(run))
}

fn run() -> anyhow::Result<()> {
    // A Windows shell leaves `shard-*.jsonl` for the program to expand.
    let matches = with_short_help().get_matches_from(wild::args_os());
    let Cli { command, game } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    // Logs would land in the middle of the board, so there are none unless RUST_LOG asks.
    if let Ok(filter) = EnvFilter::try_from_default_env() {
        tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    }
    match command {
        None => terminal::run_default(&game),
        Some(Command::Terminal(command)) => terminal::run(*command),
        Some(Command::Sparring(command)) => sparring::run(command),
        Some(Command::Arena(command)) => arena::run(command),
        Some(Command::Study(command)) => study::run(command),
        Some(Command::Key(flags)) => flags.run(),
        Some(Command::Completions { shell }) => print_completions(shell),
    }
}

fn with_short_help() -> clap::Command {
    let is_first = |command: &clap::Command| FIRST_COMMANDS.contains(&command.get_name());
    let cli = Cli::command();
    let others = cli.get_subcommands().filter(|command| !is_first(command));
    let others = others.map(clap::Command::get_name).collect::<Vec<_>>().join(", ");
    let more = format!(
        "More commands: {others}\nEach has its page, with all its flags: inarow help play\n\n\
         Example:\n  inarow --rules gomoku --level 2"
    );
    let cli = cli.mut_subcommands(|command| {
        let is_hidden = !is_first(&command);
        command.hide(is_hidden)
    });
    cli.after_help(more).mut_args(|flag| {
        let is_hidden = !FIRST_FLAGS.contains(&flag.get_id().as_str());
        flag.hide(is_hidden)
    })
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // clap_complete panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "inarow", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
