//! A clock that stands still while this process does not run, as under Ctrl-Z or a laptop's lid.
//! Players are timed by it, so that a pause is charged to nobody.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// A thread reads the clock this often, so that no two readings are far apart while we run.
const BEAT: Duration = Duration::from_millis(10);
/// A longer gap between two readings was a pause.
const PAUSE: Duration = Duration::from_millis(50);

static CLOCK: LazyLock<Mutex<Clock>> = LazyLock::new(|| {
    thread::spawn(|| {
        loop {
            thread::sleep(BEAT);
            now();
        }
    });
    Mutex::new(Clock { last_read: Instant::now(), awake: Duration::ZERO })
});

/// The time for which the process has run since the first call.
pub(crate) fn now() -> Duration {
    let mut clock = CLOCK.lock().unwrap_or_else(PoisonError::into_inner);
    clock.read(Instant::now())
}

struct Clock {
    last_read: Instant,
    awake: Duration,
}

impl Clock {
    fn read(&mut self, at: Instant) -> Duration {
        let gap = at - std::mem::replace(&mut self.last_read, at);
        // A pause counts as one beat, so that time passes even on a machine that starves us.
        self.awake += if gap > PAUSE { BEAT } else { gap };
        self.awake
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hours_pause_counts_as_one_beat() {
        let start = Instant::now();
        let mut clock = Clock { last_read: start, awake: Duration::ZERO };
        let read = [7, 30, 3_600_030, 3_600_035]
            .map(|ms| clock.read(start + Duration::from_millis(ms)).as_millis());
        assert_eq!(read, [7, 30, 40, 45]);
    }
}
