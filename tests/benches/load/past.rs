//! A database with a long past, written directly, since playing it would take minutes.

use inarow_tests::Home;

use crate::setup::Setup;

/// Its file `db` has so many rated games of gomoku, among so many members.
pub fn home_with(setup: &Setup, games: usize, names: usize) -> Home {
    let home = Home::new();
    setup.serve(&home, &["--db", "db"]).kill();
    let numbers = |count| {
        format!(
            "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < {count})"
        )
    };
    let (members, numbered_games) = (numbers(names), numbers(games));
    let fill = format!(
        "PRAGMA journal_mode = OFF; PRAGMA cache_size = -200000; BEGIN;
         {members} INSERT INTO members (id, name, fold, shape, key_hashes, kind)
             SELECT id, 'p' || id, 'p' || id, 'p' || id, randomblob(32), 'person' FROM n;
         INSERT INTO ratings (member, rules, rating, deviation, volatility, games, played_at)
             SELECT id, '15,15,5', 1000 + id * 7919 % 1000, 80, 0.06, 20, unixepoch() FROM members;
         {numbered_games} INSERT INTO finished
                 (id, rules, x, o, moves, result, reason, ranked, rated, clock, x_member, o_member)
             SELECT id, '15,15,5', 'p' || x, 'p' || o, 'h8i9g7i7i8j8g9g8h7h9f7j6k5f6e7', 'x', 'resign',
                 1, 1, '300+3', x, o
             FROM (SELECT id, id % {names} + 1 AS x, (id + 1) % {names} + 1 AS o FROM n);
         COMMIT; PRAGMA journal_mode = WAL;"
    );
    rusqlite::Connection::open(home.join("db")).unwrap().execute_batch(&fill).unwrap();
    home
}

/// Gives those games the ratings that they started from, which a correction must work through.
pub fn add_rating_steps(home: &Home) {
    let fill = "PRAGMA journal_mode = OFF; PRAGMA cache_size = -200000;
        INSERT INTO rating_steps (game, member, rules, rating, deviation, volatility, games, played_at)
            SELECT id, iif(column1, o_member, x_member), rules, 1500, 80, 0.06, 20, ended_at
            FROM finished CROSS JOIN (VALUES (0), (1));
        PRAGMA journal_mode = WAL;";
    rusqlite::Connection::open(home.join("db")).unwrap().execute_batch(fill).unwrap();
}
