//! Corrected results, and who has yet to hear of them.

use inarow_protocol::GameId;
use rusqlite::{Connection, Result};

use super::columns::{execute, word};
use super::{finished, rating_steps};
use crate::hub::{Correction, MemberId, PastEntry};
use crate::limits::MAX_UNTOLD;

/// The standings follow by a trigger, and the ratings of a recent game are done with at once.
pub(super) fn write(database: &Connection, correction: Correction) -> Result<()> {
    let Correction { game: GameId(game), played, result } = correction;
    let (now, before) = (result.unwrap_or(played), correction.is_a_change().then_some(played));
    let update = "UPDATE finished SET result = ?, played = ?, annulled = ? WHERE id = ?";
    execute(database, update, (word(now), word(before), result.is_none(), game.cast_signed()))?;
    rating_steps::queue(database, game.cast_signed())?;
    rating_steps::recount(database)
}

pub(super) fn write_untold(database: &Connection, member: MemberId, game: GameId) -> Result<()> {
    execute(database, "REPLACE INTO untold VALUES (?, ?)", [member.0, game.0].map(u64::cast_signed))
}

pub(super) fn clear_untold(database: &Connection, member: MemberId) -> Result<()> {
    execute(database, "DELETE FROM untold WHERE member = ?", [member.0.cast_signed()])
}

pub(super) fn untold(database: &Connection, member: MemberId) -> Result<Vec<PastEntry>> {
    let which =
        "id IN (SELECT game FROM untold WHERE member = ? ORDER BY game DESC LIMIT ?) ORDER BY id";
    finished::past_games(database, which, (member.0.cast_signed(), MAX_UNTOLD))
}
