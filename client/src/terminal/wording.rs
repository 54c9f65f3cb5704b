//! A game's terms in words.

use std::time::Duration;

use inarow_protocol::v2::Start;
use inarow_protocol::{Clock, Rules};

use crate::words::count;

/// The line that states the rules, and what is special about them.
pub(super) fn rules(rules: Rules) -> String {
    let (width, height, run) = (rules.width(), rules.height(), rules.run());
    let line = format!(
        "Rules {rules}: on {width}x{height}, {run} in a row wins, across, down or diagonally."
    );
    if rules.is_freestyle() { line } else { format!("{line}\n{}", rules.variant().description()) }
}

/// The terms as `new` and `challenge` read them: `standard 5m+3 swap2`.
pub(super) fn terms(rules: Option<Rules>, clock: Option<Clock>, start: Option<Start>) -> String {
    let clock = clock.map(|clock| match clock.initial().as_millis() {
        ms if ms % 60_000 == 0 => format!("{}m+{}", ms / 60_000, clock.increment().as_secs_f64()),
        _ => clock.to_string(),
    });
    let start = match start {
        Some(Start::Swap2) => Some("swap2".into()),
        Some(Start::Balanced) => Some("balanced".into()),
        _ => None,
    };
    [rules.map(Rules::name), clock, start].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// A note for one who typed `5+3`, and on a chess site would have got minutes.
pub(super) fn minutes_slip(clock: Option<Clock>) -> Option<String> {
    let clock = clock.filter(|clock| clock.looks_like_minutes())?;
    let (initial, added) = (clock.initial().as_secs(), clock.increment().as_secs_f64());
    let (seconds, minutes) = (count(initial, "second"), count(initial, "minute"));
    Some(format!(
        "{clock} is {seconds} for the whole game. For {minutes}, write {initial}m+{added}"
    ))
}

/// `4:05`, rounded up, so that 0:00 is shown only when the time is gone.
pub(super) fn minutes(time: Duration) -> String {
    let seconds = time.as_millis().div_ceil(1000);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
