//! Games to rows and back.

use std::error::Error;
use std::str::FromStr;

use inarow_protocol::{
    BySide, Cell, Game, GameId, Level, Outcome, Record, Side, Standing, parse_moves,
};
use rusqlite::types::Type;
use rusqlite::{Connection, Result, Row, params};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::hub::{Change, Finished, Kept, Player, Progress, SavedGame, Secret, Terms};
use crate::limits::MAX_STANDINGS;

pub(super) fn write(database: &Connection, changes: &[Change]) -> Result<()> {
    let mut update =
        database.prepare_cached("UPDATE playing SET moves = ?, x_ms = ?, o_ms = ? WHERE id = ?")?;
    for change in changes {
        match change {
            Change::Progress(Progress { id, moves, left_ms }) => {
                let BySide { x, o } = columns(*left_ms);
                update.execute((spelled(moves), x, o, id.0.cast_signed()))?;
            }
            Change::Playing(game) => write_playing(database, game)?,
            Change::Finished(game) => write_finished(database, game)?,
        }
    }
    Ok(())
}

fn write_playing(database: &Connection, saved: &SavedGame) -> Result<()> {
    let SavedGame { id, game, terms, names, players, left_ms, ranked } = saved;
    let (id, left) = (id.0.cast_signed(), columns(*left_ms));
    let mut level = None;
    let tokens = players.map(|player| match player {
        Player::Person(Secret(bytes)) => Some(bytes),
        Player::Bot(bot) => {
            level = Some(bot.get());
            None
        }
    });
    database.prepare_cached("DELETE FROM finished WHERE id = ?")?.execute([id])?;
    let insert = "REPLACE INTO playing VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    database.prepare_cached(insert)?.execute(params![
        id,
        spelled(game.moves()),
        left.x,
        left.o,
        game.rules().to_string(),
        terms.clock.map(|clock| clock.to_string()),
        terms.opening as u16,
        terms.private,
        ranked,
        terms.seed.cast_signed(),
        level,
        names.x,
        names.o,
        tokens.x,
        tokens.o,
    ])?;
    Ok(())
}

fn write_finished(database: &Connection, finished: &Finished) -> Result<()> {
    let Finished { record, level, ranked } = finished;
    let id = record.game.cast_signed();
    let result = match record.result {
        Outcome::X => "x",
        Outcome::O => "o",
        Outcome::Draw => "draw",
    };
    database.prepare_cached("DELETE FROM playing WHERE id = ?")?.execute([id])?;
    let insert = "INSERT INTO finished (id, rules, x, o, moves, result, reason, level, ranked) \
                  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
    database.prepare_cached(insert)?.execute((
        id,
        record.rules.to_string(),
        &record.x,
        &record.o,
        spelled(&record.moves),
        result,
        record.reason.to_string(),
        level.map(Level::get),
        ranked,
    ))?;
    Ok(())
}

fn columns(left_ms: Option<BySide<u64>>) -> BySide<Option<i64>> {
    BySide::from_fn(|side| left_ms.map(|left| left[side].cast_signed()))
}

/// The moves run together, `h8i9g7`. This is on the path of every move, where `fmt` is too slow.
fn spelled(moves: &[Cell]) -> String {
    let mut text = String::with_capacity(3 * moves.len());
    for cell in moves {
        let row = cell.row() + 1;
        text.push(cell.letter());
        if row >= 10 {
            text.push(char::from(b'0' + row / 10));
        }
        text.push(char::from(b'0' + row % 10));
    }
    text
}

pub(super) fn load(database: &Connection) -> Result<Kept> {
    let last = "SELECT max((SELECT ifnull(max(id), 0) FROM playing), \
                           (SELECT ifnull(max(id), 0) FROM finished))";
    let last_game = database.query_row(last, [], |row| row.get(0)).map(i64::cast_unsigned)?;

    let mut games = Vec::new();
    let mut playing = database.prepare("SELECT * FROM playing")?;
    let mut rows = playing.query([])?;
    while let Some(row) = rows.next()? {
        match read_playing(row) {
            Ok(game) => games.push(game),
            Err(cause) => {
                let (game, cause) = (count(row, "id")?, cause.to_string());
                tracing::warn!(game, cause, "a stored game is damaged, and is not taken up");
            }
        }
    }

    let best = "SELECT * FROM standings ORDER BY 2 * wins + draws DESC LIMIT ?";
    let standing = |row: &Row| {
        let [wins, draws, losses] = ["wins", "draws", "losses"].map(|column| count(row, column));
        Ok(Standing { name: row.get("name")?, wins: wins?, draws: draws?, losses: losses? })
    };
    let mut best = database.prepare(best)?;
    let standings = best.query_map([MAX_STANDINGS as u32], standing)?.collect::<Result<_>>()?;
    Ok(Kept { last_game, games, standings })
}

fn read_playing(row: &Row) -> Result<SavedGame> {
    let game = Game::from_moves(parsed(row, "rules")?, &moves(row)?).map_err(damaged)?;
    if game.ending().is_some() {
        return Err(damaged("it is over"));
    }
    let clock = row.get::<_, Option<String>>("clock")?;
    let clock = clock.map(|clock| clock.parse().map_err(damaged)).transpose()?;
    let left = |_| Result::<_>::Ok(BySide { x: count(row, "x_ms")?, o: count(row, "o_ms")? });
    let player = |side| match row.get(if side == Side::X { "x_token" } else { "o_token" })? {
        Some(bytes) => Ok(Player::Person(Secret(bytes))),
        None => level(row)?.map(Player::Bot).ok_or_else(|| damaged("a seat is nobody's")),
    };
    Ok(SavedGame {
        id: GameId(count(row, "id")?),
        game,
        terms: Terms {
            clock,
            opening: row.get::<_, u16>("opening")?.into(),
            private: row.get("private")?,
            seed: row.get::<_, i64>("seed")?.cast_unsigned(),
        },
        names: BySide { x: row.get("x")?, o: row.get("o")? },
        players: BySide { x: player(Side::X)?, o: player(Side::O)? },
        left_ms: clock.map(left).transpose()?,
        ranked: row.get("ranked")?,
    })
}

pub(super) fn read_finished(row: &Row) -> Result<Record> {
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

fn count(row: &Row, column: &str) -> Result<u64> {
    row.get::<_, i64>(column)?.try_into().map_err(damaged)
}

fn level(row: &Row) -> Result<Option<Level>> {
    row.get::<_, Option<u8>>("level")?.map(|level| level.try_into().map_err(damaged)).transpose()
}

fn moves(row: &Row) -> Result<Vec<Cell>> {
    parse_moves(&row.get::<_, String>("moves")?).map_err(damaged)
}

fn parsed<T: FromStr<Err: Error + Send + Sync + 'static>>(row: &Row, column: &str) -> Result<T> {
    row.get::<_, String>(column)?.parse().map_err(damaged)
}

fn variant<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    let name: String = row.get(column)?;
    T::deserialize(name.into_deserializer()).map_err(damaged::<value::Error>)
}

fn damaged<E: Into<Box<dyn Error + Send + Sync>>>(cause: E) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(usize::MAX, Type::Text, cause.into())
}
