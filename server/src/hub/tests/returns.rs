//! What outlasts a reload or a lost link, besides a game in progress.

use super::*;

#[test]
fn a_finished_table_keeps_its_seat_and_its_offers() {
    let mut rig = Rig::new();
    let [ada, bob] = ["ada", "bob"].map(|name| rig.browser(name, None));
    [ada, bob].into_iter().for_each(|conn| rig.ask(conn, "seek"));
    ["resign", "rematch"].into_iter().for_each(|kind| rig.ask(ada, kind));
    rig.hang_up(ada);
    let second = rig.browser("ada", Some(ada));
    rig.hear(second, "started", json!({"asked": ["rematch"], "vacated": false}));
    rig.hear(second, "ended", json!({"reason": "resign"}));

    rig.hang_up(second);
    rig.ask(bob, "rematch");
    assert_eq!(rig.hub.tally().playing, 0);
    rig.wait(599.0);
    let third = rig.browser("ada", Some(ada));
    assert_eq!(rig.skip_to(third, "offered")["what"], "rematch");
    rig.ask(third, "rematch");
    rig.hear(third, "started", json!({"game": 2}));

    rig.ask(third, "resign");
    rig.hang_up(third);
    rig.ask(bob, "rematch");
    rig.mail.clear();
    rig.wait(600.0);
    rig.hear(bob, "declined", json!({"what": "rematch"}));
    let fourth = rig.browser("ada", Some(ada));
    rig.hears_nothing(fourth);
}

#[test]
fn a_challenge_waits_for_one_who_may_be_back() {
    let mut rig = Rig::new();
    let [ada, bob] = ["ada", "bob"].map(|name| rig.browser(name, None));
    rig.say(ada, "challenge", json!({"to": "bob", "rules": "renju"}));
    rig.hang_up(bob);
    rig.mail.clear();
    rig.wait(59.0);
    let again = rig.browser("bob", Some(bob));
    rig.hear(again, "challenged", json!({"from": "ada", "rules": "15,15,5,renju"}));
    rig.wait(600.0);
    rig.hang_up(again);
    rig.wait(59.0);
    rig.hears_nothing(ada);
    rig.wait(1.0);
    rig.hear(ada, "challenge_declined", json!({"by": "bob", "gone": true}));

    rig.is_refused(ada, "challenge", json!({"to": "bob"}), "no_such_player");
    rig.say(ada, "challenge", json!({"to": "bob", "again": true}));
    let bob = rig.member("bob");
    rig.say(bob, "accept", json!({"from": "ada"}));
    rig.skip_to(ada, "started");
}

#[test]
fn a_room_is_opened_once_joined_only_if_open_and_outlasts_its_openers_link() {
    let mut rig = Rig::new();
    let [ada, bob, cy] = ["ada", "bob", "cy"].map(|name| rig.browser(name, None));
    let opens = || json!({"room": "Straße", "opens": true, "rules": "renju"});
    let joins = || json!({"room": "STRASSE", "joins": true});
    rig.is_refused(bob, "seek", joins(), "no_such_room");
    rig.is_refused(bob, "seek", json!({"joins": true}), "bad_message");
    for _ in 0..2 {
        rig.say(ada, "seek", opens());
        rig.hear(ada, "waiting", json!({"room": "strasse"}));
    }
    rig.is_refused(cy, "seek", opens(), "room_in_use");
    rig.hang_up(ada);
    rig.is_refused(cy, "seek", opens(), "room_in_use");
    rig.say(bob, "seek", joins());
    rig.hear(bob, "waiting", json!({}));
    rig.is_refused(cy, "seek", joins(), "room_in_use");
    rig.wait(599.0);
    let again = rig.browser("ada", Some(ada));
    rig.all_hear([again, bob], "started", json!({"rules": "15,15,5,renju"}));

    rig.ask(bob, "resign");
    rig.say(cy, "seek", opens());
    rig.hang_up(cy);
    rig.say(bob, "seek", joins());
    rig.mail.clear();
    rig.wait(600.0);
    rig.hear(bob, "error", json!({"code": "no_such_room"}));
    assert_eq!(rig.hub.waiting(), 0);
}

#[test]
fn a_listed_seek_is_taken_on_its_own_terms_or_said_to_have_gone() {
    let mut rig = Rig::new();
    let [ada, bob, cy, dan] = ["ada", "bob", "cy", "dan"].map(|name| rig.member(name));
    rig.say(bob, "seek", json!({"opponent": "human", "side": "x", "clock": "60+0"}));
    rig.say(cy, "seek", json!({"opponent": "human", "side": "x"}));
    let row = json!({"seek": rig.hub.games().waiting[1].seek});
    rig.mail.clear();
    rig.is_refused(cy, "take", row.clone(), "no_such_seek");
    rig.say(ada, "take", row.clone());
    rig.hear(ada, "started", json!({"x": "cy", "o": "ada", "clock": null, "rated": false}));
    rig.is_refused(dan, "take", row.clone(), "no_such_seek");

    rig.say(dan, "seek", json!({"room": "attic"}));
    let private = json!({"seek": row["seek"].as_u64().unwrap() + 1});
    rig.is_refused(bob, "take", private, "no_such_seek");
}

#[test]
fn missed_chat_is_told_but_no_advice_in_a_rated_game() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({"clock": "60+0"}));
    let fan = rig.member("cy");
    rig.say(fan, "watch", json!({"game": 1}));
    rig.say(bob, "chat", json!({"text": "heard"}));
    let heard = rig.skip_to(ada, "chat")["number"].take();
    rig.lose_link(ada);
    for (from, text, lobby) in [(bob, "missed", false), (fan, "b2", false), (fan, "b2", true)] {
        rig.say(from, "chat", json!({"text": text, "lobby": lobby}));
    }
    let texts = |rig: &mut Rig, name: &str, heard: &Json| {
        let conn = rig.connect();
        rig.say(
            conn,
            "hello",
            json!({"version": 2, "name": name, "key": key_of(name), "heard": heard}),
        );
        rig.ask(conn, "follow");
        let events = rig.mail.remove(&conn).unwrap().into_iter().flatten().map(|it| it.message);
        Vec::from_iter(
            events.filter_map(|it| if let Event::Chat(chat) = it { Some(chat.text) } else { None }),
        )
    };
    assert_eq!(texts(&mut rig, "ada", &heard), ["missed"]);
    assert_eq!(texts(&mut rig, "dan", &heard), ["b2"]);
    assert!(texts(&mut rig, "eve", &json!(null)).is_empty());
}

#[test]
fn a_spectator_who_comes_back_late_gets_the_result_of_a_public_game() {
    let mut rig = Rig::new();
    for seek in [json!({}), json!({"room": "attic"})] {
        let [x, _] = rig.table(seek);
        rig.ask(x, "resign");
    }
    let fan = rig.member("cy");
    rig.say(fan, "watch", json!({"game": 1}));
    rig.hear(fan, "started", json!({"you": null, "vacated": true}));
    rig.hear(fan, "ended", json!({"result": "o"}));
    rig.is_refused(fan, "watch", json!({"game": 2}), "no_such_game");
}
