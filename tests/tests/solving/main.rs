//! `solve`, `tree` and `analyze`, through the real binary.

mod analyze;
mod manual;
mod rule_sets;
mod solve;
mod tree;

use std::process::Output;

use inarow_tests::{Home, inarow};
use serde_json::Value;

/// What a finished command left.
struct Run {
    status: Option<i32>,
    out: String,
    errors: String,
}

impl Run {
    fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }
}

/// Runs a command line, whose words are split at spaces outside single quotes.
fn run_in(home: &Home, line: &str) -> Run {
    let words = line.split('\'').enumerate().flat_map(|(index, part)| {
        if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
    });
    let Output { status, stdout, stderr } = home.command(inarow()).args(words).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: status.code(), out: text(stdout), errors: text(stderr) }
}

fn run(line: &str) -> Run {
    run_in(&Home::new(), line)
}

/// Runs a command that must succeed, with nothing on standard error.
fn succeed(line: &str) -> Run {
    let run = run(line);
    assert_eq!((run.status, run.errors.as_str()), (Some(0), ""), "{line}");
    run
}

/// The one object that a command prints with `--json`.
fn ask(line: &str) -> Value {
    let [answer] = succeed(&format!("{line} --json")).json_lines().try_into().unwrap();
    answer
}

#[test]
fn bad_flags_get_status_2_and_their_cause() {
    for (line, cause) in [
        ("solve --moves 'b2 b2'", "move 2: b2 is already taken"),
        ("tree --moves d1", "d1 is off the board"),
        ("analyze --moves 'b2 oops'", "'oops' is not a cell"),
        ("solve --moves 'a1 a2 b1 b2 c1 c2'", "the game is over before c2"),
        ("solve --rules 3,3,4", "no longer than the board's longer side"),
        ("solve --timeout nan", "seconds above 0"),
        ("solve --threads 0", "1..=256"),
        ("solve --memory 0", "--memory"),
        ("analyze --exact --movetime 5", "cannot be used with"),
        ("analyze --positions absent.jsonl", "cannot read absent.jsonl"),
    ] {
        let run = run(line);
        assert_eq!((run.status, run.out.as_str()), (Some(2), ""), "{line}");
        assert!(run.errors.contains(cause), "{line}: {}", run.errors);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_search_does_not_depend_on_the_first_threads_stack() {
    let script =
        r#"ulimit -s 128; exec "$0" analyze --rules gomoku --moves h8i9 --nodes 3000 --threads 1"#;
    let home = Home::new();
    assert!(
        home.command("sh").args(["-c", script]).arg(inarow()).output().unwrap().status.success()
    );
}
