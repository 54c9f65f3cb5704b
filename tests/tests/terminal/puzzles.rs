//! `inarow puzzle`.

use inarow_tests::Home;

use crate::client::{Client, assert_in_order, run};
use crate::sparring::{LOSS, json_lines};

#[test]
fn a_mistake_comes_back_as_a_puzzle_and_again_after_it_is_failed() {
    let home = Home::new();
    run(&home, LOSS.0, LOSS.1);
    let others = "answer\ny\n".repeat(3);
    let output = run(&home, &["puzzle"], &format!("a2\na1\ny\n{others}c3\nn\n"));
    let first = ["In your game b1 lost by force", "No: a2 loses", "will come back", "a1 holds"];
    let again =
        ["Puzzle 5, which you missed before", "In your game b1", "c3 holds", "rating stays"];
    assert_in_order(&output, &[first, again].concat());
    assert_in_order(&run(&home, &["games"], ""), &["Puzzles on tictactoe", "1 of 5 solved"]);
}

#[test]
fn a_seed_poses_the_puzzles_that_its_json_solves() {
    let (home, flags) =
        (Home::new(), ["puzzle", "--rules=5,4,4", "--seed=1", "--theme=one", "--count=2"]);
    let puzzles = json_lines(&run(&home, &[&flags[..], &["--json"]].concat(), ""));
    let [first, second] = [0, 1].map(|index| puzzles[index]["solutions"][0].as_str().unwrap());
    let output = run(&home, &flags, &format!("{first}\ny\n{second}\n"));
    assert_eq!(output.matches("Solved:").count(), 2, "{output}");
}

#[test]
fn a_theme_that_the_rules_cannot_have_is_refused() {
    let refused = Client::start(&Home::new(), &["puzzle", "--theme", "trap"]).finish();
    assert!(refused.status == Some(2) && refused.errors.contains("--rules renju"));
}
