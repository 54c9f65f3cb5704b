//! The real server as a child process.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

use inarow_protocol::v2::{Event, Request, Seek};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Opponent, Side};

use crate::{Home, Peer, eventually, inarow_server};

/// A running `inarow-server`, killed when dropped.
#[derive(Debug)]
pub struct ServerProcess {
    child: Child,
    output: BufReader<ChildStdout>,
    address: SocketAddr,
    log: PathBuf,
}

impl ServerProcess {
    /// Starts one on a free loopback port, unless the flags hold a `--listen` of their own.
    pub fn start(home: &Home, flags: &[&str]) -> Self {
        let mut command = home.command(inarow_server());
        if !flags.contains(&"--listen") {
            command.args(["--listen", "127.0.0.1:0"]);
        }
        Self::spawn(home, command.args(flags))
    }

    /// Runs any command whose first line is `listening on ADDR`.
    pub fn spawn(home: &Home, command: &mut Command) -> Self {
        let log = home.join("server.log");
        let errors = File::options().create(true).append(true).open(&log).expect("a log file");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors);
        let mut child = command.spawn().expect("the server starts");
        let output = BufReader::new(child.stdout.take().expect("a pipe"));
        let mut server = Self { child, output, address: ([127, 0, 0, 1], 0).into(), log };
        let first = server.next_line();
        match first.strip_prefix("listening on ").and_then(|address| address.parse().ok()) {
            Some(address) => server.address = address,
            None => panic!("the server said {first:?} and logged:\n{}", server.log()),
        }
        server
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The next line of its standard output.
    pub fn next_line(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).expect("the server's output is text");
        line.trim_end().to_owned()
    }

    /// Its address with its fingerprint, which is read from its standard output.
    pub fn pinned(&mut self) -> String {
        let mut lines = std::iter::repeat_with(|| self.next_line()).take_while(|it| !it.is_empty());
        let line = lines.find(|line| line.starts_with("fingerprint ")).expect("a fingerprint");
        format!("{}@{}", &line["fingerprint ".len()..], self.address)
    }

    /// What the servers of this home have logged so far.
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).expect("the log is text")
    }

    /// The log, once it holds these words. A thread writes it, a little after the event.
    #[track_caller]
    pub fn logs(&self, words: &str) -> String {
        eventually(words, || Some(self.log()).filter(|log| log.contains(words)))
    }

    /// A connection that has said hello.
    pub fn player(&self, encoding: Encoding, name: &str) -> Peer {
        let mut peer = Peer::connect(self.address, encoding);
        peer.hello_as(name, None);
        peer
    }

    /// Seats ada as X and bob as O, who speak these encodings.
    pub fn table(&self, encodings: [Encoding; 2], seek: Seek) -> (Peer, Peer) {
        let (mut x, mut o) = (self.player(encodings[0], "ada"), self.player(encodings[1], "bob"));
        let seek = seek.opponent(Opponent::Human);
        x.send(Request::Seek(seek.clone().side(Side::X)));
        assert!(matches!(x.recv(), Event::Waiting(_)));
        o.send(Request::Seek(seek));
        assert_eq!(x.started().game, o.started().game);
        (x, o)
    }

    /// Ends it with no warning, as `kill -9` does.
    pub fn kill(&mut self) {
        // It may be dead already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Sends a signal such as `TERM`, and waits for the exit.
    #[cfg(unix)]
    pub fn signal(&mut self, name: &str) -> ExitStatus {
        signal(self.id(), name);
        self.wait()
    }

    /// Waits for the exit.
    pub fn wait(&mut self) -> ExitStatus {
        self.child.wait().expect("the server is our child")
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Sends a signal such as `TERM` to a child of the test.
pub fn signal(child: u32, name: &str) {
    let sent = Command::new("sh").args(["-c", &format!("kill -{name} {child}")]).status();
    assert!(sent.is_ok_and(|status| status.success()));
}
