//! The rows of a learner: their notebook, and the games that set their level.

use inarow_coach::Notebook;
use inarow_coach::ladder::{AutoGame, Beginning, Fate, REMEMBERED};
use inarow_protocol::{Rules, Side};
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::columns::{damaged, execute, level, member, variant};
use crate::hub::MemberId;
use crate::limits::MAX_RULE_SETS_REACHED;

pub(super) fn write_notebook(
    database: &Connection,
    owner: MemberId,
    notebook: &Notebook,
) -> Result<()> {
    let values = (owner.0.cast_signed(), serde_json::to_string(notebook).map_err(damaged)?);
    execute(database, "REPLACE INTO notebooks VALUES (?, ?)", values)
}

pub(super) fn notebook(database: &Connection, owner: MemberId) -> Result<Notebook> {
    let read = |row: &Row| serde_json::from_str(&row.get::<_, String>(0)?).map_err(damaged);
    let mut select = database.prepare_cached("SELECT json FROM notebooks WHERE member = ?")?;
    Ok(select.query_row([owner.0.cast_signed()], read).optional()?.unwrap_or_default())
}

pub(super) fn auto_games(
    database: &Connection,
    player: MemberId,
    rules: Rules,
) -> Result<Vec<AutoGame>> {
    let read = |row: &Row| {
        let side = if member(row, "x_member")?.is_some() { Side::X } else { Side::O };
        let is_plain = row.get::<_, Option<String>>("start")?.is_none();
        let is_set_up = is_plain && row.get::<_, Option<u16>>("opening")?.is_some_and(|it| it > 0);
        let fate = Fate::of(side, variant(row, "result")?);
        // A hint or a takeback makes a game unranked.
        let is_helped = is_set_up || !row.get::<_, bool>("ranked")?;
        let beginning = Beginning::of(side, is_set_up || !is_plain);
        Ok(AutoGame::new(beginning, level(row)?.unwrap_or_default(), fate, is_helped))
    };
    let select = "SELECT * FROM finished INDEXED BY finished_at_auto_level \
        WHERE auto_level AND ifnull(x_member, o_member) = ? AND rules = ? AND annulled IS NOT TRUE \
        ORDER BY id DESC LIMIT ?";
    let values = (player.0.cast_signed(), rules.to_string(), REMEMBERED as u32);
    database.prepare_cached(select)?.query_map(values, read)?.collect()
}

/// It steps from one rule set to the next in the index, so the number of games costs nothing.
pub(super) fn auto_rules(database: &Connection, player: MemberId) -> Result<Vec<Rules>> {
    let mut select = database.prepare_cached(
        "SELECT min(rules) FROM finished INDEXED BY finished_at_auto_level \
        WHERE auto_level AND ifnull(x_member, o_member) = ? AND rules > ?",
    )?;
    let (mut found, mut last) = (Vec::new(), String::new());
    while found.len() < MAX_RULE_SETS_REACHED
        && let Some(next) = select.query_row((player.0.cast_signed(), &last), |row| row.get(0))?
    {
        last = next;
        found.push(last.parse().map_err(damaged)?);
    }
    Ok(found)
}
