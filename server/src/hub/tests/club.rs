//! Names, the house, challenges, ratings, the lobby and the organiser.

use super::*;

const X_WINS: &str = "a1 a2 b1 b2 c1";

#[test]
fn a_name_and_its_lookalikes_belong_to_the_first_key() {
    let mut rig = Rig::new();
    let early = rig.player("alice");
    rig.member("Alice");
    rig.ask(early, "who");
    let names = |event: Json| {
        event["players"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect::<Json>()
    };
    assert_eq!(names(rig.hear(early, "players", json!({}))), json!(["Alice", "Alice (2)"]));
    rig.restart();
    let thief = rig.connect();
    for name in ["ALICE", "AI\u{200b}ice", "\u{410}lice"] {
        let hello = json!({"version": 2, "name": name, "key": key_of("thief")});
        rig.is_refused(thief, "hello", hello, "name_taken");
    }
    let keyless = rig.connect();
    rig.say(keyless, "hello", json!({"version": 2, "name": "alice"}));
    rig.hear(keyless, "welcome", json!({"name": "alice (2)"}));
}

#[test]
fn a_name_that_an_earlier_release_freed_goes_to_the_next_key() {
    let mut rig = Rig::new();
    let (id, kind) = (MemberId(7), v2::Kind::Person);
    let freed = Member { id, name: "Alice".into(), keys: Vec::new(), kind };
    rig.hub.context.keep(Change::Member(Box::new(freed)));
    let heir = rig.member("alice");
    assert_eq!(rig.hub.guests[heir].member, Some(id));
}

#[test]
fn the_organisers_key_lets_into_the_name_that_is_organising_and_no_other() {
    let mut rig = Rig::new();
    let (_host, _ada, phone) = (rig.organiser(), rig.member("ada"), rig.connect());
    let hello = |name, organiser: Option<&str>| json!({"version": 2, "name": name, "key": key_of("phone"), "organiser": organiser});
    rig.is_refused(phone, "hello", hello("host", None), "name_taken");
    rig.is_refused(phone, "hello", hello("ada", Some(ORGANISER)), "name_taken");
    rig.say(phone, "hello", hello("host", Some(ORGANISER)));
    rig.hear(phone, "welcome", json!({"name": "host", "organiser": true}));
}

#[test]
fn swap2_changes_sides_clocks_and_not_seats_even_over_a_restart() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({"rules": "standard", "start": "swap2", "clock": "60+1"}));
    rig.is_refused(bob, "move", json!({"cell": "h8"}), "not_your_turn");
    rig.is_refused(ada, "choose", json!({"choice": "x"}), "not_allowed");
    rig.wait(10.0);
    for (cell, step) in [("h8", "open"), ("h9", "open"), ("a1", "choose")] {
        rig.say(ada, "move", json!({"cell": cell}));
        rig.all_hear([ada, bob], "moved", json!({"swap2": step}));
    }
    rig.is_refused(bob, "move", json!({"cell": "b2"}), "not_allowed");
    rig.say(bob, "choose", json!({"choice": "add"}));
    ["b2", "c3"].into_iter().for_each(|cell| rig.say(bob, "move", json!({"cell": cell})));
    rig.restart();
    let [ada, bob] = ["ada", "bob"].map(|name| rig.member(name));
    rig.hear(ada, "started", json!({"swap2": "choose_again", "opening": 5}));
    rig.mail.clear();
    rig.is_refused(ada, "choose", json!({"choice": "add"}), "not_allowed");
    rig.say(ada, "choose", json!({"choice": "o"}));
    let left = json!({"x": 61_000, "o": 51_000});
    rig.hear(bob, "chosen", json!({"x": "bob", "you": "x", "swapped": true, "left_ms": left}));
    rig.hear(ada, "chosen", json!({"you": "o", "turn": "o", "swap2": null}));
    rig.is_refused(ada, "undo", json!({}), "bad_offer");
    rig.play([ada, bob], "d4");
    rig.ask(ada, "resign");
    rig.all_hear([ada, bob], "ended", json!({"result": "x"}));
    [ada, bob].into_iter().for_each(|conn| rig.ask(conn, "rematch"));
    assert_eq!(rig.skip_to(bob, "started")["you"], "x");
    assert_eq!(rig.top()[0].name, "bob");
}

#[test]
fn the_bot_opens_and_chooses_in_swap2() {
    let mut rig = Rig::new();
    let ada = rig.member("ada");
    rig.say(
        ada,
        "seek",
        json!({"opponent": "bot", "rules": "standard", "start": "swap2", "side": "o"}),
    );
    let stones = Decision::Stones(inarow_protocol::parse_moves("h8 h9 a1").unwrap());
    rig.answer(&rig.question(), Some(stones), Duration::ZERO);
    rig.say(ada, "choose", json!({"choice": "x"}));
    assert_eq!(rig.skip_to(ada, "chosen")["o"], "bot");
    assert_eq!(rig.question().task, Task::Move);
}

#[test]
fn a_challenge_ends_when_it_is_declined_withdrawn_or_overtaken() {
    let mut rig = Rig::new();
    let [ada, bob, cy] = ["ada", "bob", "cy"].map(|name| rig.member(name));
    rig.is_refused(ada, "challenge", json!({"to": "ada"}), "no_such_player");
    let challenge = |rig: &mut Rig, from| {
        rig.say(from, "challenge", json!({"to": "BOB"}));
        rig.hear(from, "challenge_sent", json!({"to": "bob"}));
        rig.skip_to(bob, "challenged");
    };
    challenge(&mut rig, ada);
    rig.say(bob, "decline", json!({"from": "ada"}));
    rig.hear(ada, "challenge_declined", json!({"by": "bob"}));
    challenge(&mut rig, ada);
    rig.ask(ada, "cancel");
    rig.hear(ada, "cancelled", json!({}));
    rig.hear(bob, "challenge_withdrawn", json!({"from": "ada"}));
    rig.is_refused(bob, "accept", json!({"from": "ada"}), "no_such_player");
    [ada, cy].into_iter().for_each(|from| challenge(&mut rig, from));
    rig.say(bob, "accept", json!({"from": "cy"}));
    rig.hear(ada, "challenge_declined", json!({}));
    rig.is_refused(ada, "challenge", json!({"to": "bob"}), "already_playing");
}

#[test]
fn one_who_plays_the_bot_hears_a_challenge_and_can_leave_for_it() {
    let mut rig = Rig::new();
    let [ada, bob] = ["ada", "bob"].map(|name| rig.member(name));
    rig.say(bob, "seek", json!({"opponent": "bot", "side": "x"}));
    rig.say(ada, "challenge", json!({"to": "bob"}));
    rig.skip_to(bob, "challenged");
    rig.is_refused(bob, "accept", json!({"from": "ada"}), "already_playing");
    rig.ask(bob, "resign");
    rig.say(bob, "accept", json!({"from": "ada"}));
    assert_eq!(rig.skip_to(ada, "started")["game"], 2);
}

#[test]
fn a_first_win_moves_glicko_2_ratings_by_162_and_a_takeback_or_an_opening_by_nothing() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({"clock": "60+0"}));
    rig.play([ada, bob], X_WINS);
    rig.all_hear([ada, bob], "ended", json!({}));
    rig.all_hear([ada, bob], "rated", json!({"change": {"x": 162, "o": -162}}));

    let [ada, bob] = rig.challenge(json!({"clock": "60+0"}));
    rig.play([ada, bob], "b2");
    [(ada, "undo"), (bob, "undo"), (ada, "resign")]
        .into_iter()
        .for_each(|(conn, kind)| rig.ask(conn, kind));
    for conn in [ada, bob] {
        rig.say(conn, "seek", json!({"clock": "60+0", "opening": ["b2"]}));
    }
    assert_eq!(rig.skip_to(ada, "started")["rated"], false);
    rig.ask(ada, "resign");
    rig.restart();
    let fan = rig.member("cy");
    rig.say(fan, "ratings", json!({"rules": "3,3,3"}));
    let line = |name, rating| json!({"name": name, "rating": rating, "deviation": 290, "games": 1, "provisional": true, "kind": "person"});
    rig.hear(fan, "ratings", json!({"players": [line("ada", 1662), line("bob", 1338)]}));
}

#[test]
fn an_abort_counts_for_nobody_and_its_number_is_not_used_again() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({"clock": "60+0"}));
    rig.play([ada, bob], "b2");
    rig.hang_up(bob);
    rig.ask(ada, "abort");
    rig.skip_to(ada, "aborted");
    rig.wait(1.0);
    assert!(rig.hub.tables.is_empty() && rig.hub.next_deadline().is_none());
    assert_eq!((rig.export(), rig.top()), (vec![], vec![]));
    let [ada, bob] = rig.challenge(json!({}));
    rig.play([ada, bob], "b2 a1");
    rig.is_refused(ada, "abort", json!({}), "bad_offer");
    assert!(rig.hub.tables.contains_key(&GameId(2)));
}

#[test]
fn nobody_advises_the_players_of_a_rated_game() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({"clock": "60+0"}));
    let fan = rig.member("cy");
    rig.say(fan, "watch", json!({"game": 1}));
    rig.ask(ada, "follow");
    rig.mail.clear();
    rig.say(fan, "chat", json!({"text": "b2"}));
    rig.say(fan, "chat", json!({"text": "b2", "lobby": true}));
    rig.hear(fan, "chat", json!({"spectator": true}));
    rig.hears_nothing(ada);
    rig.ask(bob, "resign");
    rig.say(fan, "chat", json!({"text": "oh", "lobby": true}));
    assert_eq!(rig.skip_to(ada, "chat")["text"], "oh");
}

#[test]
fn followers_hear_of_a_list_only_when_it_has_changed() {
    let mut rig = Rig::new();
    let screen = rig.connect();
    rig.say(screen, "hello", json!({"version": 2, "name": "screen", "kind": "screen"}));
    rig.say(screen, "follow", json!({"lists": true}));
    assert_eq!(rig.skip_to(screen, "players")["count"], 0);
    rig.wait(1.0);
    rig.mail.clear();
    let _on_two_devices = [rig.member("ada"), rig.member("ada")];
    rig.wait(10.0);
    rig.hear(screen, "players", json!({"count": 1}));
    rig.hears_nothing(screen);
}

#[test]
fn a_screen_keeps_a_public_game_for_a_moment_after_its_end() {
    let mut rig = Rig::new();
    let screen = rig.member("screen");
    rig.say(screen, "follow", json!({"boards": true}));
    for seek in [json!({"room": "attic"}), json!({})] {
        let players = rig.table(seek);
        rig.play(players, X_WINS);
        players.into_iter().for_each(|conn| rig.hang_up(conn));
    }
    rig.mail.clear();
    rig.wait(7.0);
    let games = rig.hear(screen, "boards", json!({}))["games"].take();
    let shown = ["game", "result", "line", "turn"].map(|field| &games[0][field]);
    assert_eq!(json!([shown, games[1]]), json!([[2, "x", ["a1", "b1", "c1"], null], null]));
    rig.hears_nothing(screen);
    rig.wait(1.0);
    rig.hear(screen, "boards", json!({"games": []}));
}

#[test]
fn a_result_that_was_missed_is_told_once_however_late_and_is_in_the_history() {
    let mut rig = Rig::new();
    let [ada, _] = rig.challenge(json!({}));
    rig.hang_up(ada);
    rig.wait(1000.0);
    rig.restart();
    let ada = rig.member("ada");
    rig.hear(ada, "started", json!({"game": 1, "you": "x"}));
    rig.hear(ada, "ended", json!({"result": "o", "reason": "abandoned"}));
    let again = rig.member("ada");
    rig.ask(again, "history");
    assert_eq!(rig.hear(again, "history", json!({"more": false}))["games"][0]["you"], "x");
    rig.say(again, "sgf", json!({"game": 1}));
    assert!(rig.hear(again, "sgf", json!({}))["content"].as_str().unwrap().contains("PB[ada]"));
}
