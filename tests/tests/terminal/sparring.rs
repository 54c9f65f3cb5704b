//! Takebacks, hints, the coach, the history, and reviews.

use std::fs;
use std::path::PathBuf;

use inarow_tests::Home;
use serde_json::Value;

use crate::client::{Client, assert_in_order, run};

const WIN: (&[&str], &str) = (&["play", "--moves", "a1 a2 b1 b2"], "c1\n");
/// After the centre an edge loses, and these moves then leave the bot free to win.
const LOSS: (&[&str], &str) =
    (&["play", "--moves", "b2", "--seed", "1"], "b1\n1\n3\n4\n6\n7\n8\n9\n");

fn history(home: &Home) -> PathBuf {
    let folder = if cfg!(target_os = "macos") { "Library/Application Support" } else { "data" };
    home.join(folder).join("inarow/history.jsonl")
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn undo_goes_back_from_a_lost_game_and_on_into_the_opening() {
    let typed = "b3\nundo\nmoves\nundo\nundo\nmoves\nundo\n";
    let output = run(&Home::new(), &["play", "--moves", "a1 b2 b1 c1 c3 a2"], typed);
    let parts =
        ["bot wins", "Taken back: b3", "a1 b2 b1 c1 c3 a2\n", "Taken back: c3 a2", "a1 b2\n"];
    assert_in_order(&output, &parts);
}

#[test]
fn a_hint_gives_the_reason_and_then_every_value() {
    let output = run(&Home::new(), &["play", "--moves", "a1"], "hint\nhint\n");
    assert_in_order(&output, &["Hint: b2.", "only move that does not lose", "  2 L6  = L6"]);
}

#[test]
fn a_gomoku_hint_answers_an_open_three() {
    let output =
        run(&Home::new(), &["play", "--rules", "gomoku", "--moves", "h8 a1 i8 a15 j8"], "hint\n");
    assert!(output.contains("Hint: g8.") || output.contains("Hint: k8."), "{output}");
}

#[test]
fn the_coach_speaks_after_the_bad_move_only() {
    let output = run(&Home::new(), &["play", "--moves", "b2", "--coach"], "b1\nundo\na1\n");
    assert_in_order(&output, &["Coach: b1 throws away the draw", "Taken back: b1", "You play a1"]);
    assert_eq!(output.matches("Coach:").count(), 1);
}

#[test]
fn a_review_explains_the_loss_and_its_last_command_replays_it() {
    let home = Home::new();
    run(&home, LOSS.0, LOSS.1);
    let review = run(&home, &["review"], "");
    let parts = ["turned at move 2: O played b1", "a draw to a forced loss (proven)", "Better was"];
    assert_in_order(&review, &[&parts[..], &["punishes b1", "wins\n"]].concat());
    let command = review.lines().find_map(|line| line.split_once("again: inarow ")).unwrap().1;
    for command in [command, "replay"] {
        let replay = run(&home, &command.split(' ').collect::<Vec<_>>(), "moves\n");
        assert_in_order(&replay, &["You are O", "\nb2\n"]);
    }
}

#[test]
fn a_gomoku_review_names_the_open_three_that_was_not_blocked() {
    let home = Home::new();
    let sgf = "(;SZ[9];B[ee];W[cc];B[ai];W[dc];B[ia];W[ec];B[ii];W[fc];B[gc];W[bc])";
    fs::write(home.join("game.sgf"), sgf).unwrap();
    let review = run(&home, &["review", "game.sgf", "--move", "7"], "");
    let parts =
        ["X played i9", "to a forced loss", "blocks O's open three", "makes a fork", "wins\n"];
    assert_in_order(&review, &[&parts[..], &["inarow replay game.sgf --move 7"]].concat());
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
fn clients_at_once_lose_no_game_and_a_damaged_line_costs_only_itself() {
    let home = Home::new();
    let mut clients: Vec<_> = (0..6).map(|_| Client::start(&home, WIN.0)).collect();
    clients.iter_mut().for_each(|client| _ = client.types(WIN.1));
    assert!(clients.iter_mut().all(|client| client.finish().status == Some(0)));
    let text = fs::read_to_string(history(&home)).unwrap();
    fs::write(history(&home), text.replacen("\"moves\"", "oops", 1)).unwrap();
    let listed = Client::start(&home, &["games", "--json"]).finish();
    let numbers: Vec<Value> =
        json_lines(&listed.output).iter().map(|game| game["game"].clone()).collect();
    assert_eq!(numbers, [2, 3, 4, 5, 6]);
    assert_in_order(&listed.errors, &["warning", "line 1"]);
}

#[test]
fn the_auto_level_is_remembered_for_each_rule_set_and_games_shows_the_score() {
    let home = Home::new();
    let auto = ["play", "--level", "auto"];
    assert_in_order(&run(&home, &auto, "resign\n"), &["level 2 of 5", "next game is at level 1"]);
    assert_in_order(&run(&home, &auto, ""), &["level 1 of 5"]);
    assert_in_order(
        &run(&home, &[&auto[..], &["--rules", "7,6,4"]].concat(), ""),
        &["level 2 of 5"],
    );
    let games = run(&home, &["games"], "");
    assert_in_order(&games, &["lost (resign)", "3,3,3  level 2  0    0      1     0%"]);
    assert!(!games.contains("7,6,4"), "a game that was left is no result");
}

#[test]
fn a_history_that_cannot_be_written_does_not_stop_the_game() {
    let home = Home::new();
    fs::create_dir_all(history(&home)).unwrap();
    assert_in_order(
        &run(&home, WIN.0, WIN.1),
        &["You win", "not in your history", "a1 a2 b1 b2 c1"],
    );
}
