//! The rows of keys that a code has made organisers.

use rusqlite::{Connection, Result, Row};

use super::columns::execute;
use crate::hub::KeyHash;

pub(super) fn write(database: &Connection, key: KeyHash, under: Option<&KeyHash>) -> Result<()> {
    match under {
        Some(under) => execute(database, "REPLACE INTO deputies VALUES (?, ?)", [key.0, under.0]),
        None => execute(database, "DELETE FROM deputies WHERE key_hash = ?", [key.0]),
    }
}

pub(super) fn load(database: &Connection) -> Result<Vec<(KeyHash, KeyHash)>> {
    let read = |row: &Row| Ok((KeyHash(row.get("key_hash")?), KeyHash(row.get("under")?)));
    database.prepare("SELECT * FROM deputies")?.query_map([], read)?.collect()
}
