//! Every request with an id gets an answer that repeats it, and nobody else sees it.

use super::coach::work;
use super::*;

/// Sends a request with an id, and gives the types of the events that repeat that id.
fn answers(rig: &mut Rig, conn: ConnId, kind: &str, mut fields: Json) -> Vec<Json> {
    rig.mail.clear();
    fields["id"] = json!(7);
    rig.say(conn, kind, fields);
    work(rig);
    let mut others = rig.mail.iter().filter(|(other, _)| **other != conn);
    assert!(others.all(|(_, mail)| mail.iter().flatten().all(|sent| sent.id.is_none())));
    let events: Vec<_> = (0..rig.mail[&conn].len()).map(|_| rig.next_event(conn)).collect();
    events.into_iter().filter(|event| event["id"] == 7).map(|it| it["type"].clone()).collect()
}

#[test]
fn each_kind_of_request_has_one_answer() {
    let mut rig = Rig::new();
    let (ada, bob, host) = (rig.connect(), rig.member("bob"), rig.organiser());
    let hello = json!({"version": 2, "name": "ada", "key": key_of("ada")});
    let none = || json!({});
    for (conn, kind, fields, answer) in [
        (ada, "hello", hello, "welcome"),
        (ada, "follow", json!({"lists": true}), "done"),
        (bob, "follow", none(), "done"),
        (ada, "chat", json!({"text": "hi"}), "chat"),
        (ada, "seek", json!({"side": "x"}), "waiting"),
        (bob, "seek", none(), "started"),
        (host, "watch", json!({"game": 1}), "started"),
        (host, "chat", json!({"text": "hi"}), "chat"),
        (bob, "move", json!({"cell": "b2"}), "error"),
        (ada, "move", json!({"cell": "b2"}), "moved"),
        (ada, "undo", none(), "done"),
        (bob, "undo", none(), "undone"),
        (ada, "draw", none(), "done"),
        (bob, "draw", none(), "ended"),
        (ada, "rematch", none(), "done"),
        (bob, "rematch", none(), "started"),
        (host, "end_game", json!({"game": 2}), "done"),
        (ada, "challenge", json!({"to": "bob"}), "challenge_sent"),
        (bob, "accept", json!({"from": "ada"}), "started"),
        (ada, "abort", none(), "aborted"),
        (ada, "seek", json!({"opponent": "bot", "side": "x"}), "started"),
        (ada, "hint", none(), "hint"),
        (ada, "draw", none(), "declined"),
        (ada, "resign", none(), "ended"),
        (ada, "analyze", json!({"rules": "3,3,3", "moves": []}), "analysis"),
        (ada, "puzzle", json!({"rules": "3,3,3", "seed": 1}), "puzzle"),
        (ada, "attempt", none(), "puzzle"),
        (host, "create_tournament", json!({"format": "swiss", "clock": "60+0"}), "tournament"),
        (ada, "enter", json!({"tournament": 1}), "tournament"),
        (ada, "list", none(), "games"),
        (ada, "cancel", none(), "cancelled"),
    ] {
        assert_eq!(answers(&mut rig, conn, kind, fields), [answer], "{kind}");
    }
}

#[test]
fn a_review_keeps_its_id_and_a_dropped_job_is_told_so() {
    let mut rig = Rig::new();
    let [ada, bob] = rig.challenge(json!({}));
    rig.play([ada, bob], "a1 a2 b1 b2 c1");
    rig.mail.clear();
    rig.say(ada, "review", json!({"game": 1, "id": 1}));
    for id in [2, 3] {
        rig.say(ada, "analyze", json!({"rules": "3,3,3", "moves": [], "id": id}));
    }
    work(&mut rig);
    rig.hear(ada, "review", json!({"id": 1}));
    rig.hear(ada, "error", json!({"id": 2, "code": "superseded"}));
    rig.hear(ada, "analysis", json!({"id": 3}));
    for ply in 1..=5 {
        rig.hear(ada, "review", json!({"id": 1, "done": ply == 5}));
    }
    rig.say(ada, "puzzle", json!({"id": 4}));
    rig.say(ada, "seek", json!({"opponent": "bot", "id": 5}));
    rig.hear(ada, "error", json!({"id": 4, "code": "superseded"}));
    rig.hear(ada, "started", json!({"id": 5}));
}
