//! The rows of keys that are muted or kept out.

use rusqlite::{Connection, Result, Row};

use super::columns::execute;
use crate::hub::{KeyHash, Sanction, Sanctioned};

const KEPT_OUT: &str = "kept_out";

pub(super) fn write(database: &Connection, key: KeyHash, new: Option<&Sanctioned>) -> Result<()> {
    let Some(Sanctioned { sanction, name }) = new else {
        return execute(database, "DELETE FROM sanctions WHERE key_hash = ?", [key.0]);
    };
    let word = if *sanction == Sanction::KeptOut { KEPT_OUT } else { "muted" };
    execute(database, "REPLACE INTO sanctions VALUES (?, ?, ?)", (key.0, word, name))
}

pub(super) fn load(database: &Connection) -> Result<Vec<(KeyHash, Sanctioned)>> {
    let read = |row: &Row| {
        let is_kept_out = row.get::<_, String>("sanction")? == KEPT_OUT;
        let sanction = if is_kept_out { Sanction::KeptOut } else { Sanction::Muted };
        Ok((KeyHash(row.get("key_hash")?), Sanctioned { sanction, name: row.get("name")? }))
    };
    database.prepare("SELECT * FROM sanctions")?.query_map([], read)?.collect()
}
