//! The client as a child process on pipes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use inarow_protocol::v2::{Event, Move, Moved, Request, Seek};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Opponent, Side};
use inarow_tests::{Home, PATIENCE, Peer, ServerProcess, inarow};

/// Killed when dropped.
pub struct Client {
    child: Child,
    lines: Receiver<String>,
    output: String,
}

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

impl Client {
    pub fn start(home: &Home, arguments: &[&str]) -> Self {
        Self::spawn(home.command(inarow()).args(arguments).env("USER", "ada"))
    }

    /// Runs a command that becomes the client.
    pub fn spawn(command: &mut Command) -> Self {
        command.env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        Self { child, lines, output: String::new() }
    }

    #[cfg(target_os = "linux")]
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn types(&mut self, text: &str) -> &mut Self {
        // A client that has failed at once reads nothing, and its status will tell.
        let _ = self.child.stdin.as_mut().unwrap().write_all(text.as_bytes());
        self
    }

    fn next_line(&mut self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "stuck after:\n{}", self.output);
        line.ok().inspect(|line| self.output += &format!("{line}\n"))
    }

    /// Reads up to a line with these words in it.
    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        while let Some(line) = self.next_line() {
            if line.contains(words) {
                return self;
            }
        }
        panic!("{words:?} never came: {:#?}", self.finish());
    }

    pub fn last_line(&self) -> &str {
        self.output.lines().last().unwrap_or_default()
    }

    /// Ends the input, and waits for the exit.
    pub fn finish(&mut self) -> Finished {
        drop(self.child.stdin.take());
        self.exits()
    }

    /// Waits for an exit of the client's own accord.
    pub fn exits(&mut self) -> Finished {
        while self.next_line().is_some() {}
        let mut errors = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        Finished { status: self.child.wait().unwrap().code(), output: self.output.clone(), errors }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The output of a run that must succeed.
#[track_caller]
pub fn run(home: &Home, arguments: &[&str], typed: &str) -> String {
    let finished = Client::start(home, arguments).types(typed).finish();
    assert_eq!(finished.status, Some(0), "{finished:#?}");
    finished.output
}

/// Fails unless the text holds each of the parts, in this order.
#[track_caller]
pub fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest =
            rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its place:\n{text}")).1;
    }
}

/// A server, with its home and its address.
pub fn serve(flags: &[&str]) -> (Home, ServerProcess, String) {
    let home = Home::new();
    let server = ServerProcess::start(&home, flags);
    let address = server.address().to_string();
    (home, server, address)
}

/// Bob, who waits to play O against whoever joins.
pub fn waiting_bob(server: &ServerProcess) -> Peer {
    let mut bob = server.player(Encoding::Json, "bob");
    let seek = Seek::new().opponent(Opponent::Human).side(Side::O);
    bob.send(Request::Seek(seek));
    assert!(matches!(bob.recv(), Event::Waiting(_)));
    bob
}

/// Waits for the move on one cell, and answers it on another.
pub fn answer(peer: &mut Peer, awaited: &str, reply: &str) {
    let awaited = inarow_tests::cell(awaited);
    peer.until(|event| {
        matches!(event, Event::Moved(Moved { cell, .. }) if cell == awaited).then_some(())
    });
    peer.send(Move::new(inarow_tests::cell(reply)));
}
