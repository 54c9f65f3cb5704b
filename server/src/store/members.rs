//! The rows of names: who owns each, and the standings.

use inarow_protocol::v2::{Kind, Standing};
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::columns::*;
use crate::hub::{BOT, KeyHash, Looks, Member, MemberId, Sanction};
use crate::limits::MAX_TOP;

const SANCTIONS: [(Sanction, &str); 2] =
    [(Sanction::Muted, "muted"), (Sanction::KeptOut, "kept_out")];

pub(super) fn write(database: &Connection, member: &Member) -> Result<()> {
    let Member { id, name, looks, key, kind, sanction } = member;
    let sanction = SANCTIONS.iter().find(|it| Some(it.0) == *sanction).map(|it| it.1);
    let key = key.map(|KeyHash(bytes)| bytes);
    let values = (id.0.cast_signed(), name, &looks.plain, &looks.shape, key, word(kind), sanction);
    execute(database, "REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?, ?)", values)
}

pub(super) fn find(database: &Connection, looks: &Looks) -> Result<Option<Member>> {
    let select =
        "SELECT * FROM members WHERE look = ? UNION ALL SELECT * FROM members WHERE shape = ?";
    database.prepare_cached(select)?.query_row([&looks.plain, &looks.shape], read).optional()
}

fn read(row: &Row) -> Result<Member> {
    let sanction: Option<String> = row.get("sanction")?;
    Ok(Member {
        id: MemberId(count(row, "id")?),
        name: row.get("name")?,
        looks: Looks { plain: row.get("look")?, shape: row.get("shape")? },
        key: row.get::<_, Option<_>>("key_hash")?.map(KeyHash),
        kind: variant(row, "kind")?,
        sanction: SANCTIONS.iter().find(|it| Some(it.1) == sanction.as_deref()).map(|it| it.0),
    })
}

/// The bot plays more than anyone, so it would always lead: it is listed last, outside the order.
pub(super) fn top(database: &Connection) -> Result<Vec<Standing>> {
    let standing = |row: &Row| {
        let [wins, draws, losses] = ["wins", "draws", "losses"].map(|column| count(row, column));
        let name: String = row.get("name")?;
        let kind = match find(database, &Looks::of(&name))? {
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
