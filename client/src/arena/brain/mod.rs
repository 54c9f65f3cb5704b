//! `pbrain-inarow`: the engine behind the Gomocup protocol.

mod session;
mod settings;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::mpsc;

use clap::Parser;
use inarow_engine::Stop;

use self::session::Session;
use super::lines;
use crate::failure;

/// Commands that may wait while the engine thinks: a whole board, and more.
const BACKLOG: usize = 1024;

/// inarow's engine for gomoku boards and match runners that speak the Gomocup protocol.
///
/// It reads commands on standard input and answers on standard output. It plays freestyle gomoku
/// on boards of up to 20 by 20.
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
    failure::exit_status(converse())
}

fn converse() -> anyhow::Result<()> {
    let stop = Stop::default();
    let mut session = Session::new(stop.clone());
    let (sender, commands) = mpsc::sync_channel(BACKLOG);
    // A thread of its own reads, so that END is heard in the middle of a search.
    std::thread::Builder::new().spawn(move || {
        for line in lines::of(io::stdin()) {
            if lines::keyword(&line).0 == "END" {
                return stop.raise();
            }
            if sender.send(line).is_err() {
                return;
            }
        }
    })?;
    let mut out = io::stdout().lock();
    for command in commands {
        if let Some(answer) = session.answer(&command) {
            out.write_all((answer + "\n").as_bytes())?;
            out.flush()?;
        }
    }
    Ok(())
}
