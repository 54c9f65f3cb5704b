//! The rows of tournaments, their entries and their pairings.

use std::time::Duration;

use inarow_protocol::GameId;
use inarow_protocol::v2::TournamentId;
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::columns::*;
use crate::hub::{Entry, MemberId, Pairing, SavedTournament, TournamentHead};
use crate::limits::KEPT_PAIRINGS;

pub(super) fn write_head(database: &Connection, head: &TournamentHead) -> Result<()> {
    let millis = |time: Duration| time.as_millis() as i64;
    let insert = "REPLACE INTO tournaments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let values = (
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
    );
    execute(database, insert, values)
}

pub(super) fn write_entry(
    database: &Connection,
    id: TournamentId,
    place: usize,
    entry: &Entry,
) -> Result<()> {
    let Entry { member, rating, withdrawn, missed, wins, draws, losses, byes, balance, .. } =
        *entry;
    let (id, place, member) = (id.0.cast_signed(), place as u32, member.0.cast_signed());
    let values = (id, place, member, rating, withdrawn, wins, draws, losses, byes, balance, missed);
    let insert = "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    execute(database, insert, values)
}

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
    );
    execute(database, "REPLACE INTO pairings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)
}

/// The tournaments that are not finished, and the last few. A damaged one costs only itself.
pub(super) fn load_latest(database: &Connection) -> Result<Vec<SavedTournament>> {
    let select = "SELECT id FROM tournaments WHERE stage != 'finished' \
                  UNION SELECT * FROM (SELECT id FROM tournaments ORDER BY id DESC LIMIT 5)";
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
    let pairings: Vec<_> =
        pairings.query_map((id, KEPT_PAIRINGS as u32), read_pairing)?.collect::<Result<_>>()?;
    if pairings.iter().any(|pairing| pairing.x.max(pairing.o.unwrap_or(0)) >= entries.len()) {
        return Err(damaged("a pairing names a player who has not entered"));
    }
    Ok(Some(SavedTournament { head, entries, pairings }))
}

fn read_head(row: &Row) -> Result<TournamentHead> {
    Ok(TournamentHead {
        id: TournamentId(count(row, "id")?),
        format: variant(row, "format")?,
        rules: parsed(row, "rules")?,
        clock: parsed(row, "clock")?,
        start: variant(row, "start")?,
        pause: Duration::from_millis(count(row, "pause_ms")?),
        rounds: row.get("rounds")?,
        time_left: optional_count(row, "time_left_ms")?.map(Duration::from_millis),
        stage: variant(row, "stage")?,
        round: row.get("round")?,
        stopping: row.get("stopping")?,
    })
}

fn read_entry(row: &Row) -> Result<Entry> {
    Ok(Entry {
        member: MemberId(count(row, "member")?),
        name: row.get("name")?,
        kind: variant(row, "kind")?,
        rating: row.get("rating")?,
        withdrawn: row.get("withdrawn")?,
        missed: row.get("missed")?,
        wins: row.get("wins")?,
        draws: row.get("draws")?,
        losses: row.get("losses")?,
        byes: row.get("byes")?,
        balance: row.get("balance")?,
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
    })
}
