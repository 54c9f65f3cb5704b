//! A person against the bot, whose answers the tests make up.

use super::*;

fn facing_bot(rig: &mut Rig, mut seek: Json) -> ConnId {
    let ada = rig.player("ada");
    (seek["opponent"], seek["side"]) = (json!("bot"), json!("x"));
    rig.say(ada, "seek", seek);
    rig.hear(ada, "started", json!({"o": "bot"}));
    ada
}

fn exchange(rig: &mut Rig, ada: ConnId, cells: [&str; 2], value: Value) {
    rig.say(ada, "move", json!({"cell": cells[0]}));
    rig.bot_plays(cells[1], value);
    cells.into_iter().for_each(|cell| _ = rig.hear(ada, "moved", json!({"cell": cell})));
}

#[test]
fn an_answer_to_a_position_that_was_undone_is_dropped() {
    let mut rig = Rig::new();
    let ada = facing_bot(&mut rig, json!({}));
    rig.say(ada, "move", json!({"cell": "a1"}));
    let stale = rig.question();
    rig.ask(ada, "undo");
    assert!(rig.questions.is_empty());
    rig.say(ada, "move", json!({"cell": "c3"}));
    ["moved", "undone", "moved"].into_iter().for_each(|kind| _ = rig.hear(ada, kind, json!({})));
    rig.answer(&stale, None, Duration::ZERO);
    rig.hears_nothing(ada);
}

#[test]
fn a_lost_game_can_be_taken_back_and_is_then_recorded_once_and_unranked() {
    let mut rig = Rig::new();
    let ada = facing_bot(&mut rig, json!({"opening": ["c3", "a1"]}));
    exchange(&mut rig, ada, ["b3", "b1"], Value::Draw);
    exchange(&mut rig, ada, ["c2", "c1"], Value::Win { plies: 1 });
    rig.hear(ada, "ended", json!({"result": "o"}));
    for moves in [json!(["c3", "a1", "b3", "b1"]), json!(["c3", "a1"])] {
        rig.ask(ada, "undo");
        rig.hear(ada, "undone", json!({"moves": moves, "turn": "x"}));
    }
    rig.is_refused(ada, "undo", json!({}), "bad_offer");
    assert_eq!(rig.top(), []);
    assert_eq!(rig.export(), []);

    let ada = rig.come_back(ada);
    rig.ask(ada, "resign");
    assert_eq!(rig.export().iter().map(|game| game.moves.len()).collect::<Vec<_>>(), [2]);
    assert_eq!(rig.top(), []);
}

#[test]
fn a_loss_on_time_can_be_taken_back_with_a_full_clock() {
    let mut rig = Rig::new();
    let ada = facing_bot(&mut rig, json!({"clock": "5+0"}));
    exchange(&mut rig, ada, ["b2", "a1"], Value::Draw);
    rig.wait(5.0);
    rig.hear(ada, "ended", json!({"reason": "time"}));
    rig.ask(ada, "undo");
    rig.hear(ada, "undone", json!({"left_ms": {"x": 5000, "o": 5000}}));
}

#[test]
fn a_takeback_takes_the_increment_back_and_leaves_a_moment() {
    let mut rig = Rig::new();
    let ada = facing_bot(&mut rig, json!({"clock": "10+30"}));
    for (wait, left) in [(0.0, 10_000), (0.0, 10_000), (25.0, 1000)] {
        exchange(&mut rig, ada, ["b2", "a1"], Value::Draw);
        rig.wait(wait);
        rig.ask(ada, "undo");
        rig.hear(ada, "undone", json!({"left_ms": {"x": left, "o": 10_000}}));
    }
}

#[test]
fn the_bot_takes_a_draw_only_when_it_has_no_better_hope() {
    for (value, answer) in [
        (Value::Draw, "ended"),
        (Value::Loss { plies: 8 }, "ended"),
        (Value::Estimate(-300), "ended"),
        (Value::Estimate(0), "declined"),
        (Value::Win { plies: 9 }, "declined"),
    ] {
        let mut rig = Rig::new();
        let ada = facing_bot(&mut rig, json!({"rules": "gomoku"}));
        exchange(&mut rig, ada, ["h8", "a1"], value);
        rig.ask(ada, "draw");
        rig.hear(ada, answer, json!({}));
    }
}

#[test]
fn a_draw_offered_with_a_blunder_is_weighed_after_the_search() {
    let mut rig = Rig::new();
    let ada = facing_bot(&mut rig, json!({}));
    exchange(&mut rig, ada, ["b1", "a1"], Value::Draw);
    rig.say(ada, "move", json!({"cell": "c1"}));
    rig.ask(ada, "draw");
    rig.bot_plays("a2", Value::Win { plies: 5 });
    ["moved", "declined", "moved"].into_iter().for_each(|kind| _ = rig.hear(ada, kind, json!({})));
}

#[test]
fn the_bot_pays_for_its_search_and_not_for_its_wait() {
    let mut rig = Rig::new();
    let ada = facing_bot(&mut rig, json!({"clock": "1+0"}));
    for (cells, took, news, fields) in [
        (["b2", "a1"], 300, "moved", json!({"left_ms": {"x": 1000, "o": 700}})),
        (["c1", "a3"], 700, "ended", json!({"result": "x", "reason": "time"})),
    ] {
        rig.say(ada, "move", json!({"cell": cells[0]}));
        rig.hear(ada, "moved", json!({}));
        rig.wait(30.0);
        let decision = Decision::Move(cells[1].parse().unwrap(), Value::Draw);
        rig.answer(&rig.question(), Some(decision), Duration::from_millis(took));
        rig.hear(ada, news, fields);
    }
}

#[test]
fn a_bot_that_fails_forfeits_and_gives_a_rematch() {
    let mut rig = Rig::new();
    let ada = facing_bot(&mut rig, json!({"opening": ["b2"]}));
    rig.answer(&rig.question(), None, Duration::ZERO);
    rig.hear(ada, "ended", json!({"result": "x", "reason": "crash"}));
    rig.ask(ada, "rematch");
    rig.hear(ada, "started", json!({"game": 2, "x": "bot", "you": "o"}));
}

#[test]
fn a_seed_fixes_the_sides_and_the_bots_lot_even_over_a_restart() {
    let mut rig = Rig::new();
    for seed in [7, 7, 7, 7, 8] {
        let ada = rig.player("ada");
        rig.say(ada, "seek", json!({"opponent": "bot", "seed": seed}));
        rig.say(ada, "move", json!({"cell": "b2"}));
    }
    let asked =
        |rig: &Rig| rig.questions.values().map(|q| (q.position, q.seed)).collect::<Vec<_>>();
    let before = asked(&rig);
    assert_eq!(before[..4], [before[0]; 4]);
    assert_ne!(before[4].1, before[0].1);
    rig.restart();
    assert_eq!(asked(&rig), before);
}
