//! The command line: it picks the command, and turns a failure into an exit status.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use inarow_protocol::Rules;
use inarow_server::console;
use tracing_subscriber::EnvFilter;

use crate::words::for_shell;
use crate::{arena, exploring, failure, keys, menu, solving, sparring, stack, terminal};

/// What a beginner needs. The first page of help only names the other commands.
const FIRST_COMMANDS: [&str; 5] = ["play", "host", "join", "puzzle", "review"];
const FIRST_FLAGS: [(&str, &str); 3] = [
    ("rules", "tictactoe, connect4, gomoku, renju, or like 7,6,4"),
    ("level", "The bot's level, from 1, the easiest"),
    ("name", "What other players see"),
];

const ABOUT: &str = "K-in-a-row in a terminal: tic-tac-toe, Connect Four, gomoku and renju.";
const USAGE: &str = "inarow COMMAND [OPTIONS]
       inarow [OPTIONS]    joins this machine's server, or else plays the bot";
const MORE: &str = "\
More commands, each with its page, as in `inarow help match`:
  Programs: new, match, check, report, bot, bench.  Servers: watch, key.
  Study: games, replay, explore, analyze, solve, tree.  Also: menu, completions.";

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
    Solving(solving::Command),
    /// Study a game, a library or a position on the analysis board
    #[command(after_help = exploring::EXAMPLES)]
    Explore(exploring::Flags),
    /// Show the key that owns your name on a server, or take over another device's
    #[command(after_help = keys::EXAMPLES)]
    Key(keys::Flags),
    /// Pick what to do from a list, as after a double click on Windows
    #[command(after_help = "Example:\n  inarow menu")]
    Menu,
    /// Print the script that makes a shell complete inarow's commands
    #[command(after_help = "Example:\n  source <(inarow completions bash)")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

/// Runs `inarow` with the process's arguments.
pub fn main() -> ExitCode {
    // A Windows shell leaves `shard-*.jsonl` for the program to expand.
    let mut arguments: Vec<OsString> = wild::args_os().collect();
    // A double click gives no argument, and a file that is dropped on the program gives its path.
    let implied = match &arguments[..] {
        _ if !console::closes_with_us() => None,
        [_] => Some("menu"),
        [_, file] if Path::new(file).is_file() => Some("explore"),
        _ => None,
    };
    let Some(command) = implied else { return main_with(arguments).into() };
    arguments.insert(1, command.into());
    let status = main_with(arguments);
    console::wait_before_closing();
    status.into()
}

/// Runs `inarow` with these arguments, of which the first is its name, and gives the exit status.
pub fn main_with(arguments: Vec<OsString>) -> u8 {
    if !console::obeys_escape_codes() {
        anstream::ColorChoice::Never.write_global();
    }
    failure::exit_status(stack::run(|| run(arguments)))
}

fn run(arguments: Vec<OsString>) -> anyhow::Result<()> {
    let matches = with_short_help().try_get_matches_from(arguments);
    let Cli { command, game } = matches
        .and_then(|matches| Cli::from_arg_matches(&matches))
        .unwrap_or_else(|error| with_tip(error).exit());
    // Logs would land in the middle of the board, so there are none unless RUST_LOG asks.
    if let Ok(filter) = EnvFilter::try_from_default_env()
        && !matches!(command, Some(Command::Menu))
    {
        tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    }
    match command {
        None => terminal::run_default(&game),
        Some(Command::Terminal(command)) => terminal::run(*command),
        Some(Command::Sparring(command)) => sparring::run(command),
        Some(Command::Arena(command)) => arena::run(command),
        Some(Command::Solving(command)) => solving::run(command),
        Some(Command::Explore(flags)) => flags.run(),
        Some(Command::Key(flags)) => flags.run(),
        Some(Command::Menu) => match menu::ask()? {
            Some(line) => run(line.split(' ').map(OsString::from).collect()),
            None => Ok(()),
        },
        Some(Command::Completions { shell }) => print_completions(shell),
    }
}

fn with_short_help() -> clap::Command {
    let is_first = |command: &clap::Command| FIRST_COMMANDS.contains(&command.get_name());
    let cli = Cli::command().override_usage(USAGE).after_help(MORE);
    let cli = cli.mut_subcommands(|command| {
        let is_hidden = !is_first(&command);
        command.hide(is_hidden)
    });
    cli.mut_args(|flag| match FIRST_FLAGS.iter().find(|(id, _)| flag.get_id() == id) {
        Some(&(_, help)) => flag.help(help),
        None => flag.hide(true),
    })
}

/// Adds the command line that a stray word probably meant.
fn with_tip(mut error: clap::Error) -> clap::Error {
    let command = error.get(ContextKind::InvalidSubcommand).map(ToString::to_string);
    let Some(word) =
        error.get(ContextKind::InvalidArg).map(ToString::to_string).or(command.clone())
    else {
        return error;
    };
    let tip = if word.parse::<Rules>().is_ok() {
        format!("for that game, write --rules {}", for_shell(&word))
    } else if command.is_none() {
        return error;
    } else if ["export", "backup", "restore"].contains(&word.as_str()) {
        format!("that is the server's command: inarow-server {word}")
    } else if Path::new(&word).is_file() {
        format!("to open that file: inarow explore {}", for_shell(&word))
    } else {
        return error;
    };
    error.remove(ContextKind::SuggestedSubcommand);
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // clap_complete panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "inarow", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_page_of_help_fits_a_small_window_and_names_every_command() {
        let help = with_short_help().term_width(80).render_help().to_string();
        assert!(help.lines().count() <= 23, "{help}");
        for command in Cli::command().get_subcommands() {
            assert!(
                help.split([' ', ',', '.']).any(|word| word == command.get_name()),
                "{command}"
            );
        }
    }

    #[test]
    fn no_example_wraps_in_a_small_window() {
        for command in Cli::command().get_subcommands() {
            let examples = command.get_after_help().unwrap().to_string();
            assert!(examples.lines().all(|line| line.len() <= 80), "{examples}");
        }
    }
}
