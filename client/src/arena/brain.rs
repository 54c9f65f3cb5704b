//! The command line of `pbrain-inarow`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::Parser;

use crate::{failure, stack};

/// inarow's engine for gomoku boards and match runners that speak the Gomocup protocol.
///
/// It reads commands on standard input and answers on standard output. It plays freestyle,
/// standard, renju and caro on boards of up to 20 by 20.
#[derive(Parser)]
#[command(name = "pbrain-inarow", version, max_term_width = 100)]
#[command(
    after_help = "Example:\n  printf 'START 15\\nINFO timeout_turn 100\\nTURN 7,7\\n' | pbrain-inarow"
)]
struct Flags {}

/// Runs `pbrain-inarow` with the process's arguments.
pub fn main() -> ExitCode {
    Flags::parse();
    if io::stdin().is_terminal() {
        failure::warn("this program is for a gomoku board to run. Type END to leave it");
    }
    failure::exit_status(stack::run(|| {
        Ok(inarow_arena::brain::converse(io::stdin(), io::stdout().lock())?)
    }))
    .into()
}
