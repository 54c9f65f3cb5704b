//! A crowd behind one address: its limits, its names, and keeping order in it.

use super::*;
use crate::limits::*;

fn school(max_connections: usize) -> Rig {
    let mut rig = Rig::with(Settings { max_connections, ..settings() });
    rig.origin = Origin::Socket([192, 0, 2, 1].into());
    rig
}

/// The error that a `hello` gets, or else its `welcome`. The key is that of `owner`.
fn knock(rig: &mut Rig, name: &str, owner: Option<&str>) -> Json {
    let conn = rig.connect();
    rig.say(conn, "hello", json!({"version": 2, "name": name, "key": owner.map(key_of)}));
    rig.next_event(conn)
}

fn may_chat(rig: &mut Rig, conn: ConnId) -> bool {
    rig.mail.clear();
    rig.say(conn, "chat", json!({"text": "hi"}));
    rig.next_event(conn)["type"] == "chat"
}

#[test]
fn five_hundred_join_follow_and_play_at_once() {
    let mut rig = school(20_000);
    for number in 0..500 {
        let pupil = rig.browser(&format!("pupil {number}"), None);
        rig.ask(pupil, "follow");
        rig.hear(pupil, "done", json!({}));
        rig.say(pupil, "seek", json!({"opponent": "bot"}));
        rig.hear(pupil, "started", json!({}));
    }
    assert_eq!(rig.hub.players().players.len(), 500);
}

#[test]
fn one_client_leaves_room_for_its_school_and_one_school_for_the_world() {
    let mut rig = school(2000);
    let mut admitted = |name: &dyn Fn(usize) -> String, has_key: bool| {
        let is_let_in = |number: &usize| {
            let name = name(*number);
            knock(&mut rig, &name, has_key.then_some(&name))["code"] != "busy"
        };
        (0..2000).take_while(is_let_in).count()
    };
    assert_eq!(admitted(&|_| "runaway".into(), true), MAX_CONNECTIONS_PER_MEMBER);
    assert_eq!(admitted(&|_| "script".into(), false), MAX_KEYLESS_PER_ADDRESS);
    assert_eq!(admitted(&|number| format!("n{number}"), true), 1600 - 1064);

    let conns: Vec<_> = rig.hub.guests.in_order().map(|(conn, _)| conn).collect();
    conns.into_iter().for_each(|conn| rig.ask(conn, "follow"));
    assert_eq!(rig.hub.followers.conns().len(), MAX_FOLLOWERS.one_address);
    rig.origin = Origin::Socket([192, 0, 2, 2].into());
    let neighbour = rig.member("neighbour");
    rig.ask(neighbour, "follow");
    rig.hear(neighbour, "done", json!({}));
}

#[test]
fn new_names_from_one_address_have_a_rate() {
    let mut rig = school(20_000);
    (0..NEW_NAME_RATE.burst).for_each(|number| _ = rig.member(&format!("n{number}")));
    assert_eq!(knock(&mut rig, "more", Some("more"))["code"], "busy");
    rig.member("n0");
    rig.wait(NEW_NAME_RATE.each.as_secs_f64());
    rig.member("more");
}

#[test]
fn a_sanction_holds_to_the_key_and_touches_nobody_else() {
    let mut rig = school(100);
    let host = rig.organiser();
    let [troll, bob] = rig.challenge(json!({}));
    let alias = rig.connect();
    rig.say(alias, "hello", json!({"version": 2, "name": "polite", "key": key_of("ada")}));
    rig.say(host, "mute", json!({"name": "ada"}));
    let (newcomer, keyless) = (rig.member("eve"), rig.player("cy"));
    let heard = [troll, alias, bob, newcomer, keyless].map(|conn| may_chat(&mut rig, conn));
    assert_eq!(heard, [false, false, true, true, true]);

    rig.mail.clear();
    rig.say(host, "kick", json!({"name": "ada", "keep_out": true}));
    rig.all_hear([troll, bob], "ended", json!({"result": "o"}));
    [troll, alias].into_iter().for_each(|conn| rig.is_sent_away(conn, "kicked"));
    for kind in ["mute", "free_name"] {
        rig.say(host, kind, json!({"name": "ada"}));
    }
    rig.restart();
    for name in ["ada", "polite", "mallory"] {
        assert_eq!(knock(&mut rig, name, Some("ada"))["code"], "kicked");
    }
    let host = rig.organiser();
    rig.say(host, "pardon", json!({"name": "ada"}));
    rig.restart();
    let ada = rig.member("ada");
    assert!(may_chat(&mut rig, ada));
}

#[test]
fn one_with_no_key_is_muted_by_name() {
    let mut rig = school(100);
    let host = rig.organiser();
    rig.player("rude");
    rig.say(host, "mute", json!({"name": "Rude"}));
    let again = rig.player("RUDE");
    assert!(!may_chat(&mut rig, again));
    rig.say(host, "pardon", json!({"name": "rude"}));
    assert!(may_chat(&mut rig, again));
}

#[test]
fn a_closed_server_lets_in_only_those_that_it_knows() {
    let mut rig = school(100);
    let (host, ada, keyless) = (rig.organiser(), rig.member("ada"), rig.player("ada"));
    rig.is_refused(ada, "doors", json!({"closed": true}), "not_allowed");
    rig.say(host, "doors", json!({"closed": true}));
    rig.come_back(keyless);
    rig.restart();
    assert_eq!(knock(&mut rig, "ada", Some("ada"))["closed"], true);
    for owner in [Some("troll"), Some("ada"), None] {
        assert_eq!(knock(&mut rig, "troll", owner)["code"], "closed");
    }
    let screen = rig.connect();
    rig.say(screen, "hello", json!({"version": 2, "name": "projector", "kind": "screen"}));
    rig.hear(screen, "welcome", json!({}));
    rig.is_refused(screen, "chat", json!({"text": "hi"}), "closed");
    rig.is_refused(screen, "seek", json!({}), "closed");
    let host = rig.organiser();
    rig.say(host, "doors", json!({"closed": false}));
    rig.member("troll");
}

#[test]
fn a_refused_name_is_told_whose_it_is_like_and_ordinary_ones_never_collide() {
    let mut rig = school(100);
    for name in ["Ian", "Lan", "Marnie", "Mamie", "Strauß", "Νίκος", "\u{410}lan", "Alan"] {
        assert_eq!(knock(&mut rig, name, Some(name))["name"], name);
    }
    for (name, like) in [("STRAUSS", "Strauß"), ("ΝΊΚΟΣ", "Νίκος"), ("M\u{430}rnie", "Marnie")]
    {
        let refusal = knock(&mut rig, name, Some("thief"));
        assert!(refusal["message"].as_str().unwrap().contains(like), "{refusal}");
    }
}

#[test]
fn two_members_whom_the_last_release_told_apart_keep_their_names() {
    let mut rig = school(100);
    for (id, name) in [(1, "Strauß"), (2, "STRAUSS")] {
        let keys = vec![KeyHash::of(&Key::new(key_of(name)))];
        let member = Member { id: MemberId(id), name: name.into(), keys, kind: v2::Kind::Person };
        rig.hub.context.keep(Change::Member(Box::new(member)));
    }
    rig.collect();
    rig.restart();
    let [one, other, ada] = ["Strauß", "STRAUSS", "ada"].map(|name| rig.member(name));
    assert_eq!(knock(&mut rig, "strauss", Some("thief"))["code"], "name_taken");
    rig.say(ada, "challenge", json!({"to": "STRAUSS"}));
    rig.hear(other, "challenged", json!({}));
    rig.hears_nothing(one);
    rig.say(one, "challenge", json!({"to": "STRAUSS", "side": "x"}));
    rig.say(other, "accept", json!({"from": "Strauß"}));
    let started = rig.skip_to(one, "started");
    assert_eq!([&started["x"], &started["o"]], ["Strauß", "STRAUSS"]);
}

#[test]
fn a_member_and_an_address_start_only_so_many_games() {
    let mut rig = school(1000);
    let [ada, bob] = rig.challenge(json!({}));
    rig.ask(ada, "resign");
    let play = |rig: &mut Rig, conn, games: u32| {
        let Hub { pace, guests, .. } = &mut rig.hub;
        (0..games).for_each(|_| pace.charge([&guests[conn]].into_iter(), rig.now));
        rig.mail.clear();
    };
    play(&mut rig, ada, MEMBER_GAME_RATE.burst - 1);
    rig.say(bob, "challenge", json!({"to": "ada"}));
    rig.mail.clear();
    for (kind, fields) in [
        ("seek", json!({})),
        ("take", json!({"seek": 1})),
        ("rematch", json!({})),
        ("challenge", json!({"to": "bob"})),
        ("accept", json!({"from": "bob"})),
    ] {
        rig.is_refused(ada, kind, fields, "too_fast");
    }

    let (keyless, bot) = (rig.player("cy"), || json!({"opponent": "bot"}));
    play(&mut rig, keyless, ADDRESS_GAME_RATE.burst - MEMBER_GAME_RATE.burst - 1);
    rig.say(bob, "seek", bot());
    rig.skip_to(bob, "started");
    rig.is_refused(keyless, "seek", bot(), "too_fast");
    rig.origin = Origin::Socket([192, 0, 2, 2].into());
    let neighbour = rig.player("dee");
    rig.say(neighbour, "seek", bot());
    rig.hear(neighbour, "started", json!({}));

    rig.wait(MEMBER_GAME_RATE.each.as_secs_f64());
    rig.mail.clear();
    rig.say(ada, "seek", bot());
    rig.hear(ada, "started", json!({}));
}
