//! The rows of tournaments, their entries and their pairings.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use inarow_protocol::GameId;
use inarow_protocol::v2::{Stage, TournamentId};
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use super::columns::*;
use crate::hub::{Entry, MemberId, Pairing, Results, SavedTournament, TournamentHead};
use crate::limits::KEPT_PAIRINGS;

pub(super) fn write_head(database: &Connection, head: &TournamentHead) -> Result<()> {
    let millis = |time: Duration| time.as_millis() as i64;
    let insert =
        "REPLACE INTO tournaments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let values = params![
        head.id.0.cast_signed(),
        word(head.format),
        head.rules.to_string(),
        head.clock.to_string(),
        word(head.start),
        millis(head.pause),
        head.rounds,
        head.time_left.map(millis),
        word(head.stage),
        head.round,
        head.stopping,
        head.name,
        head.manual,
        head.double,
        head.invited,
        head.held,
        head.corrections,
        head.news.cast_signed(),
        head.plain_tie_breaks,
    ];
    execute(database, insert, values)
}

/// Its counts of results are left to a trigger.
pub(super) fn write_entry(
    database: &Connection,
    id: TournamentId,
    place: usize,
    entry: &Entry,
) -> Result<()> {
    let Entry { member, rating, withdrawn, missed, left_out, seed, reached, .. } = *entry;
    let (id, place, member) = (id.0.cast_signed(), place as u32, member.0.cast_signed());
    let values = (id, place, member, rating, withdrawn, missed, left_out, seed, reached);
    let insert = "INSERT INTO entries VALUES (?, ?, ?, ?4, ?5, 0, 0, 0, ?6, ?7, ?8, ?9) \
        ON CONFLICT DO UPDATE \
        SET rating = ?4, withdrawn = ?5, missed = ?6, left_out = ?7, seed = ?8, reached = ?9";
    execute(database, insert, values)
}

/// A new pairing must have no result, since the trigger that counts results sees only updates.
pub(super) fn write_pairing(
    database: &Connection,
    id: TournamentId,
    pairing: &Pairing,
) -> Result<()> {
    let values = (
        id.0.cast_signed(),
        pairing.serial.cast_signed(),
        pairing.round,
        pairing.x as u32,
        pairing.o.map(|o| o as u32),
        pairing.game.map(|game| game.0.cast_signed()),
        word(pairing.result),
        pairing.over,
        pairing.no_show,
        pairing.corrected,
    );
    let insert = "INSERT INTO pairings VALUES (?, ?, ?, ?, ?, ?6, ?7, ?8, ?9, ?10) \
        ON CONFLICT DO UPDATE SET game = ?6, result = ?7, is_over = ?8, no_show = ?9, corrected = ?10";
    execute(database, insert, values)
}

pub(super) fn pairing(
    database: &Connection,
    game: GameId,
) -> Result<Option<(TournamentId, Pairing)>> {
    let read = |row: &Row| Ok((TournamentId(count(row, "tournament")?), read_pairing(row)?));
    let mut select = database.prepare_cached("SELECT * FROM pairings WHERE game = ?")?;
    select.query_row([game.0.cast_signed()], read).optional()
}

pub(super) fn names(database: &Connection) -> Result<HashMap<u64, String>> {
    let mut select = database.prepare("SELECT id, name FROM tournaments WHERE name IS NOT NULL")?;
    select.query_map([], |row| Ok((count(row, "id")?, row.get("name")?)))?.collect()
}

/// The tournaments that are not finished, and the last few. A damaged one costs only itself.
pub(super) fn load_latest(database: &Connection) -> Result<Vec<SavedTournament>> {
    let select = "SELECT id FROM tournaments WHERE stage != 'finished' \
                  UNION SELECT * FROM (SELECT id FROM tournaments ORDER BY id DESC LIMIT 5) \
                  UNION SELECT * FROM (SELECT id FROM tournaments ORDER BY news DESC, id DESC LIMIT 1)";
    let mut select = database.prepare(select)?;
    let ids = select.query_map([], |row| count(row, "id"))?.collect::<Result<Vec<_>>>()?;
    let load = |id| {
        let warn = |cause: &rusqlite::Error| {
            let cause = cause.to_string();
            tracing::warn!(
                tournament = id,
                cause,
                "a stored tournament is damaged, and is not taken up"
            );
        };
        load(database, TournamentId(id)).inspect_err(warn).ok()?
    };
    Ok(ids.into_iter().filter_map(load).collect())
}

/// It reads any format that has tournaments.
pub(super) fn load(database: &Connection, id: TournamentId) -> Result<Option<SavedTournament>> {
    let id = id.0.cast_signed();
    let mut head = database.prepare_cached("SELECT * FROM tournaments WHERE id = ?")?;
    let Some(head) = head.query_row([id], read_head).optional()? else { return Ok(None) };
    let entries = "SELECT entries.*, name, kind FROM entries LEFT JOIN members ON id = member \
                   WHERE tournament = ? ORDER BY place";
    let entries: Vec<_> =
        database.prepare_cached(entries)?.query_map([id], read_entry)?.collect::<Result<_>>()?;
    let pairings = "SELECT * FROM pairings INDEXED BY pairings_in_progress WHERE tournament = ?1 AND NOT is_over \
        UNION SELECT * FROM (SELECT * FROM pairings WHERE tournament = ?1 ORDER BY serial DESC LIMIT ?2) \
        ORDER BY serial";
    let mut pairings = database.prepare_cached(pairings)?;
    let pairings: VecDeque<_> =
        pairings.query_map((id, KEPT_PAIRINGS as u32), read_pairing)?.collect::<Result<_>>()?;
    if pairings.iter().any(|pairing| pairing.x.max(pairing.o.unwrap_or(0)) >= entries.len()) {
        return Err(damaged("a pairing names a player who has not entered"));
    }
    let mut saved = SavedTournament { head, entries, pairings: VecDeque::new() };
    pairings.iter().for_each(|kept| saved.count_as_older(kept, -1));
    Ok(Some(SavedTournament { pairings, ..saved }))
}

/// The default if an older format lacks the column.
fn newer<T: FromSql + Default>(row: &Row, column: &str) -> Result<T> {
    Ok(if_stored(row.get(column).map(Some))?.unwrap_or_default())
}

fn read_head(row: &Row) -> Result<TournamentHead> {
    let stage = variant(row, "stage")?;
    Ok(TournamentHead {
        id: TournamentId(count(row, "id")?),
        name: newer(row, "name")?,
        format: variant(row, "format")?,
        rules: parsed(row, "rules")?,
        clock: parsed(row, "clock")?,
        start: variant(row, "start")?,
        pause: Duration::from_millis(count(row, "pause_ms")?),
        rounds: row.get("rounds")?,
        manual: newer(row, "manual")?,
        double: newer(row, "double")?,
        invited: newer(row, "invited")?,
        plain_tie_breaks: if_stored(flag(row, "plain_tie_breaks"))?.unwrap_or(stage != Stage::Open),
        time_left: optional_count(row, "time_left_ms")?.map(Duration::from_millis),
        stage,
        round: row.get("round")?,
        stopping: row.get("stopping")?,
        held: newer(row, "held")?,
        corrections: newer(row, "corrections")?,
        news: if_stored(optional_count(row, "news"))?.unwrap_or_default(),
    })
}

/// All its games count as older ones, until the pairings that are kept are taken off.
fn read_entry(row: &Row) -> Result<Entry> {
    Ok(Entry {
        member: MemberId(count(row, "member")?),
        name: row.get("name")?,
        kind: variant(row, "kind")?,
        rating: row.get("rating")?,
        withdrawn: row.get("withdrawn")?,
        missed: newer(row, "missed")?,
        left_out: newer(row, "left_out")?,
        seed: newer(row, "seed")?,
        reached: newer(row, "reached")?,
        older: Results {
            wins: row.get("wins")?,
            draws: row.get("draws")?,
            losses: row.get("losses")?,
        },
    })
}

fn read_pairing(row: &Row) -> Result<Pairing> {
    Ok(Pairing {
        serial: count(row, "serial")?,
        round: row.get("round")?,
        x: count(row, "x")? as usize,
        o: optional_count(row, "o")?.map(|o| o as usize),
        game: optional_count(row, "game")?.map(GameId),
        result: optional_variant(row, "result")?,
        over: row.get("is_over")?,
        no_show: newer(row, "no_show")?,
        corrected: newer(row, "corrected")?,
    })
}
