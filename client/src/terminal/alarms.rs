//! The errors that a hosted server logs, such as a full disk, for the host's screen.

use std::io::{self, Write};

use tokio::sync::mpsc::{self, Receiver, Sender};
use tracing::Level;

/// More than this many unread are dropped, so that the server never waits for the terminal.
const BACKLOG: usize = 16;

struct Writer(Sender<String>);

impl Write for Writer {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let _ = self.0.try_send(String::from_utf8_lossy(line).trim().into());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Takes over the process's log, unless `RUST_LOG` has sent it to standard error.
pub(super) fn listen() -> Receiver<String> {
    let (sender, receiver) = mpsc::channel(BACKLOG);
    let log = tracing_subscriber::fmt().with_max_level(Level::ERROR).without_time();
    let log = log.with_ansi(false).with_level(false).with_target(false);
    let _ = log.with_writer(move || Writer(sender.clone())).try_init();
    receiver
}
