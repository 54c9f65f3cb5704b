//! The rows of finished games.

use inarow_protocol::v2::{PastGame, Rated, Start, TournamentId};
use inarow_protocol::{BySide, Game, GameId, Outcome, Record};
use rusqlite::{Connection, OptionalExtension, Params, Result, Row, params};

use super::columns::*;
use super::rating_steps::{self, RatedGame};
use crate::hub::{Finished, MemberId, PastEntry};

/// The standings follow by a trigger.
pub(super) fn write(database: &Connection, finished: &Finished) -> Result<()> {
    let Finished { record, start, opening, terms, opener, players, stakes } = finished;
    let members = players.map(|player| player.member());
    let ended_at = now(database)?;
    let rate = |(x, o)| {
        let (id, rules, result) =
            (GameId(record.game), record.rules.to_string(), Some(record.result));
        rating_steps::rate(
            database,
            &RatedGame { id, rules, members: BySide { x, o }, result, ended_at },
        )
    };
    let rated = members.x.zip(members.o).filter(|_| stakes.rated).map(rate).transpose()?;
    let insert = "INSERT INTO finished VALUES (?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, \
        (SELECT started_at FROM playing WHERE id = ?1), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, \
        NULL, NULL)";
    let values = params![
        record.game.cast_signed(),
        record.rules.to_string(),
        record.x,
        record.o,
        spelled(&record.moves),
        word(record.result),
        word(record.reason),
        players.x.level().or(players.o.level()).map(level_number),
        stakes.ranked,
        ended_at,
        terms.clock.map(|clock| clock.to_string()),
        *opening as u16,
        word(start.unless_plain()),
        word(Some(opener).filter(|_| *start == Start::Swap2)),
        terms.private,
        terms.tournament.map(|id| id.0.cast_signed()),
        terms.round,
        member_number(members.x),
        member_number(members.o),
        rated.is_some(),
        rated.as_ref().map(|it| it.ratings.x),
        rated.as_ref().map(|it| it.ratings.o),
        rated.as_ref().map(|it| it.change.x),
        rated.as_ref().map(|it| it.change.o),
        terms.auto_level,
    ];
    execute(database, insert, values)
}

/// For a game against the bot that goes on after its end.
pub(super) fn remove(database: &Connection, GameId(id): GameId) -> Result<()> {
    execute(database, "DELETE FROM finished WHERE id = ?", [id.cast_signed()])
}

/// It reads a row of any format.
pub(super) fn read(row: &Row) -> Result<Record> {
    Ok(Record {
        game: count(row, "id")?,
        rules: parsed(row, "rules")?,
        x: row.get("x")?,
        o: row.get("o")?,
        moves: moves(row)?,
        result: variant(row, "result")?,
        reason: variant(row, "reason")?,
    })
}

fn read_past(row: &Row) -> Result<PastEntry> {
    let Record { game, rules, x, o, moves, result, reason } = read(row)?;
    let replayed = Game::from_moves(rules, &moves).map_err(damaged)?;
    let annulled = flag(row, "annulled")? == Some(true);
    let game =
        PastGame::new(GameId(game), rules, x, o, moves, result, reason, count(row, "ended_at")?)
            .line(replayed.ending().and_then(|ending| ending.line.clone()))
            .opening(row.get::<_, Option<u16>>("opening")?.unwrap_or_default())
            .start(optional_variant::<Start>(row, "start")?)
            .clock(optional_parsed::<inarow_protocol::Clock>(row, "clock")?)
            .level(level(row)?)
            .rated(flag(row, "rated")? == Some(true) && !annulled)
            .corrected_from(optional_variant::<Outcome>(row, "played")?)
            .annulled(annulled)
            .tournament_name(row.get::<_, Option<String>>("tournament_name")?)
            .tournament(optional_count(row, "tournament")?.map(TournamentId));
    let members = BySide { x: member(row, "x_member")?, o: member(row, "o_member")? };
    // Format 1 does not say which of its games were in rooms.
    Ok(PastEntry { game, private: flag(row, "private")?.unwrap_or(true), members })
}

/// The games that this condition selects.
pub(super) fn past_games(
    database: &Connection,
    which: &str,
    values: impl Params,
) -> Result<Vec<PastEntry>> {
    let select = format!(
        "SELECT *, (SELECT name FROM tournaments WHERE id = tournament) AS tournament_name \
         FROM finished WHERE {which}"
    );
    database.prepare_cached(&select)?.query_map(values, read_past)?.collect()
}

pub(super) fn past_game(database: &Connection, GameId(id): GameId) -> Result<Option<PastEntry>> {
    Ok(past_games(database, "id = ?", [id.cast_signed()])?.pop())
}

pub(super) fn history(
    database: &Connection,
    member: Option<MemberId>,
    GameId(before): GameId,
    count: u32,
) -> Result<Vec<PastEntry>> {
    let which = if member.is_none() {
        "id < ?2 ORDER BY id DESC LIMIT ?3"
    } else {
        "id IN ( \
          SELECT * FROM (SELECT id FROM finished WHERE x_member = ?1 AND id < ?2 ORDER BY id DESC LIMIT ?3) \
          UNION \
          SELECT * FROM (SELECT id FROM finished WHERE o_member = ?1 AND id < ?2 ORDER BY id DESC LIMIT ?3) \
        ) ORDER BY id DESC LIMIT ?3"
    };
    past_games(
        database,
        which,
        (member_number(member), i64::try_from(before).unwrap_or(i64::MAX), count),
    )
}

pub(super) fn rated(database: &Connection, game: GameId) -> Result<Option<Rated>> {
    let select =
        "SELECT x_rating, o_rating, x_change, o_change FROM finished WHERE id = ? AND rated";
    let read = |row: &Row| {
        let pair = |at| Result::<_>::Ok(BySide::<i32> { x: row.get(at)?, o: row.get(at + 1)? });
        Ok(Rated::new(game, pair(0)?, pair(2)?))
    };
    database.prepare_cached(select)?.query_row([game.0.cast_signed()], read).optional()
}
