//! Takebacks, hints, the coach, balanced openings, the history and the ladder.

use std::fs;
use std::path::PathBuf;

use inarow_tests::Home;
use serde_json::{Value, json};

use crate::client::{Client, assert_in_order, run};

const WIN: (&[&str], &str) = (&["play", "--moves", "a1 a2 b1 b2"], "c1\n");
/// After the centre an edge loses, and these moves then leave the bot free to win.
pub const LOSS: (&[&str], &str) =
    (&["play", "--moves", "b2", "--seed", "1"], "b1\n1\n3\n4\n6\n7\n8\n9\n");

fn history(home: &Home) -> PathBuf {
    let folder = if cfg!(target_os = "macos") { "Library/Application Support" } else { "data" };
    home.join(folder).join("inarow/history.jsonl")
}

pub fn json_lines(text: &str) -> Vec<Value> {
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
fn an_even_start_of_connect_four_leaves_most_of_the_game() {
    for opponent in ["--level=1", "--two"] {
        let line = ["play", "--rules", "connect4", "--balanced", "--seed", "1", opponent];
        let output = run(&Home::new(), &line, "moves\n");
        let moves = output.lines().filter_map(|it| inarow_protocol::parse_moves(it).ok());
        assert!((3..=5).contains(&moves.map(|it| it.len()).max().unwrap()), "{output}");
    }
}

#[test]
fn a_hint_gives_the_reason_and_then_the_best_few() {
    let output = run(&Home::new(), &["play", "--moves", "a1"], "hint\nhint\n");
    assert_in_order(
        &output,
        &["Hint: b2.", "only move that does not lose", "A b2   draws", "loses within"],
    );
}

#[test]
fn a_gomoku_hint_answers_an_open_three() {
    let output =
        run(&Home::new(), &["play", "--rules", "gomoku", "--moves", "h8 a1 i8 a15 j8"], "hint\n");
    assert!(output.contains("Hint: g8.") || output.contains("Hint: k8."), "{output}");
}

#[test]
fn the_coach_speaks_before_the_reply_and_only_of_a_bad_move() {
    let output = run(&Home::new(), &["play", "--moves", "b2", "--coach"], "b1\nundo\nwhy\na1\n");
    let remark = ["Coach: b1 throws away the draw", "bot plays", "Taken back: b1"];
    assert_in_order(
        &output,
        &[&remark[..], &["punishes b1", "Better was", "You play a1"]].concat(),
    );
    assert_eq!(output.matches("Coach:").count(), 1);
}

#[test]
fn a_balanced_opening_is_played_from_both_sides_and_is_no_help() {
    let (home, typed) = (Home::new(), "resign\nrematch\nresign\nrematch\nresign\n");
    run(&home, &["play", "--rules", "gomoku", "--balanced", "--level", "1", "--seed", "1"], typed);
    let games = json_lines(&run(&home, &["games", "--json"], ""));
    let opening = |game: &Value| {
        game["moves"].as_array().unwrap()[..game["opening"].as_u64().unwrap() as usize].to_vec()
    };
    assert_eq!(opening(&games[0]), opening(&games[1]));
    assert_ne!(games[0]["you"], games[1]["you"]);
    assert_ne!(opening(&games[1]), opening(&games[2]));
    assert!(games.iter().all(|game| game.get("helped").is_none()));
}

#[test]
fn games_shows_the_level_over_time_and_the_usual_mistake() {
    let home = Home::new();
    let game = |number: u64| {
        json!({"game": number, "rules": "3,3,3", "x": "bot", "o": "ada", "you": "o",
            "moves": ["a1", "b2", "b1", "a3", "c1"], "result": "x", "reason": "line",
            "level": if number <= 5 { 2 } else { 3 }})
    };
    fs::create_dir_all(history(&home).parent().unwrap()).unwrap();
    fs::write(history(&home), (1..=10).map(|n| format!("{}\n", game(n))).collect::<String>())
        .unwrap();
    let parts = ["level over time", "1-5", "2.0", "6-10", "3.0", "10     did not block a win"];
    assert_in_order(&run(&home, &["games"], ""), &parts);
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
    assert_in_order(
        &run(&home, &auto, "resign\n"),
        &["level 2 of 5", "next game as X is at level 1.8"],
    );
    assert_in_order(&run(&home, &auto, ""), &["level 1.8 of 5"]);
    assert_in_order(&run(&home, &[&auto[..], &["--side", "o"]].concat(), ""), &["level 1.4 of 5"]);
    assert_in_order(
        &run(&home, &[&auto[..], &["--rules", "7,6,4"]].concat(), ""),
        &["level 2 of 5"],
    );
    let games = run(&home, &["games"], "");
    assert_in_order(&games, &["lost (resign)", "tictactoe  level 2  0    0      1     0%"]);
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

#[test]
fn a_game_that_goes_on_after_its_end_is_one_game_with_one_mistake() {
    let home = Home::new();
    run(&home, &["play", "--moves", "a1", "--seed", "1"], "b1\na3\nc3\nundo\nc2\nundo\nc1\n");
    let games = json_lines(&fs::read_to_string(history(&home)).unwrap());
    assert!(
        matches!(&games[..], [only] if only["game"] == 1 && only["helped"] == true),
        "{games:?}"
    );
    assert_in_order(&run(&home, &["games"], ""), &["over 1 game", "  1      allowed"]);
}

#[test]
fn such_a_game_moves_the_level_once() {
    let (home, auto) = (Home::new(), ["play", "--level", "auto", "--side", "x"]);
    let output = run(&home, &auto, "b2\nresign\nundo\nb2\nresign\nundo\nb2\nresign\n");
    assert_eq!(output.matches("is at level 1.8.").count(), 3, "{output}");
    assert_in_order(&run(&home, &auto, ""), &["level 1.8"]);
}

#[test]
fn a_review_blames_a_lost_swap2_opening_and_no_move() {
    let (home, line) = (Home::new(), "play --rules gomoku --swap2 --side x --level 3 --seed 1");
    run(&home, &Vec::from_iter(line.split(' ')), "a1\nh8\no15\nh9\nh10\nresign\n");
    let review = run(&home, &["review", "--all"], "") + &run(&home, &["review"], "");
    assert!(review.contains("opening left X") && !review.contains("turned"), "{review}");
}
