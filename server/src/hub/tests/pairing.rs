//! Hello, seeks and the lobby.

use super::*;
use crate::limits::MAX_LISTED;

#[test]
fn hello_comes_first_in_our_version_and_within_ten_seconds() {
    let mut rig = Rig::new();
    let [rude, future, nameless] = [(); 3].map(|()| rig.connect());
    let thinker = rig.player("ada");
    rig.ask(rude, "ping");
    rig.is_sent_away(rude, "bad_message");
    rig.say(future, "hello", json!({"version": 3, "name": "ada"}));
    rig.is_sent_away(future, "bad_version");
    rig.is_refused(nameless, "hello", json!({"version": 2, "name": " "}), "bad_message");
    rig.wait(9.999);
    rig.hears_nothing(nameless);
    rig.wait(0.001);
    rig.is_sent_away(nameless, "bad_message");
    rig.wait(1e6);
    rig.hears_nothing(thinker);
}

#[test]
fn the_bot_comes_after_the_wait_unless_a_person_or_a_room_was_asked_for() {
    let mut rig = Rig::new();
    let [any, human, room] = ["ada", "bob", "cy"].map(|name| rig.player(name));
    rig.say(any, "seek", json!({"rules": "3,3,3", "level": 2, "side": "x"}));
    rig.hear(any, "waiting", json!({"bot_after_ms": 10_000}));
    rig.say(human, "seek", json!({"rules": "4,4,4", "opponent": "human"}));
    rig.say(room, "seek", json!({"room": "attic"}));
    rig.all_hear([human, room], "waiting", json!({"bot_after_ms": null}));
    rig.wait(9.999);
    rig.hears_nothing(any);
    rig.wait(0.001);
    rig.hear(any, "started", json!({"o": "bot", "level": 2}));
    rig.wait(1e6);
    rig.hears_nothing(human);
    rig.hears_nothing(room);
}

#[test]
fn the_longest_waiting_seek_that_fits_is_taken_and_wishes_are_merged() {
    let mut rig = Rig::new();
    let [clash, first, second, guest] = ["a", "b", "c", "d"].map(|name| rig.player(name));
    rig.say(clash, "seek", json!({"side": "o", "clock": "5+0"}));
    rig.say(first, "seek", json!({"side": "o", "rules": "gomoku"}));
    rig.say(second, "seek", json!({"side": "o"}));
    rig.say(guest, "seek", json!({"clock": "60+1"}));
    rig.hear(guest, "started", json!({"x": "d", "o": "b", "rules": "15,15,5", "clock": "60+1"}));
}

#[test]
fn a_start_is_not_paired_with_rules_that_do_not_allow_it() {
    for start in ["swap2", "balanced"] {
        let [start, small, large] =
            [json!({"start": start}), json!({"rules": "3,3,3"}), json!({"rules": "renju"})];
        for (seeks, paired) in
            [([&start, &small, &large], [0, 2]), ([&small, &large, &start], [1, 2])]
        {
            let house = House { rules: "gomoku".parse().ok(), ..House::default() };
            let mut rig = Rig::with(Settings { house, ..settings() });
            let conns = ["ada", "bob", "cy"].map(|name| rig.player(name));
            for (conn, seek) in conns.into_iter().zip(seeks) {
                rig.say(conn, "seek", seek.clone());
            }
            rig.all_hear([conns[0], conns[1]], "waiting", json!({}));
            let game = json!({"rules": "15,15,5,renju", "start": start["start"]});
            rig.all_hear(paired.map(|at| conns[at]), "started", game);
        }
    }
}

#[test]
fn a_new_seek_replaces_the_old_and_a_refused_one_does_not() {
    let mut rig = Rig::new();
    let [ada, bob] = ["ada", "bob"].map(|name| rig.player(name));
    for rules in ["4,4,4", "5,5,4", "5,5,4"] {
        rig.say(ada, "seek", json!({"rules": rules}));
        rig.hear(ada, "waiting", json!({}));
    }
    rig.is_refused(ada, "seek", json!({"opening": ["h8"]}), "bad_message");
    rig.is_refused(ada, "seek", json!({"room": ""}), "bad_message");
    rig.ask(bob, "seek");
    rig.all_hear([ada, bob], "started", json!({"rules": "5,5,4"}));
    for request in ["seek", "cancel"] {
        rig.is_refused(ada, request, json!({}), "already_playing");
    }
}

#[test]
fn an_opening_may_rest_on_the_other_players_rules_and_rooms_ignore_case() {
    let mut rig = Rig::new();
    let [host, guest] = ["ada", "Ada"].map(|name| rig.player(name));
    rig.say(
        host,
        "seek",
        json!({"rules": "gomoku", "opening": ["h8"], "room": "Été", "side": "x"}),
    );
    rig.say(guest, "seek", json!({"opening": ["h8"], "room": " été"}));
    rig.hear(guest, "started", json!({"moves": ["h8"], "turn": "o", "x": "ada", "o": "Ada (2)"}));
}

#[test]
fn the_list_is_bounded_and_leaves_out_rooms() {
    let mut rig = Rig::new();
    rig.table(json!({"room": "attic"}));
    rig.table(json!({}));
    let [hidden, open, fan] = ["cy", "di", "ed"].map(|name| rig.player(name));
    rig.say(hidden, "seek", json!({"room": "cellar"}));
    rig.say(open, "seek", json!({"rules": "gomoku"}));
    rig.ask(fan, "list");
    let games = json!([{"game": 2, "rules": "3,3,3", "x": "ada", "o": "bob", "plies": 0}]);
    let seek = rig.hub.games().waiting[0].seek;
    let waiting = json!([{"name": "di", "rules": "15,15,5", "seek": seek, "opening": 0}]);
    rig.hear(fan, "games", json!({"games": games, "waiting": waiting}));
    rig.is_refused(fan, "watch", json!({"game": 1}), "no_such_game");

    for _ in 0..MAX_LISTED {
        rig.table(json!({"rules": "3,3,3"}));
    }
    let games = rig.hub.games().games;
    assert_eq!((games.len(), games[0].game), (MAX_LISTED, GameId(3)));
}

#[test]
fn a_full_server_refuses_newcomers_and_lets_players_back() {
    let mut rig = Rig::with(Settings { max_connections: 3, ..settings() });
    let [x, _] = rig.table(json!({}));
    let [early, late] = [(); 2].map(|()| rig.connect());
    rig.say(early, "hello", json!({"version": 2, "name": "cy"}));
    rig.hear(early, "welcome", json!({}));
    rig.say(late, "hello", json!({"version": 2, "name": "di", "token": "bad"}));
    rig.is_sent_away(late, "busy");
    let again = rig.come_back(x);
    rig.hear(again, "started", json!({"you": "x"}));
    rig.hang_up(early);
    rig.player("di");
}
