//! The programs of a folder, which are confined.

mod interpreters;
mod limits;
mod reach;

use std::process::Command;

use inarow_tests::skip;
use landlock::{ABI, Access, CompatLevel, Compatible, Ruleset, RulesetAttr, Scope};
use serde_json::Value;

use crate::support::Lab;

/// One game for each two of the folder `class` and a random player.
const MATCH: &str = "match random --players class --games 1 --movetime 30000 \
    --startup 60000 --json --out g --log logs";

/// A lab, if this kernel confines all that the tests try.
fn lab() -> Option<Lab> {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    if strict.scope(Scope::from_all(ABI::V6)).is_err() {
        skip("Linux 6.12 with Landlock");
        return None;
    }
    Some(Lab::default())
}

/// Runs a command like `MATCH`, and gives the fault of each game that has one.
#[track_caller]
fn faults(lab: &Lab, command: &mut Command) -> Vec<String> {
    let _ = std::fs::remove_file(lab.0.join("g"));
    let _ = std::fs::remove_dir_all(lab.0.join("logs"));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let games = lab.games("g");
    assert!(!games.is_empty());
    games
        .iter()
        .filter_map(|game| game.get("fault").and_then(Value::as_str))
        .map(Into::into)
        .collect()
}

#[track_caller]
fn plays_cleanly(lab: &Lab, command: &mut Command) {
    assert_eq!(faults(lab, command), [""; 0]);
}

/// Writes a script that runs these lines before it plays.
fn script_after(lab: &Lab, name: &str, lines: &str) {
    lab.script(name, "return free[0]");
    lab.write(name, format!("import os, sys\n{lines}\n{}", lab.read(name)));
}

/// Lines of Python that end the script unless each statement is refused, or under `--trust`, where
/// the environment has `TRUSTED`, unless each works.
fn refused(statements: &[&str]) -> String {
    format!(
        "for statement in {statements:?}:
    try: exec(statement)
    except PermissionError: assert 'TRUSTED' not in os.environ, 'refused: ' + statement
    else: assert 'TRUSTED' in os.environ, 'allowed: ' + statement"
    )
}

/// Plays confined, and then with `--trust`, which shows that only the confinement was in the way.
#[track_caller]
fn plays_both_ways(lab: &Lab, command: impl Fn(&str) -> Command) {
    plays_cleanly(lab, &mut command(MATCH));
    plays_cleanly(lab, command(&format!("{MATCH} --trust")).env("TRUSTED", "1"));
}
