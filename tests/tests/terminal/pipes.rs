//! Games against the bot from a script, and commands that cannot start.

use std::io::Write;
use std::net::TcpListener;

use inarow_tests::{Home, ServerProcess};

use crate::client::{Client, assert_in_order, run};

#[test]
fn typos_cost_nothing_and_the_winning_line_is_marked() {
    let output = run(&Home::new(), &["play", "--moves", "a1 a2 b1 b2"], "what\nb2\n\nz9\nC 1\r\n");
    let board = "  1 [X][X][X]\n  2  O  O  .\n";
    let parts =
        ["3 in a row wins", "'what' is not", "already taken", "off the board", board, "You win"];
    assert_in_order(&output, &parts);
    assert!(!output.contains('\x1b'));
}

#[test]
fn a_seed_repeats_a_game_and_seeds_differ() {
    let game = |seed: u32| {
        run(&Home::new(), &["play", "--side", "o", "--seed", &seed.to_string()], "1\n2\n3\n4\n5\n")
    };
    let first = game(1);
    assert_eq!(game(1), first);
    assert!((2..10).any(|seed| game(seed) != first));
}

#[test]
fn a_rematch_swaps_sides_and_keeps_the_score() {
    let output = run(&Home::new(), &["play"], "resign\nrematch\nresign\nquit\nhelp\n");
    assert_in_order(&output, &["You are X", "You resign", "You are O", "Score: you 0, bot 2."]);
    assert!(!output.contains("Between games"), "a line after quit was read");
}

#[test]
fn a_remote_servers_bot_can_be_played() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &["--memory"]);
    let output = run(&home, &["play", "--server", &server.address().to_string()], "a1\n");
    assert_in_order(&output, &["You play a1", "bot plays b2"]);
}

#[test]
fn wrong_usage_is_status_2_with_the_cause() {
    for (arguments, cause) in [
        (&["play", "--moves", "a1 a1"][..], "move 2: a1 is already taken"),
        (&["play", "--moves", "h8"], "on 3,3,3"),
        (&["--rules", "4,4,3", "--moves", "h8"], "on 4,4,3"),
        (&["play", "--moves", "a1 a2 b1 b2 c1"], "that game is over"),
        (&["play", "--level", "9"], "not a level"),
        (&["play", "gomoku"], "write --rules gomoku"),
        (&["renju"], "write --rules renju"),
        (&["play", "--swap2"], "add --rules standard"),
        (&["play", "--name", " "], "1 to 24 characters"),
        (&["join", "two words"], "not an address"),
        (&["review"], "no game yet"),
        (&["review", "7"], "no game 7"),
        (&["review", "missing.sgf"], "missing.sgf"),
    ] {
        let finished = Client::start(&Home::new(), arguments).finish();
        assert!(finished.status == Some(2) && finished.errors.contains(cause), "{finished:#?}");
    }
}

#[test]
fn something_that_is_no_inarow_server_is_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (home, address) = (Home::new(), listener.local_addr().unwrap().to_string());
    let mut client = Client::start(&home, &["join", &address]);
    let (mut stream, _) = listener.accept().unwrap();
    stream.write_all(b"SSH-2.0-\x1b[2J\r\n").unwrap();
    let finished = client.finish();
    assert_eq!(finished.status, Some(1));
    assert_in_order(&finished.errors, &[&address, "does not speak inarow's TLS"]);
}

#[test]
fn that_x_is_favoured_is_said_in_the_first_run_alone() {
    let home = Home::new();
    let is_told = || run(&home, &["play", "--rules", "gomoku"], "").contains("favour X");
    assert_eq!([is_told(), is_told()], [true, false]);
}
