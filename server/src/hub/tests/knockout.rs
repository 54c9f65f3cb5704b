//! Knockouts.

use super::tournaments::{FIRST, begin, boards, column, shown};
use super::*;

fn knockout() -> Json {
    json!({"format": "knockout", "pause": 0})
}

/// The player loses both games of their tie.
fn lose_tie(rig: &mut Rig, conn: ConnId) {
    (0..2).for_each(|_| rig.ask(conn, "resign"));
}

#[test]
fn the_top_seed_has_the_bye_and_the_semi_finalists_share_a_place() {
    let mut rig = Rig::new();
    let [a, b, _, d, e] = begin(&mut rig, ["a", "b", "c", "d", "e"], knockout());
    assert_eq!(boards(&rig), ["de"]);
    rig.ask(d, "resign");
    assert_eq!(boards(&rig), ["ed"]);
    rig.ask(d, "resign");
    assert_eq!(boards(&rig), ["ae", "bc"]);
    rig.mail.clear();
    rig.is_refused(d, "enter", FIRST(), "not_allowed");
    [a, b, e].into_iter().for_each(|conn| lose_tie(&mut rig, conn));
    rig.restart();
    let shown = shown(&mut rig);
    assert_eq!(
        (&shown["winners"], column(&shown, "name")),
        (&json!(["c"]), json!(["c", "e", "a", "b", "d"]))
    );
    assert_eq!(column(&shown, "place"), json!([1, 2, 3, 3, 5]));
}

#[test]
fn a_level_tie_gets_shorter_games_and_then_goes_to_the_higher_seed() {
    let mut rig = Rig::new();
    let [a, b] = begin(&mut rig, ["a", "b"], knockout());
    for (x, seconds) in [("a", 600), ("b", 600), ("a", 300), ("b", 300), ("a", 150), ("b", 150)] {
        let started = rig.skip_to(a, "started");
        assert_eq!((&started["x"], &started["left_ms"]["x"]), (&json!(x), &json!(seconds * 1000)));
        rig.ask(if x == "a" { a } else { b }, "resign");
    }
    let shown = shown(&mut rig);
    assert_eq!((&shown["winners"], &shown["ties"][0]["by"]), (&json!(["a"]), &json!("seed")));
}

#[test]
fn a_correction_that_levels_the_final_opens_it_again_but_a_drawn_round_stays() {
    let mut rig = Rig::new();
    let [a, b, _] = begin(&mut rig, ["a", "b", "c"], knockout());
    [b, a].into_iter().for_each(|conn| lose_tie(&mut rig, conn));
    for (game, result) in [(1, "x"), (2, "o"), (3, "x")] {
        rig.organise("set_result", json!({"game": game, "result": result}));
    }
    rig.wait(100.0);
    let shown = shown(&mut rig);
    assert_eq!(
        json!([shown["ties"][1]["by"], shown["state"], shown["held"]]),
        json!(["earlier_result", "running", true])
    );
    rig.organise("start_tournament", FIRST());
    assert_eq!(boards(&rig), ["ac"]);
}

#[test]
fn the_best_of_a_finished_tournament_are_seeded_by_their_places() {
    let mut rig = Rig::new();
    let [a, ..] = begin(&mut rig, ["a", "b", "c"], json!({"format": "swiss", "rounds": 1}));
    let terms = |best| json!({"format": "knockout", "from": 1, "best": best});
    assert_eq!(rig.organise("create_tournament", terms(2))["code"], "not_allowed");
    rig.ask(a, "resign");
    assert_eq!(rig.organise("create_tournament", terms(4))["code"], "bad_message");
    let opened = rig.organise("create_tournament", terms(2));
    assert_eq!(
        (column(&opened, "name"), &opened["clock"]),
        (json!(["c", "b"]), &shown(&mut rig)["clock"])
    );
    rig.mail.clear();
    rig.is_refused(a, "enter", json!({"tournament": 2}), "not_allowed");
    rig.organise("start_tournament", json!({"tournament": 2}));
    assert_eq!(boards(&rig), ["cb"]);
}
