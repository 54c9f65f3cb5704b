//! `inarow menu`, where a double click on Windows leads.

use inarow_tests::Home;

use crate::client::{assert_in_order, run};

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
