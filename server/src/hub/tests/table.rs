//! Two people at a table: clocks, offers, spectators and chat.

use super::*;
use crate::limits::{CHAT_RATE, MAX_SPECTATORS};

#[test]
fn a_clock_gains_its_increment_and_falls_at_the_very_moment() {
    let mut rig = Rig::new();
    let [x, o] = rig.table(json!({"clock": "10+2"}));
    rig.wait(3.0);
    rig.say(x, "move", json!({"cell": "b2"}));
    rig.all_hear([x, o], "moved", json!({"left_ms": {"x": 9000, "o": 10_000}}));
    rig.wait(9.999);
    rig.hears_nothing(o);
    // The move comes before the hub has been woken for the deadline.
    rig.now += Duration::from_millis(1);
    rig.say(o, "move", json!({"cell": "a1"}));
    rig.all_hear([x, o], "ended", json!({"result": "x", "reason": "time"}));
    rig.hear(o, "error", json!({"code": "not_playing"}));
}

#[test]
fn a_move_sent_twice_is_played_once() {
    let mut rig = Rig::new();
    let [x, o] = rig.table(json!({}));
    rig.play([x, o], "b2 a1");
    rig.is_refused(x, "move", json!({"cell": "b2", "ply": 1}), "stale_move");
    rig.is_refused(o, "move", json!({"cell": "z9", "ply": 2}), "stale_move");
    rig.is_refused(o, "move", json!({"cell": "z9", "ply": 3}), "not_your_turn");
}

#[test]
fn a_declined_offer_waits_ten_moves_and_the_other_player_may_still_make_it() {
    let mut rig = Rig::new();
    let [x, o] = rig.table(json!({"rules": "gomoku"}));
    rig.ask(o, "draw");
    rig.hear(x, "offered", json!({"what": "draw", "by": "o"}));
    rig.is_refused(o, "draw", json!({}), "bad_offer");
    rig.say(x, "move", json!({"cell": "h8"}));
    rig.hear(o, "declined", json!({"what": "draw"}));
    rig.all_hear([x, o], "moved", json!({}));
    rig.play([o, x], "a1 b1 c1 d1 e1 f1 g1 h1 i1");
    rig.is_refused(o, "draw", json!({}), "bad_offer");
    rig.ask(x, "draw");
    rig.hear(o, "offered", json!({"by": "x"}));
    rig.say(o, "decline_offer", json!({"what": "draw"}));
    rig.mail.clear();
    rig.play([x, o], "j1");
    rig.is_refused(x, "draw", json!({}), "bad_offer");
    rig.ask(o, "draw");
    rig.hear(x, "offered", json!({"by": "o"}));
}

#[test]
fn an_undo_goes_to_the_askers_last_turn_and_never_into_the_opening() {
    let mut rig = Rig::new();
    let [x, o] = rig.table(json!({"opening": ["b2"], "clock": "10+0"}));
    rig.play([o, x], "a1");
    rig.is_refused(x, "undo", json!({}), "bad_offer");
    rig.play([x, o], "c3");
    rig.ask(o, "undo");
    rig.hear(x, "offered", json!({"what": "undo"}));
    rig.wait(4.0);
    rig.ask(x, "undo");
    let left = json!({"x": 10_000, "o": 6000});
    rig.all_hear([x, o], "undone", json!({"moves": ["b2"], "turn": "o", "left_ms": left}));
    rig.play([o, x], "c1");
    rig.ask(x, "resign");
    rig.all_hear([x, o], "ended", json!({}));
    rig.is_refused(o, "undo", json!({}), "not_playing");
}

#[test]
fn a_rematch_swaps_sides_and_keeps_the_terms_and_the_spectators() {
    let mut rig = Rig::new();
    let [x, o] = rig.table(json!({"opening": ["b2"], "clock": "10+0"}));
    rig.play([o, x], "a1");
    let fan = rig.player("cy");
    rig.say(fan, "watch", json!({"game": 1}));
    rig.hear(fan, "started", json!({"you": null, "moves": ["b2", "a1"]}));
    rig.is_refused(x, "rematch", json!({}), "bad_offer");
    rig.wait(10.0);
    rig.all_hear([x, o, fan], "ended", json!({}));
    rig.ask(x, "rematch");
    rig.hear(o, "offered", json!({"what": "rematch"}));
    rig.ask(o, "rematch");
    let left = json!({"x": 10_000, "o": 10_000});
    let swapped = json!({"game": 2, "x": "bob", "moves": ["b2"], "left_ms": left});
    rig.all_hear([x, o, fan], "started", swapped);

    rig.ask(x, "resign");
    rig.all_hear([x, o, fan], "ended", json!({"result": "x"}));
    rig.ask(x, "rematch");
    rig.ask(o, "seek");
    rig.hear(x, "declined", json!({"what": "rematch"}));
    rig.is_refused(x, "rematch", json!({}), "bad_offer");
    rig.ask(x, "top");
    let [bob, ada] = [("bob", 2), ("ada", 0)]
        .map(|(name, wins)| json!({"name": name, "wins": wins, "draws": 0, "losses": 2 - wins, "kind": "person"}));
    rig.hear(x, "standings", json!({"players": [bob, ada]}));
}

#[test]
fn one_who_asks_is_told_who_acts_and_what_is_legal() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.table(json!({"rules": "5,5,5", "start": "swap2"}));
    let fan = rig.connect();
    rig.say(fan, "hello", json!({"version": 2, "name": "fan", "legal": true}));
    rig.say(fan, "watch", json!({"game": 1}));
    let mut hears = |conn, kind, fields, event| {
        rig.say(conn, kind, fields);
        let legal = rig.skip_to(fan, event)["legal"].clone();
        let count = |field: &str| legal[field].as_array().map_or(0, Vec::len);
        format!("{} {} {}", legal["side"].as_str().unwrap_or("-"), count("cells"), count("choices"))
    };
    assert_eq!(hears(ada, "ping", json!({}), "started"), "x 25 0");
    assert_eq!(hears(ada, "move", json!({"cell": "a1"}), "moved"), "x 24 0");
    hears(ada, "move", json!({"cell": "b1"}), "moved");
    assert_eq!(hears(ada, "move", json!({"cell": "c1"}), "moved"), "o 0 3");
    assert_eq!(hears(bob, "choose", json!({"choice": "o"}), "chosen"), "o 22 0");
    assert!(rig.skip_to(bob, "moved")["legal"].is_null());
}

#[test]
fn chat_is_plain_bounded_and_never_in_a_players_name() {
    let mut rig = Rig::new();
    let [x, o] = rig.table(json!({}));
    let fan = rig.player("ADA");
    rig.say(fan, "watch", json!({"game": 1}));
    rig.hear(fan, "started", json!({}));
    rig.say(fan, "chat", json!({"text": "\u{1b}[2Ja\nb"}));
    rig.all_hear([x, o, fan], "chat", json!({"from": "ADA (2)", "text": "[2Ja b"}));
    rig.is_refused(x, "chat", json!({"text": "好".repeat(501)}), "bad_message");
    for _ in 0..CHAT_RATE.burst {
        rig.say(x, "chat", json!({"text": "好".repeat(500)}));
        rig.all_hear([x, o], "chat", json!({"from": "ada"}));
    }
    rig.is_refused(x, "chat", json!({"text": "more"}), "too_fast");
    rig.hears_nothing(o);
    rig.wait(0.5);
    rig.say(x, "chat", json!({"text": "more"}));
    rig.hear(o, "chat", json!({}));
}

#[test]
fn a_game_takes_only_so_many_spectators() {
    let mut rig = Rig::new();
    rig.table(json!({}));
    let fans: Vec<_> = (0..=MAX_SPECTATORS).map(|_| rig.player("cy")).collect();
    fans[1..].iter().for_each(|&fan| rig.say(fan, "watch", json!({"game": 1})));
    rig.is_refused(fans[0], "watch", json!({"game": 1}), "crowded");
    rig.ask(fans[1], "cancel");
    rig.say(fans[0], "watch", json!({"game": 1}));
    rig.hear(fans[0], "started", json!({}));
}

#[test]
fn a_declined_offer_is_gone_and_a_draw_stands_through_its_makers_move() {
    let mut rig = Rig::new();
    let [x, o] = rig.table(json!({}));
    rig.play([x, o], "b2 a1");
    for what in ["undo", "draw"] {
        rig.ask(x, what);
        rig.hear(o, "offered", json!({"what": what}));
    }
    rig.is_refused(x, "decline_offer", json!({"what": "undo"}), "bad_offer");
    rig.say(o, "decline_offer", json!({"what": "undo"}));
    rig.hear(o, "done", json!({}));
    rig.hear(x, "declined", json!({"what": "undo"}));
    rig.is_refused(o, "decline_offer", json!({"what": "undo"}), "bad_offer");
    rig.is_refused(x, "undo", json!({}), "bad_offer");
    rig.play([x, o], "c3");
    rig.ask(o, "draw");
    rig.all_hear([x, o], "ended", json!({"reason": "agreement"}));

    rig.ask(x, "rematch");
    rig.say(o, "decline_offer", json!({"what": "rematch"}));
    rig.hear(x, "declined", json!({"what": "rematch"}));
    rig.is_refused(x, "rematch", json!({}), "bad_offer");
    rig.ask(o, "rematch");
    rig.hear(x, "offered", json!({"what": "rematch"}));
}

#[test]
fn a_draw_offer_stays_its_makers_when_swap2_changes_the_sides() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({"rules": "standard", "start": "swap2"}));
    ["h8", "h9", "a1"].into_iter().for_each(|cell| rig.say(ada, "move", json!({"cell": cell})));
    rig.ask(bob, "draw");
    rig.say(bob, "choose", json!({"choice": "x"}));
    rig.mail.clear();
    rig.is_refused(bob, "draw", json!({}), "bad_offer");
    rig.ask(ada, "draw");
    rig.hear(bob, "ended", json!({"reason": "agreement"}));
}
