//! Writing the hub's changes, to a file or to tables in memory.

use inarow_protocol::GameId;
use rusqlite::Connection;

use super::{
    corrections, deputies, finished, house, learners, members, playing, rating_steps, sanctions,
    tournaments, unheard,
};
use crate::hub::Change;
use crate::limits::{GAMES_IN_MEMORY, NAMES_IN_MEMORY};

pub(super) fn apply(database: &Connection, change: &Change) -> rusqlite::Result<()> {
    match change {
        Change::Progress(progress) => playing::write_progress(database, progress),
        &Change::Pulse(now) => playing::write_pulse(database, now),
        Change::Playing(game) => {
            playing::write(database, game)?;
            finished::remove(database, game.id)
        }
        Change::Finished(game) => {
            finished::write(database, game)?;
            playing::remove(database, GameId(game.record.game))
        }
        &Change::Aborted(game) => playing::abort(database, game),
        &Change::Correction(correction) => corrections::write(database, correction),
        Change::Recount => rating_steps::recount(database),
        &Change::Untold(member, game) => corrections::write_untold(database, member, game),
        &Change::Told(member) => corrections::clear_untold(database, member),
        &Change::Unheard(game, side, person) => unheard::write(database, game, side, person),
        &Change::Heard(game, side) => unheard::remove(database, game, side),
        &Change::House(game) => house::write(database, game),
        &Change::Closed(closed) => house::write_closed(database, closed),
        Change::Sanction(key, sanctioned) => {
            sanctions::write(database, *key, sanctioned.as_deref())
        }
        Change::Deputy(key, under) => deputies::write(database, *key, under.as_deref()),
        Change::Member(member) => members::write(database, member),
        Change::Notebook(member, notebook) => learners::write_notebook(database, *member, notebook),
        Change::Tournament(head) => tournaments::write_head(database, head),
        Change::Entry(id, place, entry) => tournaments::write_entry(database, *id, *place, entry),
        Change::Pairing(id, pairing) => tournaments::write_pairing(database, *id, pairing),
    }
}

/// No restart will ask for a game in progress, and the past is kept within bounds.
pub(super) fn apply_in_memory(database: &Connection, changes: &[Change]) -> rusqlite::Result<()> {
    let matters = |change: &&Change| match change {
        // A finished game goes on only after a takeback from the bot, which makes it unranked.
        Change::Playing(game) => !game.stakes.ranked,
        Change::Progress(_) | Change::Pulse(_) | Change::Aborted(_) => false,
        _ => true,
    };
    if !changes.iter().any(|change| matters(&change)) {
        return Ok(());
    }
    let transaction = database.unchecked_transaction()?;
    for change in changes.iter().filter(matters) {
        match change {
            Change::Playing(game) => finished::remove(database, game.id)?,
            Change::Finished(game) => {
                finished::write(database, game)?;
                if game.record.game.is_multiple_of(GAMES_IN_MEMORY / 20) {
                    forget(database, game.record.game.saturating_sub(GAMES_IN_MEMORY))?;
                }
            }
            _ => apply(database, change)?,
        }
    }
    transaction.commit()
}

/// Drops the games up to this one, which stay counted, with their pairings in arenas, and the
/// worst of the standings.
fn forget(database: &Connection, game: u64) -> rusqlite::Result<()> {
    database.execute_batch(&format!(
        "UPDATE finished SET ranked = 0 WHERE id <= {game};
         DELETE FROM finished WHERE id <= {game};
         DELETE FROM unheard WHERE game <= {game};
         DELETE FROM rating_steps WHERE game <= {game};
         DELETE FROM pairings WHERE game <= {game} AND is_over
             AND tournament IN (SELECT id FROM tournaments WHERE format = 'arena');
         DELETE FROM standings WHERE name IN (SELECT name FROM standings
             ORDER BY 2 * wins + draws DESC, losses, name LIMIT -1 OFFSET {NAMES_IN_MEMORY});"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_memory_every_arena_loses_its_old_pairings_and_no_others() {
        let mut database = Connection::open_in_memory().unwrap();
        crate::store::file::create(&mut database).unwrap();
        let fill = "INSERT INTO tournaments (id, format, rules, clock, start, pause_ms, stage, round, stopping) \
            SELECT column1, column2, '3,3,3', '60', 'plain', 0, 'running', 0, 0 \
            FROM (VALUES (1, 'swiss'), (2, 'arena'), (3, 'arena')); \
            INSERT INTO pairings SELECT column1, column2, 0, 0, 1, column3, 'x', 1, 0, 0 \
            FROM (VALUES (1, 1, 1), (2, 1, 2), (2, 9000, 9001), (3, 1, 9002))";
        database.execute_batch(fill).unwrap();
        forget(&database, 4000).unwrap();
        let games = "SELECT group_concat(game ORDER BY game) FROM pairings";
        assert_eq!(
            database.query_row(games, [], |row| row.get(0)).ok(),
            Some("1,9001,9002".to_owned())
        );
    }
}
