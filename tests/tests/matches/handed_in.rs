//! A folder as students really fill it: each entry runs or has its cause named, and stops no other.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Lab, each, players};

const STUDENT: &str = include_str!("student.py");
const LONG: &str = "martinezgarciaana_123456_7890123_tictactoe_bot";

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn executable(lab: &Lab, name: &str, bytes: impl AsRef<[u8]>) {
    lab.write(name, bytes);
    fs::set_permissions(lab.0.join(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
}

/// Gives the name of each entry, and words of its problem if it has one.
fn fill(lab: &Lab) -> Vec<(String, &'static str)> {
    let notebook = json!({"cells": [{"cell_type": "code", "source": "!pip install x"},
        {"cell_type": "code", "source": STUDENT}]});
    lab.write("class/ada.py", format!("import random; random.choice\n{STUDENT}"));
    lab.write("class/ada.docx", "an essay");
    lab.write("class/bad.zip", "no archive");
    lab.write("class/cy.cpp", "int main() {}");
    lab.write("class/dee.ipynb", notebook.to_string());
    lab.write(
        "class/eli/hw.zip",
        zipped(&[("hw/README.md", ""), ("hw/src/mine.py", STUDENT), ("__MACOSX/a.py", "")]),
    );
    executable(lab, "class/mac", [0xcf, 0xfa, 0xed, 0xfe, 12, 0, 0, 1]);
    lab.write(format!("class/{LONG}.py"), STUDENT);
    lab.write(format!("class/{LONG}-1.py"), STUDENT);
    executable(lab, "class/odd", "#!/usr/bin/env no-such-language\n");
    lab.write("class/oops.py", "def choose(:\n");
    lab.write("class/pbrain-five.py", "");
    lab.write("class/random.py", format!("import random; random.choice\n{STUDENT}"));
    lab.write(
        "class/zed.zip",
        zipped(&[("bot.py", &format!("import helper\n{STUDENT}")), ("helper.py", "")]),
    );
    executable(lab, "class/zoe.py", format!("#!/opt/homebrew/bin/python3\n{STUDENT}"));
    let (long, longer) = (LONG.to_owned(), format!("{LONG}-1"));
    let rows = [
        ("ada.docx", "a .docx file"),
        ("ada", ""),
        ("bad", "cannot be unpacked"),
        ("cy", "must be compiled"),
        ("dee", ""),
        ("eli", ""),
        ("mac", "built for macOS"),
        (&longer, ""),
        (&long, ""),
        ("odd", "needs no-such-language"),
        ("oops", "oops.py:1: SyntaxError"),
        ("five", "five in a row"),
        ("random", ""),
        ("zed", ""),
        ("zoe", ""),
    ];
    rows.map(|(name, problem)| (name.to_owned(), problem)).into()
}

#[test]
fn every_entry_is_graded_or_told_why_not() {
    let lab = Lab::default();
    let expected = fill(&lab);
    for mode in ["", "--trust"] {
        let flags = "--sample 6 --movetime 20000 --csv class/grades.csv --pages pages --json";
        let said = lab.run(&format!("check --players class {flags} {mode}"), 1);
        let cards: Vec<Value> =
            said.out.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        assert_eq!(each(&cards, "name"), json!(Vec::from_iter(expected.iter().map(|it| &it.0))));
        for (card, (_, words)) in cards.iter().zip(&expected) {
            let problem = card["problem"].as_str().unwrap_or_default();
            assert!(problem.contains(words) && problem.is_empty() == words.is_empty(), "{card}");
            assert!(!words.is_empty() || card["positions"] == 6, "{card}");
        }
    }
    let grades = lab.read("class/grades.csv");
    assert_eq!(grades.lines().count(), 1 + expected.len());
    assert!(grades.contains(&format!("\n{LONG},class/{LONG}.py,6,")), "{grades}");
    assert!(grades.contains("\ncy,class/cy.cpp,0,0,0,0,6,0.0,,it is source code"), "{grades}");
    let page = lab.read("pages/zed.html");
    assert!(page.contains("class=\"bad\"") && !page.contains("zoe") && !page.contains("<script"));
    assert!(lab.read("pages/mac.html").contains("The problem: it "));
}

#[test]
fn a_match_goes_on_without_those_that_cannot_play() {
    let lab = Lab::default();
    fill(&lab);
    let line = "match --players class --gauntlet --games 1 --movetime 20000 --out g";
    let summary = lab.summary(line);
    let left_out = each(summary["left_out"].as_array().unwrap(), "name");
    assert_eq!(left_out, json!(["ada.docx", "bad", "cy", "mac", "odd", "five"]));
    assert_eq!(players(&summary, "forfeits"), json!([0, 0, 0, 0, 0, 1, 0, 0, 0]));
    assert_eq!(players(&lab.summary("report g"), "name"), players(&summary, "name"));
}

#[test]
fn a_late_mended_or_withdrawn_entry_changes_only_its_own_games() {
    let lab = Lab::default();
    for entry in ["ada.py", "bo/bot.py", "bo/helper.py", "cy.py", "dee.py"] {
        lab.script(&format!("class/{entry}"), "return free[0]");
    }
    let line = "match --players class --rules 7,6,4 --games 2 --out g --resume";
    let without = |names: &[&str]| {
        let is_theirs =
            |line: &&str| names.iter().any(|name| line.contains(&format!("\"{name}\"")));
        Vec::from_iter(lab.read("g").lines().filter(|line| !is_theirs(line)).map(String::from))
    };
    lab.run(line, 0);
    let kept = without(&["bo", "dee"]);
    lab.write("class/bo/helper.py", "# mended");
    lab.script("class/al.py", "return free[-1]");
    fs::remove_file(lab.0.join("class/dee.py")).unwrap();
    let errors = lab.run(line, 0).errors;
    assert!(
        errors.contains("bo has changed, dee is gone, so 10 games moved to g.replaced"),
        "{errors}"
    );
    assert_eq!((kept.len(), without(&["bo", "al"])), (2, kept));
    let report = lab.summary("report g");
    assert_eq!((&report["games"], lab.games("g.replaced").len()), (&json!(12), 10));
    assert_eq!(report["players"].as_array().unwrap().len(), 4);

    let settled = lab.read("g");
    assert_eq!((lab.run(line, 0).errors, lab.read("g")), (String::new(), settled.clone()));
    lab.script("class/cy.py", "return free[1]");
    lab.refuses(&format!("{line} --movetime 50"), "a different match");
    lab.script("other/eve.py", "return free[0]");
    lab.refuses(&(line.replace("class", "other") + " random"), "none of these entries");
    assert_eq!(lab.read("g"), settled);
}

#[test]
fn a_print_before_a_move_on_its_line_costs_no_game_and_one_of_a_move_is_no_move() {
    let lab = Lab::default();
    lab.script("joined.py", "print('thinking', end=' '); return free[0]");
    lab.script(
        "tells.py",
        "print('not', json.dumps({'type': 'move', 'cell': 'z9'})); return free[0]",
    );
    let summary = lab
        .summary("match script:joined.py script:tells.py,movetime=20000 --games 4 --movetime 1500");
    assert_eq!(players(&summary, "forfeits"), json!([0, 0]));
}

#[test]
fn two_hundred_play_all_against_all() {
    let field = Vec::from_iter((0..200).map(|number| format!("random,name=p{number}"))).join(" ");
    assert_eq!(Lab::default().summary(&format!("match {field} --games 1"))["games"], 19_900);
}
