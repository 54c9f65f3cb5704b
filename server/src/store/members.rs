//! The rows of names: who owns each, and the standings.

use inarow_protocol::v2::{Kind, Standing};
use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::columns::*;
use crate::hub::{BOT, KeyHash, Member, MemberId, fold, shape};
use crate::limits::MAX_TOP;

/// Lets a migration work out what names are found by.
pub(super) fn add_name_functions(database: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    for (name, function) in [("name_fold", fold as fn(&str) -> String), ("name_shape", shape)] {
        database.create_scalar_function(name, 1, flags, move |call| {
            Ok(function(&call.get::<String>(0)?))
        })?;
    }
    Ok(())
}

pub(super) fn write(database: &Connection, member: &Member) -> Result<()> {
    let Member { id, name, keys, kind } = member;
    let keys = (!keys.is_empty()).then(|| Vec::from_iter(keys.iter().flat_map(|key| key.0)));
    let values = (id.0.cast_signed(), name, fold(name), shape(name), keys, word(kind));
    execute(database, "REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?)", values)
}

pub(super) fn called(database: &Connection, name: &str) -> Result<Vec<Member>> {
    let select = "SELECT * FROM members WHERE fold = ? ORDER BY name != ?, id";
    database.prepare_cached(select)?.query_map([&fold(name), name], read)?.collect()
}

pub(super) fn numbered(database: &Connection, id: MemberId) -> Result<Member> {
    let select = "SELECT * FROM members WHERE id = ?";
    database.prepare_cached(select)?.query_row([id.0.cast_signed()], read)
}

pub(super) fn like(database: &Connection, name: &str) -> Result<Option<Member>> {
    let select = "SELECT * FROM members WHERE shape = ? AND key_hashes IS NOT NULL";
    database.prepare_cached(select)?.query_row([shape(name)], read).optional()
}

fn read(row: &Row) -> Result<Member> {
    let keys = row.get::<_, Option<Vec<u8>>>("key_hashes")?.unwrap_or_default();
    Ok(Member {
        id: MemberId(count(row, "id")?),
        name: row.get("name")?,
        keys: keys.as_chunks().0.iter().copied().map(KeyHash).collect(),
        kind: variant(row, "kind")?,
    })
}

/// The bot plays more than anyone, so it would always lead: it is listed last, outside the order.
pub(super) fn top(database: &Connection) -> Result<Vec<Standing>> {
    let standing = |row: &Row| {
        let [wins, draws, losses] = ["wins", "draws", "losses"].map(|column| count(row, column));
        let name: String = row.get("name")?;
        let kind = match called(database, &name)?.first() {
            Some(member) => member.kind,
            None if name == BOT => Kind::Bot,
            None => Kind::Person,
        };
        Ok(Standing::new(name, wins?, draws?, losses?).kind(kind))
    };
    let mut bot = database.prepare_cached("SELECT * FROM standings WHERE name = ?")?;
    let bot = bot.query_row([BOT], standing).optional()?;
    let best = "SELECT * FROM standings WHERE name != ? \
                ORDER BY 2 * wins + draws DESC, losses, name LIMIT ?";
    let mut best = database.prepare_cached(best)?;
    let best = best.query_map((BOT, MAX_TOP - u32::from(bot.is_some())), standing)?;
    best.chain(bot.map(Ok)).collect()
}
