//! The ratings that each game started from, by which a correction is carried to later games.
//!
//! A game is rated again from its two steps, and its players' next steps get the outcome. Their games
//! then wait in `recounts`, so the work can stop anywhere, and touches only what it changes.

use std::collections::HashMap;

use inarow_protocol::v2::Rated;
use inarow_protocol::{BySide, GameId, Outcome, Side};
use rusqlite::{Connection, OptionalExtension, Result, Row};
use skillratings::glicko2::Glicko2Rating;

use super::columns::{count, execute, flag, member, variant};
use super::ratings::{self, Strength};
use crate::hub::MemberId;

/// Games that are rated again in one go, which takes a few milliseconds.
const SLICE: usize = 100;

/// What a rating takes from a game.
pub(super) struct RatedGame {
    pub(super) id: GameId,
    pub(super) rules: String,
    pub(super) members: BySide<MemberId>,
    pub(super) result: Option<Outcome>,
    pub(super) ended_at: i64,
}

impl RatedGame {
    fn read(row: &Row) -> Result<Self> {
        let player = |column| member(row, column).map(Option::unwrap_or_default);
        let counts = flag(row, "annulled")? != Some(true);
        Ok(Self {
            id: GameId(count(row, "id")?),
            rules: row.get("rules")?,
            members: BySide { x: player("x_member")?, o: player("o_member")? },
            result: Some(variant(row, "result")?).filter(|_| counts),
            ended_at: row.get("ended_at")?,
        })
    }

    fn after(&self, before: BySide<Strength>) -> BySide<Strength> {
        self.result.map_or(before, |result| ratings::after_game(before, result, self.ended_at))
    }

    fn rated(&self, before: BySide<Strength>, after: BySide<Strength>) -> Rated {
        let change = BySide::from_fn(|side| after[side].points() - before[side].points());
        Rated::new(self.id, after.map(Strength::points), change)
    }

    /// A step with no number is the latest.
    fn write_step(
        &self,
        database: &Connection,
        (step, game): (Option<i64>, i64),
        side: Side,
        Strength { glicko, games, played_at }: Strength,
    ) -> Result<()> {
        let Glicko2Rating { rating, deviation, volatility } = glicko;
        let member = self.members[side].0.cast_signed();
        let values =
            (step, game, member, &self.rules, rating, deviation, volatility, games, played_at);
        let insert = "INSERT INTO rating_steps VALUES (?, ?, ?, ?, ?5, ?6, ?7, ?8, ?9) \
            ON CONFLICT DO UPDATE SET rating = ?5, deviation = ?6, volatility = ?7, games = ?8, played_at = ?9";
        execute(database, insert, values)
    }

    fn add_steps(&self, database: &Connection, before: BySide<Strength>) -> Result<()> {
        let new = (None, self.id.0.cast_signed());
        Side::BOTH
            .into_iter()
            .try_for_each(|side| self.write_step(database, new, side, before[side]))
    }
}

/// Rates a game that has just ended.
pub(super) fn rate(database: &Connection, game: &RatedGame) -> Result<Rated> {
    let current = |side| ratings::current(database, game.members[side], &game.rules);
    let before = BySide { x: current(Side::X)?, o: current(Side::O)? };
    let after = game.after(before);
    game.add_steps(database, before)?;
    for side in Side::BOTH {
        ratings::write(database, game.members[side], &game.rules, after[side])?;
    }
    Ok(game.rated(before, after))
}

/// Works out the steps of games that were stored without them. A damaged game costs only itself.
pub(super) fn fill(database: &Connection) -> Result<()> {
    let select = "SELECT id, rules, x_member, o_member, result, annulled, ended_at FROM finished \
                  WHERE rated ORDER BY ended_at, id";
    let mut latest = HashMap::<_, Strength>::new();
    for game in database.prepare(select)?.query_map([], |row| Ok(RatedGame::read(row).ok()))? {
        let Some(game) = game? else { continue };
        let key = |side| (game.members[side], game.rules.clone());
        let before = BySide::from_fn(|side| latest.get(&key(side)).copied().unwrap_or_default());
        game.add_steps(database, before)?;
        let after = game.after(before);
        latest.extend(Side::BOTH.map(|side| (key(side), after[side])));
    }
    Ok(())
}

/// Has a game rated again, if it was rated.
pub(super) fn queue(database: &Connection, game: i64) -> Result<()> {
    let insert = "REPLACE INTO recounts SELECT step, game FROM rating_steps WHERE game = ? \
                  ORDER BY step LIMIT 1";
    execute(database, insert, [game])
}

pub(super) fn is_recounting(database: &Connection) -> Result<bool> {
    database.prepare_cached("SELECT 1 FROM recounts")?.exists([])
}

/// Rates the earliest games that wait for it.
pub(super) fn recount(database: &Connection) -> Result<()> {
    let first = "DELETE FROM recounts WHERE step = (SELECT min(step) FROM recounts) RETURNING game";
    for _ in 0..SLICE {
        let next = database.prepare_cached(first)?.query_row([], |row| row.get(0)).optional()?;
        let Some(game) = next else { break };
        rate_again(database, game)?;
    }
    Ok(())
}

fn rate_again(database: &Connection, id: i64) -> Result<()> {
    let mut game = database.prepare_cached("SELECT * FROM finished WHERE id = ?")?;
    let game = game.query_row([id], |row| Ok(RatedGame::read(row).ok())).optional()?.flatten();
    let mut steps =
        database.prepare_cached("SELECT * FROM rating_steps WHERE game = ? ORDER BY step")?;
    let steps: Vec<_> = steps.query_map([id], read_step)?.collect::<Result<_>>()?;
    // A game that is damaged, or that a server with no file has forgotten, stays as it was rated.
    let (Some(game), &[(_, _, x), (last, _, o)]) = (game, &steps[..]) else { return Ok(()) };
    let before = BySide { x, o };
    let after = game.after(before);
    let Rated { ratings, change, .. } = game.rated(before, after);
    let update =
        "UPDATE finished SET x_rating = ?, o_rating = ?, x_change = ?, o_change = ? WHERE id = ?";
    execute(database, update, (ratings.x, ratings.o, change.x, change.o, id))?;

    let next = "SELECT * FROM rating_steps WHERE member = ? AND rules = ? AND step > ? ORDER BY step LIMIT 1";
    for side in Side::BOTH {
        let values = (game.members[side].0.cast_signed(), &game.rules, last);
        match database.prepare_cached(next)?.query_row(values, read_step).optional()? {
            None => ratings::write(database, game.members[side], &game.rules, after[side])?,
            Some((_, _, stored)) if stored == after[side] => {}
            Some((step, later, _)) => {
                game.write_step(database, (Some(step), later), side, after[side])?;
                queue(database, later)?;
            }
        }
    }
    Ok(())
}

/// Its number, its game's, and the rating.
fn read_step(row: &Row) -> Result<(i64, i64, Strength)> {
    Ok((row.get("step")?, row.get("game")?, Strength::read(row)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_games_get_the_steps_that_they_were_rated_by() {
        let mut database = Connection::open_in_memory().unwrap();
        crate::store::file::create(&mut database).unwrap();
        // They end in another order than they began, some weeks apart.
        let games = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40) \
            INSERT INTO finished (id, rules, x, o, moves, result, reason, ranked, ended_at, rated, x_member, o_member) \
            SELECT i, iif(i % 5, '3,3,3', '4,4,3'), '', '', '', iif(i % 3, 'x', 'draw'), 'resign', 0, \
                   i * 7 % 41 * 500000, 1, i % 4, (i + 1) % 4 FROM n";
        database.execute_batch(games).unwrap();
        let mut in_order = database.prepare("SELECT * FROM finished ORDER BY ended_at").unwrap();
        for game in in_order.query_map([], RatedGame::read).unwrap() {
            rate(&database, &game.unwrap()).unwrap();
        }
        let take_steps = || {
            let mut delete = database.prepare("DELETE FROM rating_steps RETURNING *").unwrap();
            delete.query_map([], read_step).unwrap().collect::<Result<Vec<_>>>().unwrap()
        };
        let rated_by = take_steps();
        fill(&database).unwrap();
        assert_eq!((rated_by.len(), take_steps()), (80, rated_by));
    }
}
