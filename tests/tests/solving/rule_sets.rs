//! The commands under other rules than freestyle.

use serde_json::json;

use crate::{ask, run, succeed};

/// X's d1 would make six, and O threatens to win at e3.
const SIX: &str = "--moves 'a1 a3 b1 b3 c1 c3 e1 f5 f1 d3'";
const DOUBLE_THREE: &str = "--rules renju --moves 'f8 a1 g8 c1 h6 e1 h7 g1'";

#[test]
fn a_line_of_six_is_a_proof_only_in_freestyle() {
    for (rules, best) in [("7,7,5", "d1"), ("7,7,5,exact", "e3"), ("7,7,5,renju", "e3")] {
        assert_eq!(ask(&format!("analyze --rules {rules} {SIX} --nodes 2000"))["best"], best);
    }
    // With an open four in its place, O wins unless X's six does.
    let moves = "--moves 'a1 b3 b1 c3 c1 d3 e1 g7 f1 e3'";
    for (rules, result) in [("7,7,5", "x"), ("7,7,5,exact", "o"), ("7,7,5,renju", "o")] {
        for algorithm in ["best", "alpha-beta --look-for-wins"] {
            let line = format!("solve --rules {rules} {moves} --algorithm {algorithm}");
            assert_eq!(ask(&line)["result"], result, "{line}");
        }
    }
}

#[test]
fn what_cannot_be_proven_is_declined() {
    let exact = run("analyze --rules standard --exact");
    assert!(exact.status == Some(2) && exact.errors.contains("does not know 15,15,5,exact"));
    let solve = run("solve --rules caro --timeout 0.05");
    assert!(solve.status == Some(1) && solve.errors.contains("no result"), "{}", solve.errors);
}

#[test]
fn a_forbidden_cell_is_listed_and_never_weighed_or_drawn_as_a_move() {
    let line = format!("analyze {DOUBLE_THREE} --nodes 3000");
    let answer = ask(&line);
    assert_eq!((&answer["forbidden"], answer["cells"].get("h8")), (&json!(["h8"]), None));
    assert_eq!(answer, ask(&line));
    let tree = succeed(&format!("tree {DOUBLE_THREE} --horizon 1")).out;
    assert!(tree.contains("X h9") && !tree.contains("X h8"), "{tree}");
}

#[test]
fn rows_turn_the_board_and_leave_the_names() {
    for command in ["analyze", "solve", "tree"] {
        let text = succeed(&format!("{command} --moves a1 --rows up")).out;
        assert!(text.contains("\n  1 (X)") && text.find("\n  3 ") < text.find("\n  1 "), "{text}");
    }
}
