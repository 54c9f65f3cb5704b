//! A token bucket that is handed the time.

use std::collections::HashMap;
use std::hash::Hash;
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

/// A bucket for each of many. Those that are full again are forgotten.
#[derive(Debug)]
pub(crate) struct Buckets<Whose> {
    all: HashMap<Whose, Bucket>,
    sweep_at: usize,
}

impl<Whose> Default for Buckets<Whose> {
    fn default() -> Self {
        Self { all: HashMap::new(), sweep_at: 0 }
    }
}

impl<Whose: Eq + Hash> Buckets<Whose> {
    /// Says whether a token is there, or else how long that will take. It takes none.
    pub(crate) fn check(&self, whose: &Whose, rate: Rate, now: Moment) -> Result<(), Duration> {
        self.all.get(whose).copied().unwrap_or_default().take(rate, 1, now)
    }

    /// Takes a token, as a debt if there is none.
    pub(crate) fn charge(&mut self, whose: Whose, rate: Rate, now: Moment) {
        if self.all.len() > self.sweep_at {
            self.all.retain(|_, bucket| !bucket.is_full(now));
            self.sweep_at = 2 * self.all.len();
        }
        let bucket = self.all.entry(whose).or_default();
        bucket.full_at = bucket.full_at.max(now) + rate.each;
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
