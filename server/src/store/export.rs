//! The games that an export takes, and all that it says of each.

use std::ops::{Bound, RangeBounds};

use inarow_protocol::GameId;
use inarow_protocol::v2::TournamentId;
use inarow_records::{SavedGame, Swap2};
use rusqlite::{Connection, Result, Row};

use super::columns::*;
use super::finished;

/// Some of a database's finished games. The default is all of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    ended: (Bound<i64>, Bound<i64>),
    tournament: Option<u64>,
}

impl Default for Selection {
    fn default() -> Self {
        Self { ended: (Bound::Unbounded, Bound::Unbounded), tournament: None }
    }
}

impl Selection {
    /// Only games that ended within these seconds since 1970.
    #[must_use]
    pub fn ended(self, seconds: impl RangeBounds<i64>) -> Self {
        Self { ended: (seconds.start_bound().cloned(), seconds.end_bound().cloned()), ..self }
    }

    /// Only the games of the tournament with this number, if one is given.
    #[must_use]
    pub fn tournament(self, tournament: Option<u64>) -> Self {
        Self { tournament, ..self }
    }

    pub(super) fn holds(&self, game: &SavedGame) -> bool {
        self.ended.contains(&game.ended_at.unwrap_or_default().cast_signed())
            && self.tournament.is_none_or(|number| game.tournament == Some(number))
    }
}

/// It reads a row of any format.
pub(super) fn read_game(row: &Row) -> Result<SavedGame> {
    let annulled = if_stored(flag(row, "annulled"))?.unwrap_or_default();
    Ok(SavedGame {
        level: level(row)?,
        ended_at: Some(count(row, "ended_at")?),
        started_at: if_stored(optional_count(row, "started_at"))?,
        clock: if_stored(optional_parsed(row, "clock"))?,
        opening: if_stored(row.get::<_, Option<u16>>("opening"))?
            .filter(|&n| n > 0)
            .map(usize::from),
        swap2: if_stored(optional_variant(row, "first"))?.map(|opener| Swap2 { opener }),
        tournament: if_stored(optional_count(row, "tournament"))?,
        // An arena has no rounds.
        round: if_stored(row.get("round"))?.filter(|&round: &u32| round > 0),
        rated: if_stored(flag(row, "rated"))?.unwrap_or_default() && !annulled,
        corrected: if_stored(row.get::<_, Option<String>>("played"))?.is_some(),
        annulled,
        ..finished::read(row)?.into()
    })
}

/// A tournament's first games above a number.
pub(super) fn tournament_games(
    database: &Connection,
    TournamentId(id): TournamentId,
    GameId(after): GameId,
    count: u32,
) -> Result<Vec<SavedGame>> {
    let select = "SELECT *, (SELECT name FROM tournaments WHERE id = ?1) AS name FROM finished \
                  WHERE tournament = ?1 AND id > ? ORDER BY id LIMIT ?";
    let values = (id.cast_signed(), i64::try_from(after).unwrap_or(i64::MAX), count);
    let read = |row: &Row| Ok(SavedGame { tournament_name: row.get("name")?, ..read_game(row)? });
    database.prepare_cached(select)?.query_map(values, read)?.collect()
}
