//! Waits for a quick program without sleeping, since waking an idle core takes longer than such a
//! program's answer does.

use std::time::Duration;

use crate::awake;

/// The longest that is waited so, and only for a program whose last answer came within it.
const QUICK: Duration = Duration::from_micros(200);
/// To be kept off the core for this long shows that others need it.
const CROWDED: Duration = Duration::from_millis(1);
/// Once spinning has stopped, every wait is a sleep for this long.
const REST: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Spin {
    was_quick: bool,
    rests_until: Duration,
}

impl Spin {
    pub(super) fn note_answer(&mut self, waited: Duration) {
        self.was_quick = waited < QUICK;
    }

    pub(super) fn is_worth_it(&self, now: Duration, waited: Duration) -> bool {
        self.was_quick && waited < QUICK && now >= self.rests_until
    }

    /// Lets a program on this core run, and then has the runtime look at the pipes.
    pub(super) async fn once(&mut self, now: Duration) {
        std::thread::yield_now();
        let after = awake::now();
        if after - now > CROWDED {
            self.rests_until = after + REST;
        }
        tokio::task::yield_now().await;
    }
}
