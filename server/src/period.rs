//! The dates that `export` takes.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;

/// A day or a moment, as its first and last second since 1970.
pub(crate) type Period = RangeInclusive<i64>;

/// Reads ISO 8601, in this machine's time zone unless it gives an offset.
pub(crate) fn period(text: &str) -> Result<Period, &'static str> {
    read(text.trim())
        .map_err(|_| "write a day like 2026-03-14, or a time like \"2026-03-14 19:30\"")
}

fn read(text: &str) -> Result<Period, jiff::Error> {
    let pieces = Pieces::parse(text)?;
    let zone = match (pieces.to_numeric_offset(), pieces.to_time_zone()?) {
        (Some(offset), _) => TimeZone::fixed(offset),
        (None, named) => named.unwrap_or_else(TimeZone::system),
    };
    let second = |time| zone.to_timestamp(time).map(Timestamp::as_second);
    let day = pieces.date();
    Ok(match pieces.time() {
        Some(time) => second(day.to_datetime(time)).map(|at| at..=at)?,
        None => second(day.into())?..=second(day.tomorrow()?.into())? - 1,
    })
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
