//! The ways in for one who knows no command: `inarow menu`, and tips for a stray word.

use inarow_tests::Home;

use crate::client::{Client, assert_in_order, run};

#[test]
fn two_answers_start_a_game_and_show_its_command() {
    let output = run(&Home::new(), &["menu"], "9\nfour\n4\n2\nd\n");
    let parts = ["Play the bot", "Which game?", "inarow play --two --rules connect4", "O to move"];
    assert_in_order(&output, &parts);
}

#[test]
fn enter_twice_plays_the_bot() {
    let output = run(&Home::new(), &["menu"], "\n\nb2\n");
    assert_in_order(&output, &["--level auto --coach --rules tictactoe", "You play b2."]);
}

#[test]
fn leaving_at_either_question_starts_nothing() {
    for typed in ["", "quit\n", "1\n", "1\nq\n"] {
        assert!(!run(&Home::new(), &["menu"], typed).contains("In a terminal"), "{typed:?}");
    }
}

#[test]
fn a_stray_word_gets_the_command_line_that_it_meant() {
    let home = Home::new();
    std::fs::write(home.join("final.sgf"), "(;B[hh])").unwrap();
    for (arguments, tip) in [
        (&["play", "renju"][..], "--rules renju"),
        (&["final.sgf"], "inarow explore final.sgf"),
        (&["backup"], "inarow-server backup"),
    ] {
        let finished = Client::start(&home, arguments).finish();
        assert_eq!(finished.status, Some(2));
        assert!(finished.errors.contains(tip), "{finished:?}");
    }
}
