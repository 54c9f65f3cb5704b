//! The rows of results that a player has yet to hear.

use inarow_protocol::{GameId, Side};
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::columns::{count, execute, member_number, variant, word};
use crate::hub::{Person, Secret, Unheard};

pub(super) fn write(database: &Connection, game: GameId, side: Side, person: Person) -> Result<()> {
    let token = person.secret.map(|Secret(bytes)| bytes);
    let values = (game.0.cast_signed(), word(side), token, member_number(person.member));
    execute(database, "REPLACE INTO unheard VALUES (?, ?, ?, ?)", values)
}

pub(super) fn remove(database: &Connection, game: GameId, side: Side) -> Result<()> {
    let delete = "DELETE FROM unheard WHERE game = ? AND side = ?";
    execute(database, delete, (game.0.cast_signed(), word(side)))
}

/// The token's game comes first, since that is the one that its client knows of.
pub(super) fn latest(database: &Connection, person: Person) -> Result<Option<Unheard>> {
    let select = "SELECT * FROM (SELECT * FROM unheard WHERE token = ? ORDER BY game DESC LIMIT 1) \
        UNION ALL SELECT * FROM (SELECT * FROM unheard WHERE member = ? ORDER BY game DESC LIMIT 1)";
    let values = (person.secret.map(|Secret(bytes)| bytes), member_number(person.member));
    let read =
        |row: &Row| Ok(Unheard { game: GameId(count(row, "game")?), side: variant(row, "side")? });
    database.prepare_cached(select)?.query_row(values, read).optional()
}
