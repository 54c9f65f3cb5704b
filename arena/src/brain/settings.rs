//! What a manager's `INFO` lines have set, and the limits of a search that follow from it.

use std::time::Duration;

use inarow_engine::{Limits, Options, TimeLeft};
use inarow_protocol::text::quoted;
use inarow_protocol::{Level, Variant};

use crate::gomocup::{ENDLESS, variant_of};
use crate::player::MAX_THREADS;

const MIB: usize = 1 << 20;
/// The part of `max_memory` that is left for the program itself.
const RESERVE: usize = 8 * MIB;
/// A larger table takes longer to fill than a move lasts.
pub(super) const MAX_TABLE: usize = 1024 * MIB;
/// The time for a move when the manager has set no limit of any kind.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Settings {
    pub(super) options: Options,
    pub(super) level: Level,
    seed: Option<u64>,
    move_ms: Option<i64>,
    /// Zero means no limit, whatever `time_left` says.
    game_ms: Option<i64>,
    left_ms: Option<i64>,
    /// Whether `left_ms` was told since the last search. Yixin-Board tells it before `START`.
    is_left_fresh: bool,
    increment_ms: i64,
    /// How much of a search the manager draws.
    pub(super) detail: Option<u8>,
    nodes: Option<u64>,
    pub(super) depth: Option<u16>,
    /// As the manager wrote it. One that is not played is refused at each move until it changes.
    rule: Option<String>,
    /// A value that could not be used. It is reported once.
    complaint: Option<String>,
}

impl Settings {
    /// Takes one `INFO` line. An unknown key is ignored.
    pub(super) fn set(&mut self, key: &str, value: &str) {
        if key == "RULE" {
            self.rule = Some(value.into());
        } else if self.try_set(key, value).is_none() {
            self.complaint = Some(format!("{} cannot be {}", key.to_lowercase(), quoted(value)));
        }
    }

    fn try_set(&mut self, key: &str, value: &str) -> Option<()> {
        let number = value.parse::<i64>().ok();
        let count = value.parse::<u64>().ok();
        match key {
            "TIMEOUT_TURN" => self.move_ms = Some(number?),
            "TIMEOUT_MATCH" => self.game_ms = Some(number?),
            "TIME_LEFT" => (self.left_ms, self.is_left_fresh) = (Some(number?), true),
            "SHOW_DETAIL" => self.detail = value.parse().ok(),
            "TIME_INCREMENT" => self.increment_ms = number?,
            "MAX_NODE" => self.nodes = limit(number?),
            "MAX_DEPTH" => self.depth = limit(number?),
            "HASH_SIZE" => self.options.memory = table_size(count?.saturating_mul(1024)),
            "MAX_MEMORY" => self.options.memory = table_size(count?),
            "THREAD_NUM" => self.options.threads = count?.clamp(1, MAX_THREADS) as usize,
            "LEVEL" => self.level = value.parse().ok()?,
            "SEED" => self.seed = Some(count?),
            _ => {}
        }
        Some(())
    }

    /// Why a request for a move must be answered with `ERROR`, if it must.
    pub(super) fn check(&mut self) -> Result<(), String> {
        self.complaint.take().map_or(Ok(()), Err)
    }

    pub(super) fn variant(&self) -> Result<Variant, String> {
        let rule = self.rule.as_deref().unwrap_or("0");
        let refusal = || format!("rule {} is not played: only 0, 1, 4, 8 and 9", quoted(rule));
        variant_of(rule).ok_or_else(refusal)
    }

    pub(super) fn start_game(&mut self) {
        self.left_ms.take_if(|_| !self.is_left_fresh);
    }

    /// Keeps the clock for a manager that never sends `time_left`.
    pub(super) fn spend(&mut self, time: Duration) {
        let change = self.increment_ms.saturating_sub(time.as_millis() as i64);
        self.left_ms = self.time_left().map(|left| left.saturating_add(change));
        self.is_left_fresh = false;
    }

    fn time_left(&self) -> Option<i64> {
        let left = self.left_ms.or(self.game_ms).filter(|&left| left < ENDLESS);
        left.filter(|_| self.game_ms != Some(0))
    }

    pub(super) fn limits(&self) -> Limits {
        let duration = |ms: i64| Duration::from_millis(ms.clamp(0, ENDLESS) as u64);
        let increment = duration(self.increment_ms);
        let clock = self.time_left().map(|left| TimeLeft { left: duration(left), increment });
        let fallback = (clock.is_none() && self.nodes.is_none()).then_some(DEFAULT_MOVE_TIME);
        let move_time = self.move_ms.map(duration).or(fallback);
        Limits { move_time, clock, nodes: self.nodes, ..Limits::default() }
    }

    /// Under a node limit games repeat, as a tester expects. Otherwise they vary.
    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| if self.nodes.is_some() { 0 } else { fastrand::u64(..) })
    }
}

/// Zero means no limit, and so does Yixin-Board's -1.
fn limit<T: TryFrom<i64>>(number: i64) -> Option<T> {
    T::try_from(number).ok().filter(|_| number > 0)
}

fn table_size(max_memory: u64) -> usize {
    match usize::try_from(max_memory).unwrap_or(usize::MAX) {
        0 => Options::default().memory,
        bytes => bytes.saturating_sub(RESERVE).clamp(MIB, MAX_TABLE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time for the move and on the clock, in milliseconds, and the nodes.
    fn limits(lines: &[(&str, &str)]) -> (Option<u128>, Option<u128>, Option<u64>) {
        let mut settings = Settings::default();
        lines.iter().for_each(|(key, value)| settings.set(key, value));
        let Limits { move_time, clock, nodes, .. } = settings.limits();
        (move_time.map(|time| time.as_millis()), clock.map(|clock| clock.left.as_millis()), nodes)
    }

    #[test]
    fn the_protocols_special_values_mean_what_it_says() {
        assert_eq!(limits(&[]), (Some(5000), None, None));
        assert_eq!(limits(&[("TIMEOUT_TURN", "0")]), (Some(0), None, None));
        assert_eq!(limits(&[("TIME_LEFT", "-20")]), (None, Some(0), None));
        assert_eq!(limits(&[("TIMEOUT_MATCH", "900")]), (None, Some(900), None));
        let endless = [("TIME_LEFT", "2147483647"), ("MAX_NODE", "50")];
        assert_eq!(limits(&endless), (None, None, Some(50)));
        let no_clock = [("TIMEOUT_MATCH", "0"), ("TIME_LEFT", "0"), ("MAX_NODE", "0")];
        assert_eq!(limits(&no_clock), (Some(5000), None, None));
    }

    #[test]
    fn the_clock_runs_down_untold_and_is_full_in_the_next_game() {
        let mut settings = Settings::default();
        settings.set("TIMEOUT_MATCH", "900");
        settings.spend(Duration::from_millis(200));
        assert_eq!(settings.time_left(), Some(700));
        settings.start_game();
        assert_eq!(settings.time_left(), Some(900));
        settings.set("TIME_LEFT", "50");
        settings.start_game();
        assert_eq!(settings.time_left(), Some(50));
    }
}
