//! Glicko-2 ratings, one for each member under each set of rules. Every game is its own period.

use inarow_protocol::v2::{Kind, Rated, Rating};
use inarow_protocol::{BySide, GameId, Outcome, Record, Rules, Side};
use rusqlite::{Connection, OptionalExtension, Result, Row};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2};

use super::columns::{count, member_number, variant};
use crate::hub::MemberId;
use crate::limits::MAX_RATINGS;

/// A rating with a larger deviation is provisional.
const SETTLED_DEVIATION: f64 = 110.0;

/// A week without a game widens the deviation by one period. After this many it is a newcomer's.
const MAX_IDLE_WEEKS: u32 = 1200;

const COLUMNS: &str = "ratings.*, max(0, unixepoch() - played_at) / 604800 AS idle_weeks";

fn read(row: &Row) -> Result<Glicko2Rating> {
    let (rating, deviation) = (row.get("rating")?, row.get("deviation")?);
    let stored = Glicko2Rating { rating, deviation, volatility: row.get("volatility")? };
    let weeks = row.get::<_, u32>("idle_weeks")?.min(MAX_IDLE_WEEKS);
    Ok((0..weeks).fold(stored, |rating, _| decay_deviation(&rating)))
}

fn current(database: &Connection, member: MemberId, rules: Rules) -> Result<Glicko2Rating> {
    let select = format!("SELECT {COLUMNS} FROM ratings WHERE member = ? AND rules = ?");
    let values = (member.0.cast_signed(), rules.to_string());
    Ok(database.prepare_cached(&select)?.query_row(values, read).optional()?.unwrap_or_default())
}

fn points(rating: Glicko2Rating) -> i32 {
    rating.rating.round() as i32
}

pub(super) fn of(database: &Connection, member: MemberId, rules: Rules) -> Result<i32> {
    current(database, member, rules).map(points)
}

pub(super) fn rate(
    database: &Connection,
    members: BySide<MemberId>,
    record: &Record,
) -> Result<Rated> {
    let rules = record.rules;
    let before =
        BySide { x: current(database, members.x, rules)?, o: current(database, members.o, rules)? };
    let outcome = match record.result {
        Outcome::X => Outcomes::WIN,
        Outcome::O => Outcomes::LOSS,
        Outcome::Draw => Outcomes::DRAW,
    };
    let (x, o) = glicko2(&before.x, &before.o, &outcome, &Glicko2Config::new());
    let after = BySide { x, o };
    let insert = "INSERT INTO ratings VALUES (?1, ?2, ?3, ?4, ?5, 1, unixepoch()) ON CONFLICT DO UPDATE \
        SET rating = ?3, deviation = ?4, volatility = ?5, games = games + 1, played_at = unixepoch()";
    for side in Side::BOTH {
        let Glicko2Rating { rating, deviation, volatility } = after[side];
        let values =
            (members[side].0.cast_signed(), rules.to_string(), rating, deviation, volatility);
        database.prepare_cached(insert)?.execute(values)?;
    }
    let change = BySide::from_fn(|side| points(after[side]) - points(before[side]));
    Ok(Rated::new(GameId(record.game), after.map(points), change))
}

pub(super) fn best(
    database: &Connection,
    rules: Rules,
    asker: Option<MemberId>,
) -> Result<Vec<Rating>> {
    let line = |row: &Row| {
        let (rating, name) = (read(row)?, row.get::<_, String>("name")?);
        let (deviation, kind) = (rating.deviation, variant::<Kind>(row, "kind")?);
        let line =
            Rating::new(name, points(rating), deviation.round() as u32, count(row, "games")?);
        Ok(line.provisional(deviation > SETTLED_DEVIATION).kind(kind))
    };
    let select = format!(
        "SELECT {COLUMNS}, name, kind FROM ratings CROSS JOIN members ON id = member WHERE rules = ?"
    );
    let mut best = database.prepare_cached(&format!("{select} ORDER BY rating DESC LIMIT ?"))?;
    let mut lines =
        best.query_map((rules.to_string(), MAX_RATINGS), line)?.collect::<Result<Vec<_>>>()?;
    let mut own = database.prepare_cached(&format!("{select} AND member = ?"))?;
    let own = own.query_row((rules.to_string(), member_number(asker)), line).optional()?;
    let own = own.filter(|own| lines.iter().all(|line| line.name != own.name));
    lines.extend(own);
    Ok(lines)
}
