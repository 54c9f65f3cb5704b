//! A token bucket that is handed the time.

use std::time::Duration;

/// Time since the server started. The hub reads no clock, so tests can make time up.
pub(crate) type Moment = Duration;

/// A steady rate, and how much may come at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    /// The time that earns one token.
    pub(crate) each: Duration,
    pub(crate) burst: u32,
}

/// Remembers only the moment at which it will be full again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bucket {
    full_at: Moment,
}

impl Bucket {
    /// Takes `cost` tokens if they are there, and otherwise says how long that will take.
    pub(crate) fn take(&mut self, rate: Rate, cost: u32, now: Moment) -> Result<(), Duration> {
        let full_at = self.full_at.max(now) + rate.each * cost;
        let latest = now + rate.each * rate.burst;
        if full_at > latest {
            return Err(full_at - latest);
        }
        self.full_at = full_at;
        Ok(())
    }

    pub(crate) fn is_full(self, now: Moment) -> bool {
        self.full_at <= now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_the_steady_rate() {
        let rate = Rate { each: Duration::from_millis(500), burst: 3 };
        let (mut bucket, ms) = (Bucket::default(), Duration::from_millis);
        assert_eq!(bucket.take(rate, 3, ms(9000)), Ok(()));
        assert_eq!(bucket.take(rate, 1, ms(9100)), Err(ms(400)));
        assert_eq!(bucket.take(rate, 1, ms(9500)), Ok(()));
        assert_eq!(bucket.take(rate, 1, ms(9500)), Err(ms(500)));
    }
}
