//! A game's two clocks, of which at most one runs.

use std::time::Duration;

use inarow_protocol::{BySide, Clock, Side};

use crate::rate::Moment;

#[derive(Clone, Copy, Debug)]
pub(super) struct Clocks {
    clock: Clock,
    banked: BySide<Duration>,
    running: Option<(Side, Moment)>,
}

impl Clocks {
    /// Stopped clocks, full unless it is said what is left.
    pub(super) fn new(clock: Clock, left_ms: Option<BySide<u64>>) -> Self {
        let left = |side| left_ms.map_or(clock.initial(), |ms| Duration::from_millis(ms[side]));
        Self { clock, banked: BySide::from_fn(left), running: None }
    }

    pub(super) fn left(&self, side: Side, now: Moment) -> Duration {
        match self.running {
            Some((running, since)) if running == side => {
                self.banked[side].saturating_sub(now.saturating_sub(since))
            }
            _ => self.banked[side],
        }
    }

    /// Rounded up, so that a player who has any time is never shown or stored with none.
    pub(super) fn left_ms(&self, now: Moment) -> BySide<u64> {
        BySide::from_fn(|side| self.left(side, now).as_nanos().div_ceil(1_000_000) as u64)
    }

    pub(super) fn increment(&self) -> Duration {
        self.clock.increment()
    }

    /// Starts a side's clock, and returns the moment at which it runs out.
    pub(super) fn start(&mut self, side: Side, now: Moment) -> Moment {
        self.stop(now);
        self.running = Some((side, now));
        now + self.banked[side]
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// A moment before the clock started charges nothing.
    pub(super) fn stop(&mut self, now: Moment) {
        self.banked = BySide::from_fn(|side| self.left(side, now));
        self.running = None;
    }

    /// Takes time off a stopped clock, and says whether any is left.
    pub(super) fn charge(&mut self, side: Side, time: Duration) -> bool {
        self.banked[side] = self.banked[side].saturating_sub(time);
        !self.banked[side].is_zero()
    }

    pub(super) fn add_increment(&mut self, side: Side) {
        self.banked[side] += self.clock.increment();
    }

    /// Takes back what a move earned. One who has spent it already keeps a moment to move in.
    pub(super) fn remove_increment(&mut self, side: Side) {
        let least = self.banked[side].min(self.clock.initial()).min(Duration::from_secs(1));
        self.banked[side] = self.banked[side].saturating_sub(self.clock.increment()).max(least);
    }

    /// Lets each player of stopped clocks take theirs along to the other side.
    pub(super) fn swap(&mut self) {
        self.banked = self.banked.swapped();
    }

    /// Gives a side that ran out of time a full clock, so that its game can go on.
    pub(super) fn wind_up(&mut self) {
        let initial = self.clock.initial();
        self.banked = self.banked.map(|left| if left.is_zero() { initial } else { left });
    }
}
