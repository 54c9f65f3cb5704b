//! `inarow analyze`.

use std::fs;

use inarow_tests::Home;
use serde_json::{Map, Value, json};

use crate::{Run, ask, run_in};

/// Positions with every move's value: n wins in n plies, -n loses in n, 0 draws.
const VALUES: &str = include_str!("values.jsonl");

fn analyze_file(contents: impl AsRef<[u8]>, flags: &str) -> Run {
    let home = Home::new();
    fs::write(home.join("p.jsonl"), contents).unwrap();
    run_in(&home, &format!("analyze --positions p.jsonl --json {flags}"))
}

fn signed_values(answer: &Value) -> Value {
    let signed = |worth: &Value| match worth["outcome"].as_str().unwrap() {
        "win" => worth["plies"].as_i64().unwrap(),
        "loss" => -worth["plies"].as_i64().unwrap(),
        _ => 0,
    };
    let cells = answer["cells"].as_object().unwrap().iter();
    cells.map(|(cell, worth)| (cell.clone(), signed(worth).into())).collect::<Map<_, _>>().into()
}

#[test]
fn exact_values_do_not_depend_on_what_was_analysed_before() {
    let lines: Vec<&str> = VALUES.lines().chain(VALUES.lines().rev()).collect();
    let answers = analyze_file(lines.join("\n"), "--exact").json_lines();
    assert_eq!(answers.len(), lines.len());
    for (line, answer) in lines.iter().zip(&answers) {
        let known: Value = serde_json::from_str(line).unwrap();
        assert_eq!((&answer["rules"], &answer["moves"]), (&known["rules"], &known["moves"]));
        assert_eq!(signed_values(answer), known["cells"], "{line}");
        assert_eq!(answer["best"], answer["line"][0]);
    }
}

#[test]
fn a_timed_analysis_proves_a_small_board_and_estimates_a_large_one() {
    let small = ask("analyze --moves 'b1 b2' --movetime 20000");
    assert_eq!(small["cells"]["a1"], json!({"outcome": "draw"}));
    assert_eq!(small["cells"]["b3"], json!({"outcome": "loss", "plies": 6}));
    let large = ask("analyze --rules gomoku --moves h8i9 --movetime 50");
    assert!(large["cells"][large["best"].as_str().unwrap()]["score"].is_i64(), "{large}");
}

#[test]
fn a_bad_line_is_named_and_the_others_are_still_answered() {
    let lines =
        [r#"{"moves":["b2"]}"#, "", r#"{"moves":["b2","b2"]}"#, "{\x1b[2J", r#"{"moves":[]}"#];
    let run = analyze_file(lines.join("\n"), "--exact");
    assert_eq!((run.status, run.json_lines().len()), (Some(2), 2));
    assert!(run.errors.contains("p.jsonl, line 3: move 2: b2 is already taken"), "{}", run.errors);
    assert!(run.errors.contains("line 4") && !run.errors.contains('\x1b'), "{}", run.errors);
}

#[test]
fn a_file_of_another_kind_is_refused_quickly() {
    let run = analyze_file("a,b,c\n".repeat(10_000), "--exact");
    assert_eq!((run.status, run.errors.lines().count()), (Some(2), 11));
    assert!(analyze_file("\n", "--exact").errors.contains("holds no positions"));
}

#[test]
fn a_file_is_read_as_people_save_it() {
    let clean = analyze_file(r#"{"rules":"4,3,3","moves":["c3","d1"]}"#, "--exact").json_lines();
    assert_eq!(clean.len(), 1);
    for (saved, flags) in [
        ("\u{feff}{\"Rules\": \"4x3x3\", \"MOVES\": [\"C3\", \" 1d\"], \"note\": 1}\r\n\r\n", ""),
        (r#"{"moves":"c3d1"}"#, "--rules 4,3,3"),
    ] {
        assert_eq!(analyze_file(saved, &format!("--exact {flags}")).json_lines(), clean);
    }
}

#[test]
fn a_finished_game_has_a_result_and_no_moves_to_value() {
    for mode in ["--exact", "--movetime 10"] {
        let answer = ask(&format!("analyze --moves 'a1 a2 b1 b2 c1' {mode}"));
        assert_eq!((&answer["result"], &answer["cells"]), (&json!("x"), &json!({})));
        assert!(answer.get("best").is_none());
    }
}
