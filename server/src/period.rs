//! The dates that `export` takes.

use std::ops::RangeInclusive;

use jiff::civil::Time;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;

/// A day or a moment, as its first and last second since 1970.
pub(crate) type Period = RangeInclusive<i64>;

/// Reads ISO 8601, in this machine's time zone unless it gives an offset.
pub(crate) fn period(text: &str) -> Result<Period, &'static str> {
    let period = in_zone(text.trim(), TimeZone::system());
    period.map_err(|_| "write a day like 2026-03-14, or a time like \"2026-03-14 19:30\"")
}

fn in_zone(text: &str, local: TimeZone) -> Result<Period, jiff::Error> {
    let pieces = Pieces::parse(text)?;
    let given = pieces.to_numeric_offset().map(TimeZone::fixed).or(pieces.to_time_zone()?);
    let time = pieces.date().to_datetime(pieces.time().unwrap_or(Time::midnight()));
    let start = time.to_zoned_datetime(given.unwrap_or(local))?;
    let end = if pieces.time().is_some() { start.clone() } else { start.end_of_day()? };
    Ok(start.timestamp().as_second()..=end.timestamp().as_second())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_is_the_local_one_however_long_it_is() {
        let berlin = || TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        let midnight = 1_774_738_800;
        for (text, start, seconds) in [
            ("2026-03-28", midnight - 86_400, 86_400),
            ("2026-03-29", midnight, 23 * 3600),
            ("2026-03-29 01:30", midnight + 5400, 1),
            ("2026-03-29T01:30Z", midnight + 9000, 1),
        ] {
            assert_eq!(in_zone(text, berlin()).unwrap(), start..=start + seconds - 1, "{text}");
        }
    }

    #[test]
    fn a_date_that_could_be_misread_is_refused() {
        for text in ["", "01/02/2026", "1.2.2026", "2026-02-30", "2026", "friday", "1774738800"] {
            assert!(period(text).is_err(), "{text}");
        }
    }
}
