//! Dropped links, tokens and restarts.

use super::*;

#[test]
fn a_seat_is_held_for_the_grace_period_of_its_own_turn_and_no_longer() {
    let mut rig = Rig::new();
    let [x, o] = rig.table(json!({}));
    rig.play([x, o], "b2");
    rig.hang_up(x);
    rig.hear(o, "away", json!({"side": "x", "grace_ms": 60_000, "awaited": false, "paused": true}));
    rig.wait(3600.0);
    rig.say(o, "move", json!({"cell": "a1"}));
    rig.hear(o, "moved", json!({}));
    rig.hear(o, "away", json!({"side": "x", "grace_ms": 60_000, "paused": false}));
    rig.ask(o, "draw");
    rig.wait(59.999);
    let again = rig.come_back(x);
    rig.hear(again, "started", json!({"you": "x", "moves": ["b2", "a1"]}));
    rig.hear(again, "offered", json!({"what": "draw"}));
    rig.hear(o, "back", json!({"side": "x"}));

    rig.hang_up(again);
    rig.hear(o, "away", json!({}));
    rig.wait(59.999);
    rig.hears_nothing(o);
    rig.wait(0.001);
    rig.hear(o, "ended", json!({"result": "o", "reason": "abandoned"}));
    let too_late = rig.come_back(x);
    rig.hear(too_late, "started", json!({}));
    rig.hear(too_late, "ended", json!({"reason": "abandoned"}));
}

#[test]
fn a_token_takes_over_from_a_lingering_socket_unnoticed() {
    let mut rig = Rig::new();
    let [x, o] = rig.table(json!({}));
    let again = rig.come_back(x);
    rig.is_sent_away(x, "replaced");
    rig.hear(again, "started", json!({"you": "x"}));
    rig.ask(x, "resign");
    rig.hang_up(x);
    rig.wait(1000.0);
    rig.play([again, o], "b2 a1");
}

#[test]
fn one_who_comes_back_is_not_paired_with_their_own_old_seek() {
    let mut rig = Rig::new();
    let old = rig.player("ada");
    rig.ask(old, "seek");
    let again = rig.come_back(old);
    rig.ask(again, "seek");
    rig.hear(again, "waiting", json!({}));
}

#[test]
fn an_ending_that_was_missed_is_told_on_return() {
    let mut rig = Rig::new();
    let [x, o] = rig.table(json!({"clock": "5+0"}));
    rig.hang_up(x);
    rig.wait(5.0);
    rig.handle(Input::Closed(o, Departure::Lost));
    for player in [x, o] {
        let again = rig.come_back(player);
        rig.hear(again, "started", json!({"game": 1}));
        rig.hear(again, "ended", json!({"result": "o", "reason": "time"}));
        rig.hang_up(again);
        let once_more = rig.come_back(player);
        rig.hears_nothing(once_more);
    }
}

#[test]
fn after_a_restart_a_clock_waits_for_its_player() {
    let mut rig = Rig::new();
    let [x, o] = rig.table(json!({"clock": "10+0"}));
    rig.wait(1.0);
    rig.play([x, o], "b2");
    rig.wait(2.0);
    rig.hub.keep_clocks(rig.now);
    rig.collect();
    rig.restart();
    let x = rig.come_back(x);
    rig.hear(x, "started", json!({"moves": ["b2"]}));
    rig.hear(x, "away", json!({"side": "o", "awaited": true}));
    assert_eq!(rig.hub.boards().games[0].turn, None);
    rig.wait(50.0);
    let o = rig.come_back(o);
    rig.hear(o, "started", json!({"left_ms": {"x": 9000, "o": 8000}}));
    rig.wait(8.0);
    rig.hear(o, "ended", json!({"result": "x", "reason": "time"}));
}
