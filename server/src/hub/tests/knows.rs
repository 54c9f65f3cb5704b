//! A client is never shown or seated in a game that it cannot read.

use inarow_protocol::Rules;
use inarow_protocol::v2::Start;

use super::*;

/// A member whose program knows only standard gomoku, beyond freestyle.
fn limited(rig: &mut Rig, name: &str, token_of: Option<ConnId>) -> (ConnId, Json) {
    let (conn, token) = (rig.connect(), token_of.map(|first| secret_of(first).token()));
    let hello = json!({"version": 2, "name": name, "key": key_of(name), "token": token,
        "knows": ["exact", "hexagons"]});
    rig.say(conn, "hello", hello);
    (conn, rig.hear(conn, "welcome", json!({"seated": false})))
}

#[test]
fn it_is_not_told_of_them_and_cannot_ask_for_them() {
    let mut rig = Rig::new();
    let [ada, _] = rig.challenge(json!({"rules": "renju"}));
    let (host, di) = (rig.organiser(), rig.member("di"));
    rig.say(di, "seek", json!({"rules": "standard", "start": "swap2"}));
    let (cy, _) = limited(&mut rig, "cy", None);
    rig.say(cy, "follow", json!({"lists": true, "boards": true}));
    rig.say(
        host,
        "create_tournament",
        json!({"format": "swiss", "rules": "caro", "clock": "60+0"}),
    );
    rig.wait(2.0);
    assert!(rig.mail[&cy].len() > 5);
    while !rig.mail[&cy].is_empty() {
        let event = rig.next_event(cy).to_string();
        assert!(!["renju", "caro", "swap2"].iter().any(|it| event.contains(it)), "{event}");
    }
    rig.mail.clear();
    rig.is_refused(host, "challenge", json!({"to": "cy", "rules": "renju"}), "not_allowed");
    rig.is_refused(cy, "watch", json!({"game": 1}), "not_allowed");
    rig.ask(ada, "resign");
    for (kind, fields) in [
        ("seek", json!({"rules": "renju"})),
        ("challenge", json!({"to": "di", "rules": "standard", "start": "swap2"})),
        ("review", json!({"game": 1})),
        ("sgf", json!({"game": 1})),
        ("tournament", json!({"tournament": 1})),
        ("enter", json!({"tournament": 1})),
    ] {
        rig.is_refused(cy, kind, fields, "not_allowed");
    }
    rig.say(cy, "seek", json!({"opponent": "human"}));
    rig.hear(cy, "waiting", json!({}));
    rig.say(host, "seek", json!({"rules": "standard", "start": "plain"}));
    rig.hear(cy, "started", json!({"rules": "15,15,5,exact"}));
}

#[test]
fn a_house_game_that_it_cannot_read_is_refused_by_name() {
    let house = House { rules: Some(Rules::RENJU), clock: None, start: Start::Swap2 };
    let mut rig = Rig::with(Settings { house, ..settings() });
    let (ada, welcome) = limited(&mut rig, "ada", None);
    assert!(welcome["rules"].is_null() && welcome["start"].is_null());
    rig.ask(ada, "seek");
    let refusal = rig.hear(ada, "error", json!({}));
    assert!(refusal["message"].as_str().unwrap().contains("needs renju and swap2"));
    rig.is_refused(ada, "ratings", json!({}), "not_allowed");
}

#[test]
fn a_members_seats_challenges_and_past_wait_for_a_device_that_can_read_them() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({"rules": "renju"}));
    rig.hang_up(ada);
    let (phone, _) = limited(&mut rig, "ada", Some(ada));
    rig.ask(bob, "resign");
    limited(&mut rig, "ada", None);
    rig.ask(phone, "history");
    rig.hear(phone, "history", json!({"games": [], "more": false}));
    let ada = rig.member("ada");
    rig.hear(ada, "started", json!({"game": 1}));

    rig.say(bob, "challenge", json!({"to": "ada", "rules": "renju"}));
    rig.skip_to(ada, "challenged");
    rig.is_refused(phone, "accept", json!({"from": "bob"}), "no_such_player");
    let host = rig.organiser();
    rig.say(
        host,
        "create_tournament",
        json!({"format": "swiss", "rules": "caro", "clock": "60+0"}),
    );
    [ada, bob].into_iter().for_each(|conn| rig.say(conn, "enter", json!({"tournament": 1})));
    rig.hang_up(ada);
    rig.say(host, "start_tournament", json!({"tournament": 1}));
    rig.wait(2.0);
    rig.hears_nothing(phone);
    let ada = rig.member("ada");
    rig.hear(ada, "started", json!({"tournament": 1}));
}
