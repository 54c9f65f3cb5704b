//! How long a player may think.

use std::fmt;
use std::time::Duration;

use inarow_protocol::Clock;
use inarow_protocol::text::quoted;

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// A player's limits on time. With neither, something else ends its search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TimeControl {
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
}

/// What is allowed to another program beyond its thinking time.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Patience {
    /// How far an engine may overstep its time before it forfeits
    #[arg(long, value_name = "MS", default_value = "250", value_parser = millis::<0>)]
    pub(super) margin: Duration,
    /// How long an engine may take to start, and to get ready for each game
    #[arg(long, value_name = "MS", default_value = "10000", value_parser = millis::<1>)]
    pub(super) startup: Duration,
}

impl TimeControl {
    /// A program with no limit on time is still taken to hang after this long.
    pub(super) const UNTIMED: Duration = Duration::from_secs(60);

    pub(crate) fn is_timed(self) -> bool {
        self.move_time.is_some() || self.clock.is_some()
    }

    /// All the time that so many moves of one game may take, with no margin.
    pub(crate) fn for_moves(self, moves: u32) -> Option<Duration> {
        let on_clock = self.clock.map(|clock| clock.initial() + clock.increment() * moves);
        on_clock.into_iter().chain(self.move_time.map(|time| time * moves)).min()
    }

    /// The longest that a move may take. On a clock the margin is given once a game, not anew
    /// each move, or a player with no time left could live on it.
    pub(super) fn allowance(self, left_ms: Option<i64>, margin: Duration) -> Duration {
        let on_clock = left_ms.map(|left| {
            Duration::from_millis(left.saturating_add(margin.as_millis() as i64).max(0) as u64)
        });
        let for_move = self.move_time.map(|time| time + margin);
        on_clock.into_iter().chain(for_move).min().unwrap_or(Self::UNTIMED)
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.move_time.map(|time| time.as_millis()), self.clock) {
            (Some(ms), Some(clock)) => write!(out, "{clock} and at most {ms} ms a move"),
            (Some(ms), None) => write!(out, "{ms} ms a move"),
            (None, Some(clock)) => write!(out, "{clock}"),
            (None, None) => write!(out, "no time limit"),
        }
    }
}

/// Reads a number of milliseconds, from `LEAST` to a day.
pub fn millis<const LEAST: u64>(text: &str) -> Result<Duration, String> {
    let ms = text.trim().parse().ok().filter(|ms| (LEAST..=DAY_MS).contains(ms));
    ms.map(Duration::from_millis).ok_or_else(|| {
        format!("{} is not a whole number of milliseconds from {LEAST} to {DAY_MS}", quoted(text))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tighter_limit_holds_and_a_clocks_margin_runs_out() {
        let ms = Duration::from_millis;
        let time = TimeControl { move_time: Some(ms(100)), clock: None };
        for (left, allowed) in [(None, 150), (Some(900), 150), (Some(-20), 30), (Some(-60), 0)] {
            assert_eq!(time.allowance(left, ms(50)), ms(allowed));
        }
        assert_eq!(TimeControl::default().allowance(None, ms(50)), TimeControl::UNTIMED);
    }
}
