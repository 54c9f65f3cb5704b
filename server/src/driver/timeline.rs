//! The time that the hub is handed: real time, less what was spent waiting for the disk, and less
//! any in which the process did not run.

use std::time::Duration;

use tokio::time::Instant;

use crate::rate::Moment;

/// A wake that is later than this after its alarm was a suspension, and not just a busy machine.
const LATENESS: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(super) struct Timeline {
    /// The real time at the last tick.
    pub(super) instant: Instant,
    /// The hub's time at the last tick.
    pub(super) now: Moment,
    pub(super) frozen: bool,
}

impl Timeline {
    pub(super) fn new() -> Self {
        Self { instant: Instant::now(), now: Moment::ZERO, frozen: false }
    }

    /// Moves on to the real time, for a driver whose alarm was set for `alarm`.
    pub(super) fn tick(&mut self, real_time: Instant, alarm: Instant) {
        let before = std::mem::replace(&mut self.instant, real_time);
        if !self.frozen {
            self.now += real_time.min(alarm.max(before) + LATENESS) - before;
        }
    }

    /// Says whether time was running.
    pub(super) fn freeze(&mut self) -> bool {
        !std::mem::replace(&mut self.frozen, true)
    }

    /// Says whether time was standing still.
    pub(super) fn thaw(&mut self) -> bool {
        std::mem::replace(&mut self.frozen, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_that_passes_while_it_is_frozen_is_never_counted() {
        let (mut timeline, minute) = (Timeline::new(), Duration::from_secs(60));
        let start = timeline.instant;
        timeline.tick(start + minute, start + minute);
        timeline.freeze();
        timeline.tick(start + 9 * minute, start + 9 * minute);
        timeline.thaw();
        timeline.tick(start + 10 * minute, start + 60 * minute);
        assert_eq!(timeline.now, 2 * minute);
    }

    #[test]
    fn nor_is_time_in_which_the_process_slept_through_its_alarm() {
        let (mut timeline, second) = (Timeline::new(), Duration::from_secs(1));
        let start = timeline.instant;
        timeline.tick(start + 600 * second, start + second);
        assert_eq!(timeline.now, second + LATENESS);
    }
}
