//! How numbers and results are put into words.

use std::time::Duration;

use inarow_protocol::{Game, Outcome, Rules, Side};

/// `549,946`.
pub(super) fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 node`, `16,811 nodes`.
pub(super) fn nodes(count: u64) -> String {
    format!("{} node{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `1 ply`, `5 plies`.
pub(super) fn plies(count: usize) -> String {
    format!("{count} {}", if count == 1 { "ply" } else { "plies" })
}

pub(super) fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 0.001.. => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{} µs", time.as_micros()),
    }
}

pub(super) fn outcome(outcome: Outcome) -> String {
    outcome.winner().map_or("draw".into(), |side| format!("{side} wins"))
}

/// `3,3,3, O to move`, or how the game ended.
pub(super) fn situation(game: &Game) -> String {
    situation_in(game.rules(), game.ending().map(|ending| ending.result), game.position().turn())
}

/// `3,3,3, O to move`, or the result, for a position that need not come from a game.
pub(super) fn situation_in(rules: Rules, result: Option<Outcome>, turn: Side) -> String {
    match result {
        Some(result) => format!("{rules}, game over: {}", outcome(result)),
        None => format!("{rules}, {turn} to move"),
    }
}
