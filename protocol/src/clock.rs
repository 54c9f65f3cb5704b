//! The time that each player is given.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::spelling;
use crate::text::{folded, quoted};

const DAY_MS: u32 = 24 * 60 * 60 * 1000;

/// Time for the game, and time added after each move. Written `SECONDS+INCREMENT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Clock {
    initial_ms: u32,
    increment_ms: u32,
}

/// Why there is no such clock.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClockError {
    /// Not one or two numbers of seconds.
    #[error("{0} is not a clock: write SECONDS+INCREMENT, like 60+1, or 5m+3 for minutes")]
    Unreadable(String),
    /// No time at all, or too much.
    #[error("a clock starts with a millisecond to a day, and adds at most a day a move")]
    OutOfRange,
}

impl Clock {
    /// A clock from its two times in milliseconds.
    pub fn from_millis(initial_ms: u32, increment_ms: u32) -> Result<Self, ClockError> {
        let in_range = (1..=DAY_MS).contains(&initial_ms) && increment_ms <= DAY_MS;
        in_range.then_some(Self { initial_ms, increment_ms }).ok_or(ClockError::OutOfRange)
    }

    /// What each player starts with.
    pub fn initial(self) -> Duration {
        Duration::from_millis(self.initial_ms.into())
    }

    /// What a player gains with each move.
    pub fn increment(self) -> Duration {
        Duration::from_millis(self.increment_ms.into())
    }

    /// Whether a person who typed this probably meant minutes, as `5+3` does on chess sites.
    pub fn looks_like_minutes(self) -> bool {
        self.initial_ms.is_multiple_of(1000) && self.initial_ms <= 20_000
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |ms: u32| f64::from(ms) / 1000.0;
        formatter.pad(&format!("{}+{}", seconds(self.initial_ms), seconds(self.increment_ms)))
    }
}

impl FromStr for Clock {
    type Err = ClockError;

    /// Reads `60+1`, `0.5 + 0.05`, `5m+3s`, and `60` for no increment.
    fn from_str(text: &str) -> Result<Self, ClockError> {
        let millis = |time: &str| {
            let number = time.trim_end().trim_end_matches(char::is_alphabetic);
            let unit_ms = match time[number.len()..].trim() {
                "" | "s" | "sec" => Some(1000.0),
                "m" | "min" => Some(60_000.0),
                _ => None,
            };
            match number.trim().parse::<f64>().ok().zip(unit_ms) {
                Some((number, unit_ms)) if number >= 0.0 => Ok((number * unit_ms).round() as u32),
                _ => Err(ClockError::Unreadable(quoted(text))),
            }
        };
        let spelling = folded(text);
        let (initial, increment) = spelling.split_once('+').unwrap_or((&spelling, "0"));
        Self::from_millis(millis(initial)?, millis(increment)?)
    }
}

impl Serialize for Clock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        spelling::serialize(self, (self.initial_ms, self.increment_ms), serializer)
    }
}

impl<'de> Deserialize<'de> for Clock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        spelling::deserialize(deserializer, "a clock such as \"60+1\"", |(initial, increment)| {
            Self::from_millis(initial, increment)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_keep_their_fractions() {
        for (typed, written) in [("60+1", "60+1"), (" 0.5 + .05", "0.5+0.05"), ("90", "90+0")] {
            assert_eq!(typed.parse::<Clock>().unwrap().to_string(), written);
        }
    }

    #[test]
    fn a_time_may_name_its_unit() {
        for (typed, written) in [("5m+3", "300+3"), ("1.5 MIN + 2s", "90+2"), ("10m", "600+0")] {
            assert_eq!(typed.parse::<Clock>().unwrap().to_string(), written);
        }
        let slip = |typed: &str| typed.parse::<Clock>().unwrap().looks_like_minutes();
        assert_eq!(["5+3", "15+10", "5m+3", "0.5"].map(slip), [true, true, false, false]);
    }

    #[test]
    fn impossible_clocks_are_refused() {
        for typed in ["", "0+5", "-1+0", "1+-1", "nan", "inf+0", "86401", "1+1+1", "5h", "m"] {
            assert!(typed.parse::<Clock>().is_err(), "{typed:?}");
        }
    }
}
