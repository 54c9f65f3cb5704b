//! Glicko-2 ratings, one for each member under each set of rules. Every game is its own period.

use inarow_protocol::v2::{Kind, Rating};
use inarow_protocol::{BySide, Outcome, Rules};
use rusqlite::{Connection, OptionalExtension, Result, Row};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2};

use super::columns::{execute, member_number, now, variant};
use crate::hub::MemberId;
use crate::limits::MAX_RATINGS;

/// A rating with a larger deviation is provisional.
const SETTLED_DEVIATION: f64 = 110.0;

const WEEK: i64 = 7 * 24 * 3600;

/// A week without a game widens the deviation by one period. After this many it is a newcomer's.
const MAX_IDLE_WEEKS: i64 = 1200;

/// A member's rating after their latest game. The default is a newcomer's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Strength {
    pub(super) glicko: Glicko2Rating,
    pub(super) games: u32,
    pub(super) played_at: i64,
}

impl Strength {
    pub(super) fn read(row: &Row) -> Result<Self> {
        let (rating, deviation) = (row.get("rating")?, row.get("deviation")?);
        let glicko = Glicko2Rating { rating, deviation, volatility: row.get("volatility")? };
        Ok(Self { glicko, games: row.get("games")?, played_at: row.get("played_at")? })
    }

    pub(super) fn points(self) -> i32 {
        self.glicko.rating.round() as i32
    }

    fn at(self, time: i64) -> Glicko2Rating {
        let weeks = if self.games == 0 { 0 } else { time.saturating_sub(self.played_at) / WEEK };
        (0..weeks.min(MAX_IDLE_WEEKS)).fold(self.glicko, |rating, _| decay_deviation(&rating))
    }
}

pub(super) fn after_game(
    before: BySide<Strength>,
    result: Outcome,
    played_at: i64,
) -> BySide<Strength> {
    let outcome = match result {
        Outcome::X => Outcomes::WIN,
        Outcome::O => Outcomes::LOSS,
        Outcome::Draw => Outcomes::DRAW,
    };
    let BySide { x, o } = before.map(|it| it.at(played_at));
    let (x, o) = glicko2(&x, &o, &outcome, &Glicko2Config::new());
    let glicko = BySide { x, o };
    BySide::from_fn(|side| Strength {
        glicko: glicko[side],
        games: before[side].games + 1,
        played_at,
    })
}

pub(super) fn current(database: &Connection, member: MemberId, rules: &str) -> Result<Strength> {
    let mut select =
        database.prepare_cached("SELECT * FROM ratings WHERE member = ? AND rules = ?")?;
    let found = select.query_row((member.0.cast_signed(), rules), Strength::read);
    Ok(found.optional()?.unwrap_or_default())
}

/// One whose every game is annulled has no rating.
pub(super) fn write(
    database: &Connection,
    member: MemberId,
    rules: &str,
    strength: Strength,
) -> Result<()> {
    let Strength { glicko: Glicko2Rating { rating, deviation, volatility }, games, played_at } =
        strength;
    let member = member.0.cast_signed();
    if games == 0 {
        return execute(
            database,
            "DELETE FROM ratings WHERE member = ? AND rules = ?",
            (member, rules),
        );
    }
    let values = (member, rules, rating, deviation, volatility, games, played_at);
    execute(database, "REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?)", values)
}

pub(super) fn best(
    database: &Connection,
    rules: Rules,
    asker: Option<MemberId>,
) -> Result<Vec<Rating>> {
    let now = now(database)?;
    let line = |row: &Row| {
        let (strength, name) = (Strength::read(row)?, row.get::<_, String>("name")?);
        let (deviation, kind) = (strength.at(now).deviation, variant::<Kind>(row, "kind")?);
        let line = Rating::new(
            name,
            strength.points(),
            deviation.round() as u32,
            u64::from(strength.games),
        );
        Ok(line.provisional(deviation > SETTLED_DEVIATION).kind(kind))
    };
    let select = "SELECT ratings.*, name, kind FROM ratings CROSS JOIN members ON id = member WHERE rules = ?";
    let mut best = database.prepare_cached(&format!("{select} ORDER BY rating DESC LIMIT ?"))?;
    let mut lines =
        best.query_map((rules.to_string(), MAX_RATINGS), line)?.collect::<Result<Vec<_>>>()?;
    let mut own = database.prepare_cached(&format!("{select} AND member = ?"))?;
    let own = own.query_row((rules.to_string(), member_number(asker)), line).optional()?;
    let own = own.filter(|own| lines.iter().all(|line| line.name != own.name));
    lines.extend(own);
    Ok(lines)
}
