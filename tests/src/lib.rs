//! What the integration tests and benchmarks share: the real binaries, a home folder of their
//! own, a server process on a free port, and a blocking peer that speaks either encoding.
//!
//! Everything here panics on failure, as a test should.

mod binaries;
mod home;
mod peer;
mod server;

use std::time::{Duration, Instant};

pub use binaries::{inarow, inarow_server, pbrain};
pub use home::Home;
pub use peer::{Peer, cell, member, play};
pub use server::{ServerProcess, signal};

/// How long a test waits for something that should happen at once, on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Lets a test off on a machine that lacks what it `needs`, unless `CI` is set: there it fails.
#[track_caller]
pub fn skip(needs: &str) {
    assert!(std::env::var_os("CI").is_none(), "this test needs {needs}, and CI skips nothing");
    eprintln!("skipped: this needs {needs}");
}

/// Asks until there is an answer, for what comes about with no event to wait on.
#[track_caller]
pub fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "{what:?} never came");
        std::thread::sleep(Duration::from_millis(2));
    }
}
