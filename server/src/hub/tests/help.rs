//! No help from the bot or the coach in a live game.

use super::coach::work;
use super::tournaments::begin;
use super::*;
use crate::limits::MAX_DEVICES;

fn analysis() -> Json {
    json!({"rules": "3,3,3", "moves": ["b2", "b1"]})
}

fn set_position() -> Json {
    json!({"opponent": "bot", "side": "x", "opening": ["b2", "b1"]})
}

#[track_caller]
fn is_served(rig: &mut Rig, conn: ConnId, kind: &str, fields: Json, answer: &str) {
    rig.mail.clear();
    rig.say(conn, kind, fields);
    work(rig);
    rig.hear(conn, answer, json!({}));
}

#[test]
fn a_player_gets_no_help_on_any_device_until_the_game_is_over() {
    let mut rig = Rig::new();
    let sparring = rig.member("ada");
    is_served(&mut rig, sparring, "seek", json!({"opponent": "bot", "side": "x"}), "started");
    let [ada, bob] = rig.challenge(json!({}));
    let phone = (0..=MAX_DEVICES).map(|_| rig.member("ada")).last().unwrap();
    rig.mail.clear();
    for is_away in [false, true] {
        if is_away {
            rig.hang_up(ada);
        }
        for (conn, kind, fields) in [
            (phone, "seek", json!({"opponent": "bot"})),
            (phone, "analyze", analysis()),
            (phone, "review_moves", analysis()),
            (phone, "puzzle", json!({})),
            (sparring, "move", json!({"cell": "b2"})),
            (sparring, "hint", json!({})),
        ] {
            rig.is_refused(conn, kind, fields, "not_allowed");
        }
    }
    rig.say(phone, "seek", json!({"rules": "renju"}));
    rig.wait(10.0);
    assert_eq!(rig.skip_to(phone, "error")["code"], "not_allowed");

    rig.ask(bob, "resign");
    is_served(&mut rig, sparring, "move", json!({"cell": "b2"}), "moved");
    is_served(&mut rig, phone, "analyze", analysis(), "analysis");
}

#[test]
fn a_bystander_learns_nothing_of_a_private_game() {
    let mut rig = Rig::new();
    let players = rig.table(json!({"room": "attic"}));
    rig.play(players, "b2 b1 a1 c3");
    let (cy, moves) = (rig.member("cy"), ["b2", "b1", "a1", "c3"]);
    is_served(&mut rig, cy, "analyze", json!({"rules": "3,3,3", "moves": moves}), "analysis");
}

#[test]
fn during_a_round_only_the_organiser_sets_positions_up() {
    for format in ["swiss", "round_robin"] {
        let mut rig = Rig::new();
        let [ada, _] = rig.table(json!({}));
        rig.say(ada, "move", json!({"cell": "b2"}));
        rig.ask(ada, "resign");
        let [a, ..] = begin(&mut rig, ["a", "b", "c"], json!({"format": format, "pause": 600}));
        let (friend, host) = (rig.player("friend"), rig.organiser());
        rig.is_refused(friend, "analyze", analysis(), "not_allowed");
        rig.is_refused(friend, "review_moves", analysis(), "not_allowed");
        rig.is_refused(friend, "seek", set_position(), "not_allowed");
        is_served(&mut rig, friend, "referee", analysis(), "analysis");
        is_served(&mut rig, friend, "review", json!({"game": 1}), "review");
        is_served(&mut rig, host, "analyze", analysis(), "analysis");

        rig.say(host, "end_game", json!({"game": 2, "result": "x"}));
        is_served(&mut rig, friend, "analyze", analysis(), "analysis");
        is_served(&mut rig, a, "seek", set_position(), "started");
    }
}

#[test]
fn neither_an_arena_nor_a_round_that_all_have_left_stops_analysis() {
    for format in ["arena", "swiss"] {
        let mut rig = Rig::new();
        let players = begin(&mut rig, ["a", "b"], json!({"format": format}));
        if format == "swiss" {
            players.into_iter().for_each(|conn| rig.hang_up(conn));
        }
        assert_eq!(rig.hub.tally().playing, 1);
        let friend = rig.player("friend");
        is_served(&mut rig, friend, "analyze", analysis(), "analysis");
    }
}
