//! Rounds by hand, holding, the organiser's word on entries, and the end of a tournament.

use super::tournaments::{FIRST, begin, boards, column, shown};
use super::*;

const WEEK: f64 = 7.0 * 24.0 * 3600.0;

fn set_entry(rig: &mut Rig, name: &str, flag: &str) -> Json {
    rig.organise("set_entry", json!({"tournament": 1, "name": name, flag: true}))
}

fn hold(rig: &mut Rig, held: bool) {
    assert_eq!(
        rig.organise("hold_tournament", json!({"tournament": 1, "held": held}))["held"],
        held
    );
}

#[test]
fn a_round_by_hand_waits_a_week_and_leaves_out_whom_the_organiser_says() {
    let mut rig = Rig::new();
    let terms = json!({"format": "swiss", "manual": true, "name": " Winter\n league "});
    let [a, b, ..] = begin(&mut rig, ["a", "b", "c", "d"], terms);
    assert_eq!(rig.skip_to(a, "started")["tournament_name"], "Winter league");
    assert_eq!(rig.organise("start_tournament", FIRST())["code"], "not_allowed");
    [a, b].into_iter().for_each(|conn| rig.ask(conn, "resign"));
    rig.restart();
    rig.wait(WEEK);
    ["a", "b", "c"].into_iter().for_each(|name| _ = rig.member(name));
    let waiting = shown(&mut rig);
    assert_eq!((&waiting["waiting"], &waiting["name"]), (&json!(true), &json!("Winter league")));
    assert_eq!(column(&waiting, "name"), json!(["c", "d", "a", "b"]));
    assert_eq!(column(&waiting, "absence"), json!([null, "away", null, null]));
    set_entry(&mut rig, "D", "left_out");
    let second = rig.organise("start_tournament", FIRST());
    assert_eq!((boards(&rig).len(), &second["round"]), (1, &json!(2)));
    assert!(!boards(&rig)[0].contains('d'));
    assert_eq!(column(&second, "absence"), json!([null, null, null, null]));
    assert_eq!(column(&second, "withdrawn"), json!([false, false, false, false]));
}

#[test]
fn a_held_tournament_starts_no_game_and_an_arenas_minutes_stand_still() {
    for terms in
        [json!({"format": "round_robin", "double": true}), json!({"format": "arena", "minutes": 1})]
    {
        let mut rig = Rig::new();
        let [a, _] = begin(&mut rig, ["a", "b"], terms);
        hold(&mut rig, true);
        rig.ask(a, "resign");
        rig.restart();
        ["a", "b"].into_iter().for_each(|name| _ = rig.member(name));
        rig.wait(600.0);
        assert!(boards(&rig).is_empty());
        hold(&mut rig, false);
        rig.wait(15.0);
        assert_eq!(boards(&rig), ["ba"]);
    }
}

#[test]
fn the_organiser_withdraws_and_enters_a_player_who_stays_connected() {
    let mut rig = Rig::new();
    let [_, b, c] =
        begin(&mut rig, ["a", "b", "c"], json!({"format": "round_robin", "manual": true}));
    rig.ask(b, "resign");
    assert_eq!(set_entry(&mut rig, "c", "withdrawn")["entrants"], 2);
    assert!(rig.hub.guests.get(c).is_some());
    assert_eq!(rig.organise("set_entry", json!({"tournament": 1, "name": "c"}))["entrants"], 3);
    assert_eq!(set_entry(&mut rig, "nobody", "withdrawn")["code"], "no_such_player");
}

#[test]
fn a_forfeit_is_played_again_even_after_the_end_and_only_once() {
    let mut rig = Rig::new();
    let [a, b] = begin(&mut rig, ["a", "b"], json!({"format": "round_robin"}));
    rig.say(a, "move", json!({"cell": "b2"}));
    rig.hang_up(b);
    rig.wait(700.0);
    let forfeited = shown(&mut rig);
    assert_eq!(
        (&forfeited["winners"], &forfeited["pairings"][0]["mark"]),
        (&json!(["a"]), &json!("forfeit"))
    );
    rig.restart();
    let [a, _] = ["a", "b"].map(|name| rig.member(name));
    assert_eq!(rig.organise("replay_game", json!({"game": 1}))["type"], "done");
    assert_eq!(rig.organise("replay_game", json!({"game": 1}))["code"], "no_such_game");
    rig.ask(a, "resign");
    assert_eq!(rig.organise("replay_game", json!({"game": 2}))["code"], "not_allowed");
    assert_eq!(
        rig.organise("set_result", json!({"game": 1, "result": "x"}))["code"],
        "not_allowed"
    );
    let replayed = shown(&mut rig);
    assert_eq!(
        (&replayed["winners"], column(&replayed, "points")),
        (&json!(["b"]), json!([1.0, 0.0]))
    );
    assert_eq!(column(&replayed, "withdrawn"), json!([false, false]));
}

#[test]
fn a_correction_changes_who_won_and_marks_the_pairing_and_the_export() {
    let mut rig = Rig::new();
    let [a, _] = begin(&mut rig, ["a", "b"], json!({"format": "swiss", "name": "Cup"}));
    rig.ask(a, "resign");
    for (result, winners) in [(json!(null), json!([])), (json!("draw"), json!(["a", "b"]))] {
        rig.organise("set_result", json!({"game": 1, "result": result}));
        rig.restart();
        let shown = shown(&mut rig);
        assert_eq!(
            (&shown["winners"], &shown["pairings"][0]["mark"]),
            (&winners, &json!("corrected"))
        );
    }
    let line = rig.organise("export", FIRST())["content"][0].clone();
    let game: Json = serde_json::from_str(line.as_str().unwrap()).unwrap();
    assert_eq!(
        json!([game["result"], game["corrected"], game["tournament_name"]]),
        json!(["draw", true, "Cup"])
    );
}

#[test]
fn a_long_arena_is_exported_in_parts_and_its_oldest_game_can_be_corrected() {
    let mut rig = Rig::new();
    let [a, _] = begin(&mut rig, ["a", "b"], json!({"format": "arena", "pause": 0}));
    let games = crate::limits::KEPT_PAIRINGS + 5;
    (0..games).for_each(|_| rig.ask(a, "resign"));
    rig.organise("set_result", json!({"game": 1, "result": "x"}));
    for _ in 0..2 {
        assert_eq!(column(&shown(&mut rig), "wins"), json!([games - 1, 1]));
        rig.restart();
    }
    let part = |rig: &mut Rig, after: &Json| {
        rig.organise("export", json!({"tournament": 1, "after": after}))
    };
    let parts = std::iter::successors(Some(part(&mut rig, &json!(null))), |last| {
        last.get("next").map(|next| part(&mut rig, next))
    });
    assert_eq!(parts.map(|it| it["content"].as_array().unwrap().len()).sum::<usize>(), games);
}

#[test]
fn the_lobby_is_shown_the_last_table_until_another_tournament_opens() {
    let mut rig = Rig::new();
    let [a, _] = begin(&mut rig, ["a", "b"], json!({"format": "swiss"}));
    let open = |rig: &mut Rig| {
        rig.organise("create_tournament", json!({"format": "swiss", "clock": "60"}))
    };
    open(&mut rig);
    rig.ask(a, "resign");
    rig.restart();
    assert_eq!(rig.hub.featured_tournament().unwrap().winners, ["b"]);
    open(&mut rig);
    assert_eq!(rig.hub.featured_tournament().unwrap().tournament, TournamentId(3));
}
