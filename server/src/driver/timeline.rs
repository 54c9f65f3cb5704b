//! The time that the hub is handed: real time, less what was spent waiting for the disk.

use tokio::time::Instant;

use crate::rate::Moment;

#[derive(Debug)]
pub(super) struct Timeline {
    instant: Instant,
    now: Moment,
    frozen: bool,
}

impl Timeline {
    pub(super) fn new() -> Self {
        Self { instant: Instant::now(), now: Moment::ZERO, frozen: false }
    }

    pub(super) fn tick(&mut self, real_time: Instant) {
        let before = std::mem::replace(&mut self.instant, real_time);
        if !self.frozen {
            self.now += self.instant - before;
        }
    }

    /// The hub's time at the last tick.
    pub(super) fn now(&self) -> Moment {
        self.now
    }

    /// The real time at the last tick.
    pub(super) fn instant(&self) -> Instant {
        self.instant
    }

    pub(super) fn is_frozen(&self) -> bool {
        self.frozen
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
    use std::time::Duration;

    use super::*;

    #[test]
    fn time_that_passes_while_it_is_frozen_is_never_counted() {
        let (mut timeline, minute) = (Timeline::new(), Duration::from_secs(60));
        let start = timeline.instant();
        timeline.tick(start + minute);
        timeline.freeze();
        timeline.tick(start + 9 * minute);
        timeline.thaw();
        timeline.tick(start + 10 * minute);
        assert_eq!(timeline.now(), 2 * minute);
    }
}
