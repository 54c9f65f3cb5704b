//! Other programs' files, through the real binary.

use std::fs;

use inarow_tests::{Home, inarow};
use serde_json::{Value, json};

/// One game, which bo won as O without a line.
const ONE_GAME: [(&str, &str); 4] = [
    (
        "g.jsonl",
        r#"{"game":1,"rules":"6,6,5","x":"ann","o":"bo","moves":["c3","d3","b2","d4"],"result":"o","reason":"time"}"#,
    ),
    ("g.sgf", "(;GM[4]SZ[6]PB[ann]PW[bo]RE[W+T];B[cc];W[dc];B[bb];W[dd])"),
    (
        "judge.psq",
        "Piskvorky 6x6, 11:11, 0\n3,3,0\n4,3,0\n2,2,0\n4,4,2100\nann.zip\nbo.zip\n-1\n1,Freestyle1\n",
    ),
    (
        "playok.txt",
        "[Black \"bo\"]\n[White \"ann\"]\n[GameType \"61,6\"]\n\n1. c3 d3 2. b2 black 3. d4 1-0\n",
    ),
];

/// Standard output and standard error. The line is split at spaces.
#[track_caller]
fn run(home: &Home, line: &str, status: i32) -> (String, String) {
    let output = home.command(inarow()).args(line.split(' ')).output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{line}: {errors}");
    (out, errors)
}

fn home_with(files: &[(&str, &str)]) -> Home {
    let home = Home::new();
    files.iter().for_each(|(name, text)| fs::write(home.join(name), text).unwrap());
    home
}

/// Each player's name and wins, as `report` counts them.
#[track_caller]
fn wins(home: &Home, files: &str) -> Value {
    let summary: Value =
        serde_json::from_str(&run(home, &format!("report {files} --json"), 0).0).unwrap();
    let players = summary["players"].as_array().unwrap().iter();
    players.map(|player| (player["name"].as_str().unwrap(), player["wins"].clone())).collect()
}

#[track_caller]
fn reviewed_cells(home: &Home, arguments: &str) -> Value {
    let verdicts = run(home, &format!("review {arguments} --json"), 0).0;
    verdicts
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["cell"].clone())
        .collect()
}

#[test]
fn review_and_report_agree_on_the_winner_in_every_format() {
    let home = home_with(&ONE_GAME);
    for (name, _) in ONE_GAME {
        let (review, warnings) = run(&home, &format!("review {name}"), 0);
        assert!(review.contains("ann (X) against bo (O)") && review.contains("O won"), "{review}");
        assert!(warnings.lines().all(|line| line.contains("--rules")), "{warnings}");
        assert_eq!(run(&home, &format!("review {name} --rules 6,6,5"), 0).1, "");
        assert_eq!(wins(&home, name), json!({"ann": 0, "bo": 1}), "{name}");
    }
}

#[test]
fn an_empty_file_or_an_unfinished_game_adds_nothing_to_a_report() {
    let home = home_with(&[ONE_GAME[0], ("empty", ""), ("open.sgf", "(;PB[ann]PW[cy];B[cc])")]);
    assert_eq!(wins(&home, "empty open.sgf g.jsonl"), json!({"ann": 0, "bo": 1}));
}

#[test]
fn a_list_of_moves_is_reviewed() {
    let home = home_with(&[("list", "1. b2 a1\r\n2. c3\r\n")]);
    assert_eq!(reviewed_cells(&home, "list"), json!(["b2", "a1", "c3"]));
}

#[test]
fn another_format_gets_one_line_that_lists_ours() {
    let home = home_with(&[("games.xml", "<games>\n<game><move>h8 i9</move></game>\n</games>")]);
    for command in ["review", "report"] {
        let (out, errors) = run(&home, &format!("{command} games.xml"), 2);
        assert!(out.is_empty() && errors.lines().count() == 1, "{errors}");
        assert!(errors.contains("SGF, PSQ") && !errors.contains("JSON"), "{errors}");
    }
}

#[test]
fn rows_count_the_same_way_in_and_out() {
    let game = r#"{"game":1,"rules":"6,6,5,renju","x":"a","o":"b","moves":["c2"],"result":"x","reason":"resign"}"#;
    let home = home_with(&[("g.jsonl", game)]);
    for (flag, written) in [("", ";B[ce])"), (" --rows down", ";B[cb])")] {
        run(&home, &format!("report g.jsonl --sgf g.sgf{flag}"), 0);
        let sgf = fs::read_to_string(home.join("g.sgf")).unwrap();
        assert!(sgf.contains("RU[Renju]") && sgf.contains(written), "{sgf}");
        assert_eq!(reviewed_cells(&home, &format!("g.sgf{flag}")), json!(["c2"]));
    }
}

#[test]
fn an_export_spoils_neither_another_nor_what_is_read() {
    let home = home_with(&ONE_GAME);
    run(&home, "report g.jsonl --sgf out --pgn ./out", 2);
    assert!(!home.join("out").exists());
    run(&home, "report g.sgf --sgf ./g.sgf", 2);
    assert_eq!(fs::read_to_string(home.join("g.sgf")).unwrap(), ONE_GAME[1].1);
}

#[test]
fn a_name_is_one_player_however_its_accent_is_written() {
    let home = home_with(&[(
        "g.sgf",
        "(;PB[Zo\u{eb}]PW[bo]RE[B+R];B[aa])(;PB[Zoe\u{308}]PW[bo]RE[B+R];B[bb])",
    )]);
    assert_eq!(wins(&home, "g.sgf"), json!({"Zo\u{eb}": 2, "bo": 0}));
}
