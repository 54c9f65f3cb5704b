//! Whose time runs while players are away, and how long their games wait.

use super::*;
use crate::limits::GAME_KEPT;

#[test]
fn when_both_are_away_the_clocks_stop_as_of_when_the_links_died() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({"clock": "60+0"}));
    rig.play([ada, bob], "b2 a1");
    rig.wait(5.0 + 14.0);
    [ada, bob].into_iter().for_each(|conn| rig.lose_link(conn));
    rig.wait(86_400.0);
    let bob = rig.member("bob");
    rig.hear(bob, "started", json!({"left_ms": {"x": 55_000, "o": 60_000}}));
    rig.hear(
        bob,
        "away",
        json!({"side": "x", "grace_ms": 60_000, "awaited": true, "paused": false}),
    );
    rig.wait(59.0);
    let ada = rig.member("ada");
    rig.hear(bob, "back", json!({"left_ms": {"x": 55_000, "o": 60_000}}));
    rig.wait(55.0);
    assert_eq!(rig.skip_to(ada, "ended")["reason"], "time");
}

#[test]
fn a_game_that_nobody_comes_back_to_is_kept_two_weeks_and_counts_for_nobody() {
    let mut rig = Rig::new();
    let players = rig.challenge(json!({"clock": "60+0"}));
    rig.play(players, "b2 a1");
    players.into_iter().for_each(|conn| rig.hang_up(conn));
    rig.wait(GAME_KEPT.as_secs_f64() - 1.0);
    assert_eq!(rig.hub.tally().playing, 1);
    rig.wait(1.0);
    assert!(rig.hub.tables.is_empty() && rig.top().is_empty());
    let ada = rig.member("ada");
    rig.hear(ada, "started", json!({"moves": ["b2", "a1"], "rated": false, "vacated": true}));
    rig.hear(ada, "ended", json!({"result": "draw", "reason": "abandoned"}));
}

#[test]
fn those_weeks_do_not_begin_again_with_each_start() {
    let mut rig = Rig::new();
    rig.table(json!({}));
    rig.restart();
    let database = rusqlite::Connection::open(rig.folder.path().join("db")).unwrap();
    database.execute("UPDATE playing SET deserted_at = deserted_at - 13 * 86400", []).unwrap();
    for _ in 0..2 {
        rig.restart();
        rig.wait(80_000.0);
        assert_eq!(rig.hub.tally().playing, 1);
    }
    rig.wait(6400.0);
    assert_eq!(rig.hub.tally().playing, 0);
}

#[test]
fn the_bot_waits_unless_there_is_a_clock() {
    for (clock, playing) in [(json!(null), 1), (json!("600+0"), 0)] {
        let mut rig = Rig::new();
        let ada = rig.member("ada");
        rig.say(ada, "seek", json!({"opponent": "bot", "side": "o", "clock": clock}));
        rig.hang_up(ada);
        rig.wait(100.0);
        rig.bot_plays("b2", Value::Draw);
        rig.wait(59.0);
        assert_eq!(rig.hub.tally().playing, 1);
        rig.wait(1.0);
        assert_eq!(rig.hub.tally().playing, playing);
    }
}

#[test]
fn one_who_leaves_many_games_loses_their_own_and_nobody_elses() {
    let mut rig = Rig::with(Settings { max_kept: 3, ..settings() });
    let conns = ["ada", "troll", "troll", "troll", "troll", "troll"].map(|name| rig.member(name));
    for conn in conns {
        rig.say(conn, "seek", json!({"opponent": "bot", "side": "x"}));
        rig.hang_up(conn);
    }
    assert_eq!(Vec::from_iter(rig.hub.context.listed.iter().map(|game| game.0)), [1, 5, 6]);
    assert_eq!(rig.hub.tables.len(), 3);
}

#[test]
fn the_one_who_waits_can_give_time_which_stops_the_other_clock() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({"clock": "50+0"}));
    rig.is_refused(bob, "give_time", json!({}), "not_allowed");
    rig.hang_up(ada);
    rig.wait(40.0);
    for _ in 0..2 {
        rig.mail.clear();
        rig.ask(bob, "give_time");
        let left = json!({"x": 10_000, "o": 50_000});
        rig.hear(bob, "away", json!({"grace_ms": 300_000, "awaited": true, "left_ms": left}));
        rig.hear(bob, "done", json!({}));
    }
    rig.wait(299.0);
    rig.hears_nothing(bob);
    rig.wait(1.0);
    rig.hear(bob, "ended", json!({"reason": "abandoned"}));
}

#[test]
fn a_killed_server_gives_back_at_most_half_a_second_however_often() {
    let mut rig = Rig::new();
    rig.wait(500.0);
    let players = rig.challenge(json!({"clock": "60+0"}));
    rig.play(players, "b2");
    for left in [40_000, 20_000] {
        rig.wait(20.4);
        rig.restart();
        rig.restart();
        let bob = rig.member("bob");
        rig.hear(bob, "started", json!({"left_ms": {"x": 60_000, "o": left}}));
    }
}

#[test]
fn a_kill_just_after_a_clock_starts_charges_nothing_for_the_servers_earlier_run() {
    let mut rig = Rig::new();
    rig.wait(500.0);
    rig.challenge(json!({"clock": "60+0"}));
    rig.wait(10.0);
    for _ in 0..2 {
        rig.restart();
        let ada = rig.member("ada");
        rig.hear(ada, "started", json!({"left_ms": {"x": 50_000, "o": 60_000}}));
    }
}

#[test]
fn a_game_that_ends_before_both_have_moved_is_not_rated() {
    for (moves, is_rated) in [("b2", false), ("b2 a1", true)] {
        for resigns in [true, false] {
            let mut rig = Rig::new();
            let players = rig.challenge(json!({"clock": "5+0"}));
            rig.play(players, moves);
            if resigns {
                rig.ask(players[0], "resign")
            } else {
                rig.wait(5.0)
            }
            rig.all_hear(players, "ended", json!({"unrated": !is_rated}));
            let ratings = rig.hub.context.last_stored().ratings(Default::default(), None);
            assert_eq!(ratings.unwrap().len(), 2 * usize::from(is_rated));
        }
    }
}
