//! `inarow explore` and `inarow analyze` on files, and what they leave in them.

use std::fs;

use inarow_tests::Home;
use serde_json::{Value, json};

use crate::client::{Client, assert_in_order, run};

const STUDY: &str =
    "(;RU[Renju]EV[Spring cup]XX[unknown];B[hh]C[the usual start];W[hg](;B[ig])(;B[jf]))";
const PROBLEM: &str = "(;RU[Freestyle]AB[fh][gh][hh][ih]AW[eh]PL[B];B[jh])";

fn home_with(files: &[(&str, &str)]) -> Home {
    let home = Home::new();
    files.iter().for_each(|(name, text)| fs::write(home.join(name), text).unwrap());
    home
}

fn read(home: &Home, name: &str) -> String {
    fs::read_to_string(home.join(name)).unwrap()
}

#[test]
fn a_study_is_edited_and_saved_with_all_that_it_had() {
    let home = home_with(&[("a.sgf", STUDY)]);
    let output =
        run(&home, &["explore", "a.sgf"], "next\nnext\na1\ncomment too far\ndone\nsave\ndone\n");
    assert_in_order(&output, &["the usual start", "Next: i9 j10", "not saved", "Saved as a.sgf"]);
    assert_in_order(
        &read(&home, "a.sgf"),
        &["EV[Spring cup]XX[unknown]", "(;B[jf])", "(;B[ao]C[too far])"],
    );
}

#[test]
fn the_board_and_its_help_fit_eighty_columns() {
    let output = run(&home_with(&[("a.sgf", STUDY)]), &["explore", "a.sgf"], "next\na1\nhelp\n");
    assert!(
        output.contains("Leaving") && output.lines().all(|it| it.chars().count() <= 80),
        "{output}"
    );
}

#[test]
fn saving_costs_no_file_that_the_board_does_not_hold() {
    let damaged = format!("{STUDY}(;SZ[30];B[aa])");
    let files = [("a.sgf", &*damaged), ("b.sgf", PROBLEM), ("c.txt", "h8 i9")];
    let home = home_with(&files);
    let finished = Client::start(&home, &["explore", "a.sgf"])
        .types("save\nn\nsave b.sgf\nn\nsave c.txt\n")
        .finish();
    assert_in_order(
        &finished.output,
        &["game 2 is skipped", "a.sgf may hold", "b.sgf may hold", "c.txt is no SGF file"],
    );
    assert_eq!(finished.status, Some(1));
    files.iter().for_each(|(name, text)| assert_eq!(read(&home, name), *text));
}

#[test]
fn saving_asks_before_it_drops_the_text_around_a_files_games() {
    let mails = [
        format!("From the club\n{PROBLEM}"),
        format!("{PROBLEM}\n(see you)"),
        format!("{PROBLEM} and {PROBLEM}"),
    ];
    for mail in &mails {
        let home = home_with(&[("a.sgf", mail)]);
        let finished = Client::start(&home, &["explore", "a.sgf"]).types("save\n").finish();
        assert_in_order(&finished.output, &["a.sgf may hold"]);
        assert_eq!(read(&home, "a.sgf"), *mail);
    }
    let home = home_with(&[("a.sgf", &format!("\r\n{PROBLEM}\r\n{PROBLEM}\r\n\x1a"))]);
    assert_in_order(&run(&home, &["explore", "a.sgf"], "save\n"), &["Saved as a.sgf"]);
}

#[test]
fn sgf_is_pasted_over_several_lines_and_other_peoples_text_stays_text() {
    let output = run(
        &Home::new(),
        &["explore"],
        "(;RU[Renju]\n;B[hh]C[one (1)\n\n\u{1b}[2Jtwo];W[hg])\nnext\ncopy\n",
    );
    assert_in_order(&output, &["one (1)", "[2Jtwo", "\nh8\n"]);
    assert!(!output.contains('\u{1b}'));
}

#[test]
fn the_board_lists_what_other_games_played_and_opens_them() {
    let home = home_with(&[("g.sgf", "(;RU[Renju]PB[ada]PW[bob]RE[W+];B[hh];W[gh];B[aa])")]);
    let arguments = ["explore", "--rules", "renju", "--moves", "h8", "--games", "g.sgf"];
    let output = run(&home, &arguments, "played\nsee 1\n");
    assert_in_order(
        &output,
        &["Here in 1 game", "h9", "100%", "see 1  ada v bob, W+", "[move 1 of 3]"],
    );
}

#[test]
fn a_problem_is_analysed_at_its_start_and_a_game_at_its_end() {
    let home = home_with(&[("p.sgf", PROBLEM), ("a.sgf", STUDY)]);
    let ask = |flags: &[&str]| -> Value {
        run(&home, &[&["analyze", "--json", "--nodes", "3000"], flags].concat(), "")
            .parse()
            .unwrap()
    };
    let problem = ask(&["p.sgf", "--lines", "2"]);
    assert_eq!(
        (&problem["o"], &problem["turn"], &problem["moves"]),
        (&json!(["e8"]), &json!("x"), &Value::Null)
    );
    let first = &problem["lines"][0];
    assert_eq!((&first["moves"], &first["outcome"]), (&json!(["j8"]), &json!("win")));
    assert_eq!(ask(&["a.sgf"])["moves"], json!(["h8", "h9", "i9"]));
    assert_eq!(ask(&["a.sgf", "--move", "1"])["moves"], json!(["h8"]));
    let defences = ask(&["--moves", "a1 b2 b1", "--defences"]);
    assert_eq!(
        (&defences["threat"], &defences["cells"]),
        (&json!(["c1"]), &json!({"c1": {"outcome": "draw"}}))
    );
}

#[test]
fn a_report_and_a_review_write_trees() {
    let home =
        home_with(&[("a.sgf", &format!("{STUDY}{PROBLEM}")), ("g.txt", "tictactoe\nb2 b1 a1")]);
    run(&home, &["report", "a.sgf", "--sgf", "out.sgf"], "");
    assert_in_order(
        &read(&home, "out.sgf"),
        &["XX[unknown]", "the usual start", "(;B[jf])", "AB[fh][gh]"],
    );
    run(&home, &["review", "g.txt", "--sgf", "r.sgf"], "");
    assert_in_order(
        &read(&home, "r.sgf"),
        &["1 blunder", "(;W[ba]C[blunder: b1 throws", "BM[2]", "(;W[ac];B["],
    );
    assert_eq!(
        Client::start(&home, &["review", "r.sgf", "--sgf", "r.sgf"]).finish().status,
        Some(2)
    );
}

#[cfg(unix)]
mod on_a_terminal {
    use super::*;
    use crate::screen::{after, on_terminal};

    #[test]
    fn ctrl_c_stops_the_analysis_and_then_asks_before_it_drops_work() {
        let home = Home::new();
        let mut terminal = on_terminal(&home, r#""$0" explore --rules renju && echo has left"#);
        after(&mut terminal, "plies deep", "h8\r");
        after(&mut terminal, "The best moves for O", "\x03");
        after(&mut terminal, "Stopped.", "\x03");
        after(&mut terminal, "Your work is not saved", "y\r");
        after(&mut terminal, "has left", "");
    }

    #[test]
    fn work_outlives_a_terminal_that_is_lost() {
        let home = Home::new();
        let mut terminal = on_terminal(&home, r#"echo "pid $$ "; exec "$0" explore --rules renju"#);
        after(&mut terminal, "pid ", "");
        let pid = after(&mut terminal, " ", "");
        after(&mut terminal, "X to move > ", "h8\r");
        after(&mut terminal, "O to move > ", "");
        assert!(
            home.command("sh")
                .args(["-c", &format!("kill -HUP {pid}")])
                .status()
                .unwrap()
                .success()
        );
        after(&mut terminal, "your unsaved work is in ", "");
        let path = after(&mut terminal, "\r\n", "");
        assert!(fs::read_to_string(path).unwrap().ends_with(";B[hh])\n"));
    }

    #[test]
    fn analyze_goes_on_until_ctrl_c_and_prints_what_it_found() {
        let home = Home::new();
        let mut terminal =
            on_terminal(&home, r#"exec "$0" analyze --rules renju --moves h8 --lines 2"#);
        after(&mut terminal, "plies deep", "\x03");
        after(&mut terminal, "O to move after h8", "");
        after(&mut terminal, "\nB ", "");
    }
}
