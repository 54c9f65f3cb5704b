//! `pbrain-inarow` as a process.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use inarow_tests::pbrain;
use serde_json::json;

use crate::support::{Lab, Running, each, players};

fn start(lab: &Lab, commands: &str) -> Running {
    let mut command = lab.0.command(pbrain());
    let mut brain = Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    brain.0.stdin.as_mut().unwrap().write_all(commands.as_bytes()).unwrap();
    brain
}

#[test]
fn each_move_comes_after_its_messages_and_no_line_does_harm() {
    let lab = Lab::default();
    let long = "x".repeat(2_000_000);
    let mut brain =
        start(&lab, &format!("INFO folder {long}\rinfo max_node 500\n\nSTART 20\r\nTURN 19,0"));
    drop(brain.0.stdin.take());
    let mut text = String::new();
    brain.0.stdout.take().unwrap().read_to_string(&mut text).unwrap();
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split([' ', ',']).collect()).collect();
    let [ok, .., shown, cell] = &lines[..] else { panic!("{text}") };
    assert_eq!([ok[0], shown[0]], ["OK", "MESSAGE"]);
    assert_eq!([shown[1], shown[3], shown[5], shown[7]], ["depth", "ev", "n", "n/ms"]);
    assert!(
        cell.len() == 2 && cell.iter().all(|number| number.parse::<u8>().unwrap() < 20),
        "{text}"
    );
    assert!(brain.0.wait().unwrap().success());
}

#[test]
fn stop_ends_one_search_with_its_move_and_end_ends_the_next_with_none() {
    let lab = Lab::default();
    let mut brain = start(&lab, "START 15\nINFO timeout_turn 86000000\nTURN 7,7\n");
    let mut lines = BufReader::new(brain.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut input = brain.0.stdin.take().unwrap();
    input.write_all(b"yxstop\nRESTART\nTURN 7,7\n").unwrap();
    assert!(lines.any(|line| line.contains(',')));
    let depth =
        |line: &str| line.strip_prefix("MESSAGE depth ")?.split_once('-')?.0.parse::<u8>().ok();
    assert!(lines.any(|line| depth(&line) > Some(3)), "the next search goes on");
    input.write_all(b"END\n").unwrap();
    assert!(lines.all(|line| line.starts_with("MESSAGE")));
    assert!(brain.0.wait().unwrap().success());
}

#[test]
fn held_to_a_node_count_it_repeats_its_games_and_beats_random_moves() {
    let lab = Lab::default();
    for (file, options) in [("turns", ""), ("boards", ",board=yes,memory=32")] {
        let line =
            format!("match @inarow,nodes=500{options} random --rules 12,9,5 --games 4 --seed 1");
        assert_eq!(players(&lab.summary(&format!("{line} --out {file}")), "wins"), json!([4, 0]));
    }
    assert_eq!(each(&lab.games("turns"), "moves"), each(&lab.games("boards"), "moves"));
}
