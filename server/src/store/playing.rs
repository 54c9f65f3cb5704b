//! The rows of games in progress.

use std::time::Duration;

use inarow_protocol::v2::{Start, TournamentId};
use inarow_protocol::{BySide, Game, GameId, Referee, Side};
use rusqlite::{Connection, Result, Row, params};

use super::columns::*;
use crate::hub::{LiveGame, Person, Player, Progress, Secret, Stakes, Terms};
use crate::rate::Moment;

pub(super) fn write_progress(database: &Connection, progress: &Progress) -> Result<()> {
    let Progress { id, moves, left_ms, running_since } = progress;
    let BySide { x, o } = times(*left_ms);
    let update = "UPDATE playing SET moves = ?, x_ms = ?, o_ms = ?, running_since = ? WHERE id = ?";
    execute(database, update, (spelled(moves), x, o, running_since.map(millis), id.0.cast_signed()))
}

pub(super) fn write_pulse(database: &Connection, now: Moment) -> Result<()> {
    execute(database, "UPDATE pulse SET ms = ?", [millis(now)])
}

fn millis(moment: Moment) -> i64 {
    moment.as_millis() as i64
}

pub(super) fn write(database: &Connection, live: &LiveGame) -> Result<()> {
    let LiveGame { id, referee, terms, opener, names, players, left_ms, stakes, .. } = live;
    let Referee { game, start, swap2, opening, .. } = referee;
    let (left, members) = (times(*left_ms), players.map(|it| member_number(it.member())));
    let tokens = players.map(|player| player.secret().map(|Secret(bytes)| bytes));
    let insert = "REPLACE INTO playing VALUES \
        (?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, \
         coalesce((SELECT started_at FROM playing WHERE id = ?1), \
                  (SELECT started_at FROM finished WHERE id = ?1), unixepoch()), \
         ?, unixepoch() - ?)";
    let values = params![
        id.0.cast_signed(),
        spelled(game.moves()),
        left.x,
        left.o,
        game.rules().to_string(),
        terms.clock.map(|clock| clock.to_string()),
        *opening as u16,
        terms.private,
        stakes.ranked,
        terms.seed.cast_signed(),
        players.x.level().or(players.o.level()).map(level_number),
        names.x,
        names.o,
        tokens.x,
        tokens.o,
        word(start),
        word(swap2),
        word(opener),
        stakes.rated,
        members.x,
        members.o,
        terms.tournament.map(|id| id.0.cast_signed()),
        terms.round,
        terms.coach,
        terms.auto_level,
        live.running_since.map(millis),
        live.deserted_for.map(|time| time.as_secs().cast_signed()),
    ];
    execute(database, insert, values)
}

pub(super) fn remove(database: &Connection, GameId(id): GameId) -> Result<()> {
    execute(database, "DELETE FROM playing WHERE id = ?", [id.cast_signed()])
}

pub(super) fn abort(database: &Connection, id: GameId) -> Result<()> {
    remove(database, id)?;
    let update = "UPDATE last_aborted SET game = max(game, ?)";
    execute(database, update, [id.0.cast_signed()])
}

fn times(left_ms: Option<BySide<u64>>) -> BySide<Option<i64>> {
    BySide::from_fn(|side| left_ms.map(|left| left[side].cast_signed()))
}

/// A damaged game costs only itself.
pub(super) fn load(database: &Connection) -> Result<Vec<LiveGame>> {
    let mut games = Vec::new();
    let select = "SELECT *, max(0, unixepoch() - deserted_at) AS deserted_for, \
                  max(0, (SELECT ms FROM pulse) - running_since) AS spent_ms FROM playing";
    let mut playing = database.prepare(select)?;
    let mut rows = playing.query([])?;
    while let Some(row) = rows.next()? {
        match read(row) {
            Ok(game) => games.push(game),
            Err(cause) => {
                let (game, cause) = (count(row, "id")?, cause.to_string());
                tracing::warn!(game, cause, "a stored game is damaged, and is not taken up");
            }
        }
    }
    Ok(games)
}

fn read(row: &Row) -> Result<LiveGame> {
    let game = Game::from_moves(parsed(row, "rules")?, &moves(row)?).map_err(damaged)?;
    if game.ending().is_some() {
        return Err(damaged("it is over"));
    }
    let clock = optional_parsed(row, "clock")?;
    let left = |_| Result::<_>::Ok(BySide { x: count(row, "x_ms")?, o: count(row, "o_ms")? });
    let player = |token: &str, owner: &str| match (
        row.get::<_, Option<_>>(token)?.map(Secret),
        member(row, owner)?,
    ) {
        (None, None) => level(row)?.map(Player::Bot).ok_or_else(|| damaged("a seat is nobody's")),
        (secret, member) => Ok(Player::Person(Person { secret, member })),
    };
    let start = optional_variant(row, "start")?.unwrap_or(Start::Plain);
    let opening = row.get::<_, u16>("opening")?.into();
    let referee = Referee::resume(game, start, optional_variant(row, "swap2")?, opening);
    let mut left_ms = clock.map(left).transpose()?;
    if let (Some(left), Some(side), Some(spent)) =
        (&mut left_ms, referee.actor(), optional_count(row, "spent_ms")?)
    {
        left[side] = left[side].saturating_sub(spent).max(1);
    }
    Ok(LiveGame {
        id: GameId(count(row, "id")?),
        referee,
        terms: Terms {
            clock,
            private: row.get("private")?,
            seed: row.get::<_, i64>("seed")?.cast_unsigned(),
            tournament: optional_count(row, "tournament")?.map(TournamentId),
            round: row.get("round")?,
            coach: flag(row, "coach")? == Some(true),
            auto_level: flag(row, "auto_level")? == Some(true),
        },
        opener: optional_variant(row, "first")?.unwrap_or(Side::X),
        names: BySide { x: row.get("x")?, o: row.get("o")? },
        players: BySide { x: player("x_token", "x_member")?, o: player("o_token", "o_member")? },
        left_ms,
        running_since: None,
        deserted_for: optional_count(row, "deserted_for")?.map(Duration::from_secs),
        stakes: Stakes { ranked: row.get("ranked")?, rated: flag(row, "rated")? == Some(true) },
    })
}
