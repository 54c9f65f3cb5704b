//! Two people at one keyboard.

use inarow_tests::Home;

use crate::client::{assert_in_order, run};
use crate::sparring::json_lines;

const CONNECT4: [&str; 4] = ["play", "--two", "--rules", "connect4"];

#[test]
fn they_take_turns_undo_review_and_play_again() {
    let home = Home::new();
    let typed = "5\n5\n2\n1\n3\n9\nb3\nundo\nundo\n4\n9\nreview\ndone\nnew connect4\n4\nd\nmoves\n";
    let parts = [
        "X to move",
        "O to move",
        "b2 is already taken",
        "X wins with 3 in a row",
        "the game is over",
        "Taken back: c3",
        "Taken back: c1",
        "O to move",
        "X wins",
        "move 2",
        "new, undo, review or quit",
        "Rules 7,6,4,gravity",
        "d1 d2\n",
    ];
    assert_in_order(&run(&home, &["play", "--two"], typed), &parts);
    let games = json_lines(&run(&home, &["games", "--json"], ""));
    assert_eq!(games.len(), 1, "a game that ends twice is one game");
    assert_eq!(games[0]["moves"], serde_json::json!(["b2", "b1", "a1", "a2", "c3"]));
    assert!(games[0].get("you").is_none() && games[0].get("rated").is_none());
}

#[test]
fn an_unfinished_game_waits_for_them_and_no_script_takes_it() {
    let (home, resume) = (Home::new(), [&CONNECT4[..], &["--resume"]].concat());
    assert_in_order(&run(&home, &resume, "4\n4\n5\n"), &["no unfinished game", "offers this game"]);
    assert_in_order(&run(&home, &CONNECT4, "1\nmoves\n"), &["\na1\n"]);
    let other_rules = ["play", "--two", "--resume", "--rules", "renju"];
    assert_in_order(&run(&home, &other_rules, ""), &["no unfinished game"]);
    let output = run(&home, &["play", "--two", "--resume"], "moves\n5\n6\n6\n7\n");
    assert_in_order(&output, &["O to move", "d1 d2 e1\n", "X wins"]);
    assert_in_order(&run(&home, &resume, ""), &["no unfinished game"]);
}

#[test]
fn the_rules_hold_and_an_unfinished_game_can_be_reviewed() {
    let renju = ["play", "--two", "--rules", "renju", "--moves", "g8 a1 i8 c1 h7 e1 h9 g1"];
    assert_in_order(&run(&Home::new(), &renju, "h8\n"), &["h8 makes two open threes"]);
    let output = run(&Home::new(), &["play", "--two"], "review\n5\n2\nreview\nquit\n1\n");
    assert_in_order(&output, &["Nobody has moved", "move 2"]);
    assert!(!output.contains("agree") && !output.contains("(X) O"), "{output}");
}
