//! The one row of the server's private key.

use rusqlite::{Connection, OptionalExtension, Result};

/// A database from before format 4 has none.
pub(super) fn read(database: &Connection) -> Result<Option<Vec<u8>>> {
    if !database.table_exists(None, "identity")? {
        return Ok(None);
    }
    database.query_row("SELECT key FROM identity", [], |row| row.get(0)).optional()
}

pub(super) fn write(database: &Connection, key: &[u8]) -> Result<()> {
    database.execute_batch("CREATE TABLE IF NOT EXISTS identity (key BLOB NOT NULL) STRICT")?;
    database.execute("INSERT INTO identity VALUES (?)", [key]).map(drop)
}
