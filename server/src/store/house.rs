//! The one row of the house: its game, and whether it is closed to new names.

use rusqlite::{Connection, Result};

use super::columns::{optional_parsed, variant, word};
use crate::hub::House;

pub(super) fn write(database: &Connection, House { rules, clock, start }: House) -> Result<()> {
    let values = (rules.map(|it| it.to_string()), clock.map(|it| it.to_string()), word(start));
    database.execute("UPDATE house SET rules = ?, clock = ?, start = ?", values).map(drop)
}

/// One that is damaged is as good as none.
pub(super) fn load(database: &Connection) -> House {
    let house = database.query_row("SELECT * FROM house", [], |row| {
        let (rules, clock) = (optional_parsed(row, "rules")?, optional_parsed(row, "clock")?);
        Ok(House { rules, clock, start: variant(row, "start")? })
    });
    house.unwrap_or_default()
}

pub(super) fn write_closed(database: &Connection, closed: bool) -> Result<()> {
    database.execute("UPDATE house SET closed = ?", [closed]).map(drop)
}

pub(super) fn is_closed(database: &Connection) -> bool {
    database.query_row("SELECT closed FROM house", [], |row| row.get(0)).unwrap_or_default()
}
