//! `inarow check`.

use serde_json::{Value, json};

use crate::support::Lab;

fn grades(lab: &Lab, line: &str, status: i32) -> Vec<Value> {
    let out = lab.run(&format!("check {line} --movetime 20000 --json"), status).out;
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn all_of_tictactoe_is_asked_and_only_wrong_moves_count() {
    let lab = Lab::default();
    lab.script("first.py", "return free[0]");
    let [first, bot] = &grades(&lab, "script:first.py bot", 1)[..] else { panic!() };
    assert_eq!((&first["positions"], &first["wrong"]), (&json!(4520), &json!(FIRST_FREE_IS_WRONG)));
    assert_eq!((&bot["positions"], &bot["wrong"]), (&json!(4520), &json!(0)));
    let simplest = &first["failures"][0];
    assert_eq!(
        json!([simplest["moves"], simplest["played"], simplest["best"]]),
        json!([["a1"], "b1", ["b2"]])
    );
}

/// The positions in which the first free cell changes the result, by a plain minimax.
const FIRST_FREE_IS_WRONG: u32 = 1869;

#[test]
fn each_kind_of_mistake_is_told_and_drawn() {
    let lab = Lab::default();
    lab.script("mine.py", "return {'b3': None, 'c3': 'c3'}.get(moves[0], free[0])");
    let kinds = [
        ("a3 b1 a2 b2 c3", "missed_win"),
        ("b2 a1 c2", "did_not_block"),
        ("a1", "lost_draw"),
        ("b3", "no_move"),
        ("b3 a1 b2 c1 b1", ""),
        ("b3 a2 b2 a3 c3", "no_move"),
        ("b3 a2 b2", "no_move_when_lost"),
        ("c3", "illegal"),
    ];
    lab.write("p", kinds.map(|(moves, _)| json!({"moves": moves}).to_string()).join("\n"));
    let found = &grades(&lab, "script:mine.py --positions p", 1)[0];
    let expected: Vec<&str> = kinds.iter().map(|it| it.1).filter(|kind| !kind.is_empty()).collect();
    assert_eq!(
        crate::support::each(found["failures"].as_array().unwrap(), "kind"),
        json!(expected)
    );
    let said = lab.run("check script:mine.py --positions p --movetime 20000", 1);
    assert!(said.errors.contains("left out: 1"), "{}", said.errors);
    for words in
        ["After a1, with O to move, it played b1 (?).\nb2 (*) draws.", "its move was refused"]
    {
        assert!(said.out.contains(words), "{}", said.out);
    }
}

#[test]
fn a_larger_board_gets_a_sample_that_the_seed_repeats() {
    let lab = Lab::default();
    let line = "@plain --rules 6,5,5 --sample 30";
    let grade = grades(&lab, line, 1);
    assert_eq!((&grade[0]["positions"], &grade), (&json!(30), &grades(&lab, line, 1)));
    assert_ne!(grade, grades(&lab, &format!("{line} --seed 1"), 1));
}

#[test]
fn the_other_rule_sets_are_judged_by_their_own_rules() {
    let lab = Lab::default();
    // The plain engine takes the last free cell, e7, which makes six. X's e1 makes five, as O's e3 does.
    let moves = "a1 a3 b1 b3 c1 c3 d1 d3 b7 a7 c7 a5 d7 c5 f7 e5 g7 g5";
    lab.write("p", json!({"moves": moves}).to_string());
    for (rules, kinds) in [
        ("7,7,5", json!([])),
        ("7,7,5,exact", json!(["missed_win"])),
        ("7,7,5,renju", json!(["illegal"])),
    ] {
        let found = &grades(
            &lab,
            &format!("@plain --rules {rules} --positions p"),
            (kinds != json!([])).into(),
        )[0];
        assert_eq!(crate::support::each(found["failures"].as_array().unwrap(), "kind"), kinds);
    }
    let sample = &grades(&lab, "bot:nodes=20000 --rules 9,9,5,caro --sample 5", 0)[0];
    assert_eq!(sample["positions"], 5);
}

#[cfg(unix)]
#[test]
fn a_program_that_never_starts_is_given_up_on() {
    let lab = Lab::default();
    let grade = &grades(&lab, "script:false", 1)[0];
    assert!(grade["unasked"].as_u64() > Some(4400) && grade["wrong"] == grade["positions"]);
}
