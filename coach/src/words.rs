//! Plain words for numbers, cells and values.

use inarow_engine::Value;
use inarow_protocol::Cell;

/// `1 move`, `2 moves`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a1, b2 and c3`, with the given word before the last.
pub fn listed(cells: &[Cell], word: &str) -> String {
    let names: Vec<String> = cells.iter().map(Cell::to_string).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {word} {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// A value in a word: `win`, `55%`. An estimate never claims certainty.
pub fn outlook(value: Value) -> String {
    match value {
        Value::Win { .. } => "win".into(),
        Value::Draw => "draw".into(),
        Value::Loss { .. } => "loss".into(),
        Value::Estimate(_) => format!("{:.0}%", (value.expected_score() * 100.0).clamp(1.0, 99.0)),
    }
}

/// A value as a noun: `a forced win`, `about 55%`.
pub fn prospect(value: Value) -> String {
    let lead = match value {
        Value::Win { .. } | Value::Loss { .. } => "a forced",
        Value::Draw => "a",
        Value::Estimate(_) => "about",
    };
    format!("{lead} {}", outlook(value))
}

/// The winner's own moves in a win or a loss of so many plies: `3 moves`.
pub(crate) fn moves_to_win(plies: u16) -> String {
    count(plies.div_ceil(2).into(), "move")
}

/// `c3`, or `c3, which blocks X's win`.
pub(crate) fn with_clause(cell: Cell, does: Option<String>) -> String {
    does.map_or_else(|| cell.to_string(), |does| format!("{cell}, which {does}"))
}
