//! The dates that `export` takes.

use std::ops::RangeInclusive;

use rusqlite::Connection;

/// A day or a moment, as its first and last second since 1970.
pub(crate) type Period = RangeInclusive<i64>;

/// SQLite would also take a bare number, a bare time and 30 February, which `WHERE` rules out.
const FIRST_AND_LAST: &str = "SELECT unixepoch(?1, 'utc'), \
    iif(length(?1) = 10, unixepoch(?1, '+1 day', 'utc') - 1, unixepoch(?1, 'utc')) \
    WHERE date(substr(?1, 1, 10), '+0 days') = substr(?1, 1, 10)";

/// Reads ISO 8601, in this machine's time zone unless it gives an offset.
pub(crate) fn period(text: &str) -> Result<Period, &'static str> {
    let read = |calendar: Connection| {
        calendar.query_row(FIRST_AND_LAST, [text.trim()], |row| Ok(row.get(0)?..=row.get(1)?))
    };
    (Connection::open_in_memory().and_then(read))
        .map_err(|_| "write a day like 2026-03-14, or a time like \"2026-03-14 19:30\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_that_could_be_misread_is_refused() {
        for text in [
            "",
            "01/02/2026",
            "1.2.2026",
            "2026-02-30",
            "2026",
            "now",
            "19:30",
            "1774738800",
            "2026-03-14 7pm",
        ] {
            assert!(period(text).is_err(), "{text}");
        }
    }
}
