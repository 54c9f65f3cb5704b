//! Reviews, and the analysis board.

use std::fs;

use inarow_tests::Home;
use serde_json::json;

use crate::client::{assert_in_order, run};
use crate::sparring::{LOSS, json_lines};

/// X's b3 gives back the win that O's b1 gave, and X's a3 then loses.
fn with_a_game(fields: serde_json::Value) -> Home {
    let mut game = json!({"game": 1, "rules": "3,3,3", "x": "ada", "o": "bob", "result": "o",
        "reason": "line", "moves": ["b2", "b1", "b3", "a1", "a3", "c1"]});
    game.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let home = Home::new();
    fs::write(home.join("g"), game.to_string()).unwrap();
    home
}

#[test]
fn a_review_explains_the_loss_and_its_last_command_replays_it() {
    let home = Home::new();
    run(&home, LOSS.0, LOSS.1);
    let review = run(&home, &["review"], "");
    let parts = ["turned at move 2", "a blunder (proven): b1 throws away the draw", "Better was"];
    assert_in_order(&review, &[&parts[..], &["punishes b1", "wins\n"]].concat());
    let command = review.lines().find_map(|line| line.split_once("again: inarow ")).unwrap().1;
    for command in [command, "replay"] {
        let replay = run(&home, &command.split(' ').collect::<Vec<_>>(), "moves\n");
        assert_in_order(&replay, &["You are O", "\nb2\n"]);
    }
}

#[test]
fn a_gomoku_review_names_the_open_three_that_was_not_blocked() {
    let moves = ["e5", "c3", "a9", "d3", "i1", "e3", "i9", "f3", "g3", "b3"];
    let home = with_a_game(json!({"rules": "9,9,5", "moves": moves, "opening": 6}));
    let review = run(&home, &["review", "g", "--move", "7"], "");
    let parts = ["makes a fork", "wins\n", "i9 leaves O's open three", "Better was"];
    assert_in_order(&review, &[&parts[..], &["inarow replay g --move 7"]].concat());
}

#[test]
fn review_and_replay_work_at_the_prompt() {
    let output = run(&Home::new(), LOSS.0, &format!("{}review\nreplay\nmoves\n", LOSS.1));
    assert_in_order(&output, &["bot wins", "turned at move 2", "Back at move 2", "\nb2\n"]);
}

#[test]
fn an_sgf_and_a_psq_of_one_game_get_the_same_verdicts() {
    let home = Home::new();
    let sgf = "(;FF[4]GM[4]SZ[15];B[hh];W[hi];B[ih];W[aa];B[jh];W[ac];B[kh];W[lh];B[gh])";
    let moves = ["8,8", "8,9", "9,8", "1,1", "10,8", "1,3", "11,8", "12,8", "7,8"];
    let psq = format!("Piskvorky 15x15, 11:11, 0\r\n{},0\r\n-1\r\n", moves.join(",0\r\n"));
    let verdicts = [("game.sgf", sgf), ("game.psq", &psq)].map(|(name, text)| {
        fs::write(home.join(name), text).unwrap();
        json_lines(&run(&home, &["review", name, "--json"], ""))
    });
    assert_eq!(verdicts[0], verdicts[1]);
    assert_eq!((verdicts[0].len(), &verdicts[0][8]["cell"]), (9, &"g8".into()));
}

#[test]
fn orders_step_through_the_game_and_a_cell_is_tried_in_place_of_a_mistake() {
    let typed = "1\nnext mistake\nmistake\nback\nnext\na1\nnext\nback\n9\nquit\n";
    let output = run(&with_a_game(json!({})), &["review", "g", "--walk"], typed);
    let steps = ["[move 5 of 6]", "Move 1, X", "Move 2, O, a blunder", "Move 3, X, a blunder"];
    let tries = ["[move 2 of 6]", "Move 3, X, best: a1", "[2 moves tried]", "[1 move tried]"];
    assert_in_order(&output, &[&steps[..], &tries, &["only 6 moves"]].concat());
}

#[test]
fn a_winner_hears_of_their_own_moves_and_nobody_of_a_given_opening() {
    let own = run(&with_a_game(json!({"you": "o"})), &["review", "g"], "");
    assert!(own.contains("costliest was move 2") && !own.contains("Move 5"), "{own}");
    let given = run(&with_a_game(json!({"you": "o", "opening": 2})), &["review", "g"], "");
    assert!(given.contains("You made no mistake"), "{given}");
}

#[test]
fn what_a_player_reported_is_shown_with_its_move() {
    let eval = json!({"ms": 12.0, "value": 35, "depth": 7, "nodes": 900});
    let home = with_a_game(json!({"evals": [null, eval, null, null, null, null]}));
    for flags in [&["--all"][..], &["--move", "2"]] {
        let output = run(&home, &[&["review", "g"], flags].concat(), "");
        assert_in_order(&output, &["b1", "value 35, depth 7, nodes 900"]);
    }
    assert_eq!(json_lines(&run(&home, &["review", "g", "--json"], ""))[1]["eval"]["depth"], 7);
}

#[test]
fn the_first_screen_fits_80_by_24_on_any_board() {
    let moves = ["h8", "h9", "i8", "i9", "j8", "a1", "k8", "l8", "g8"];
    for rules in ["15,15,5,renju", "20,20,5"] {
        let fields = json!({"rules": rules, "moves": moves, "result": "x", "opening": 5,
            "x": "a".repeat(32), "o": "b".repeat(32)});
        let output = run(&with_a_game(fields), &["review", "g", "--walk"], "");
        assert!(output.lines().count() <= 24 && output.contains("open three"), "{output}");
        assert!(output.lines().all(|line| line.chars().count() <= 80), "{output}");
    }
}

#[test]
fn the_analysis_board_opens_on_any_position_and_refuses_a_forbidden_cell() {
    let output = run(&Home::new(), &["explore", "--moves", "a1"], "b1\nback\nb2\n");
    assert_in_order(&output, &["A b2   draws", "best moves for X", "b1 throws away", "O, best"]);
    let renju = ["explore", "--rules", "renju", "--moves", "f8 b1 g8 c1 h6 d1 h7 e1"];
    assert_in_order(&run(&Home::new(), &renju, "h8\n"), &["h8 is forbidden"]);
}

#[test]
fn a_forfeit_is_shown_with_what_the_program_did() {
    let fields =
        json!({"moves": ["b2", "a1"], "reason": "crash", "fault": "bot.py:8:\u{1b}IndexError"});
    assert_in_order(&run(&with_a_game(fields), &["review", "g"], ""), &["bot.py:8:IndexError"]);
}
