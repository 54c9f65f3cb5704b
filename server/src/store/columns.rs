//! Our values as columns, and back. One that cannot be read is an error like SQLite's own.

use std::error::Error;
use std::str::FromStr;

use inarow_protocol::{Cell, Level, parse_moves};
use rusqlite::types::Type;
use rusqlite::{Connection, Params, Result, Row};
use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::hub::MemberId;

/// Runs a statement that changes rows.
pub(super) fn execute(database: &Connection, sql: &str, values: impl Params) -> Result<()> {
    database.prepare_cached(sql)?.execute(values).map(drop)
}

/// Seconds since 1970.
pub(super) fn now(database: &Connection) -> Result<i64> {
    database.prepare_cached("SELECT unixepoch()")?.query_row([], |row| row.get(0))
}

/// For a column that an older format lacks.
pub(super) fn if_stored<T>(value: Result<Option<T>>) -> Result<Option<T>> {
    if let Err(rusqlite::Error::InvalidColumnName(_)) = value { Ok(None) } else { value }
}

/// The moves run together, `h8i9g7`. This is on the path of every move, where `fmt` is too slow.
pub(super) fn spelled(moves: &[Cell]) -> String {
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

pub(super) fn moves(row: &Row) -> Result<Vec<Cell>> {
    parse_moves(&row.get::<_, String>("moves")?).map_err(damaged)
}

/// A variant's name, as the wire has it.
pub(super) fn word(variant: impl Serialize) -> Option<String> {
    serde_json::to_value(variant).ok()?.as_str().map(String::from)
}

pub(super) fn variant<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    optional_variant(row, column)?.ok_or_else(|| damaged(format!("it has no {column}")))
}

pub(super) fn optional_variant<T: DeserializeOwned>(row: &Row, column: &str) -> Result<Option<T>> {
    let read = |name: String| T::deserialize(name.into_deserializer());
    row.get::<_, Option<String>>(column)?.map(read).transpose().map_err(damaged::<value::Error>)
}

pub(super) fn parsed<T>(row: &Row, column: &str) -> Result<T>
where
    T: FromStr<Err: Error + Send + Sync + 'static>,
{
    row.get::<_, String>(column)?.parse().map_err(damaged)
}

pub(super) fn optional_parsed<T>(row: &Row, column: &str) -> Result<Option<T>>
where
    T: FromStr<Err: Error + Send + Sync + 'static>,
{
    row.get::<_, Option<String>>(column)?.map(|text| text.parse().map_err(damaged)).transpose()
}

pub(super) fn count(row: &Row, column: &str) -> Result<u64> {
    row.get::<_, i64>(column)?.try_into().map_err(damaged)
}

pub(super) fn optional_count(row: &Row, column: &str) -> Result<Option<u64>> {
    row.get::<_, Option<i64>>(column)?.map(|count| count.try_into().map_err(damaged)).transpose()
}

/// A flag that is NULL in a game of an older format.
pub(super) fn flag(row: &Row, column: &str) -> Result<Option<bool>> {
    row.get(column)
}

/// A whole level is its number, as in format 1, and one between is its tenths.
pub(super) fn level_number(level: Level) -> u8 {
    if level.is_whole() { level.get() } else { level.tenths() }
}

pub(super) fn level(row: &Row) -> Result<Option<Level>> {
    let read =
        |number: u8| if number < 10 { number.try_into() } else { Level::from_tenths(number) };
    row.get::<_, Option<u8>>("level")?.map(read).transpose().map_err(damaged)
}

pub(super) fn member_number(member: Option<MemberId>) -> Option<i64> {
    member.map(|MemberId(number)| number.cast_signed())
}

pub(super) fn member(row: &Row, column: &str) -> Result<Option<MemberId>> {
    Ok(optional_count(row, column)?.map(MemberId))
}

pub(super) fn damaged<E: Into<Box<dyn Error + Send + Sync>>>(cause: E) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(usize::MAX, Type::Text, cause.into())
}
