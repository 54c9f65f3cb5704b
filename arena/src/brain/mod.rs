//! `pbrain-inarow`: the engine behind the Gomocup protocol, and Yixin-Board's dialect of it.

mod balance;
mod display;
mod search;
mod session;
mod settings;
mod stones;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Write};
use std::sync::mpsc;

use inarow_engine::Stop;
use inarow_protocol::wire::MAX_REQUEST;
use inarow_records::Splitter;

pub use self::session::Session;
use crate::gomocup::keyword;

/// What goes after `ERROR`.
type Refusal = String;

/// Commands that may wait while the engine thinks: a whole board, and more.
const BACKLOG: usize = 1024;

/// Answers a manager's commands, until `END` or the end of the input.
pub fn converse(input: impl Read + Send + 'static, mut output: impl Write) -> io::Result<()> {
    let (sender, commands) = mpsc::sync_channel(BACKLOG);
    let ended = Stop::default();
    let mut session = Session::new(ended.clone());
    // A thread of its own reads, so that STOP and END are heard in the middle of a search.
    std::thread::Builder::new().spawn(move || {
        // It ends the searches that were asked for before it is raised, and no later one.
        let mut stop = Stop::default();
        for line in Splitter::new(MAX_REQUEST).read(input).map_while(Result::ok) {
            match keyword(&line.text).0.as_str() {
                "END" => return [ended, stop].iter().for_each(Stop::raise),
                "STOP" | "YXSTOP" => std::mem::take(&mut stop).raise(),
                _ if sender.send((line.text, stop.clone())).is_err() => return,
                _ => {}
            }
        }
    })?;
    for (command, stop) in commands {
        let mut written = Ok(());
        session.answer(&command, &stop, &mut |line| {
            if written.is_ok() {
                written = output.write_all((line + "\n").as_bytes()).and_then(|()| output.flush());
            }
        });
        written?;
    }
    Ok(())
}
