//! Engines that crash, hang, cheat, flood or are merely odd.

use serde_json::json;

use crate::support::{Lab, each, players};

const GAMES: &str = "random --rules 7,6,5 --games 2 --concurrency 1 --seed 1 --out g";

#[test]
fn a_faulty_engine_forfeits_every_game_for_the_true_reason() {
    for (engine, time, reason, story) in [
        ("@crash", "--movetime 20000", "crash", "having said: out of [31mcheese"),
        ("@taken", "--movetime 20000", "illegal", "which is taken"),
        ("@outside", "--movetime 20000", "illegal", "-1,3, which is off the board"),
        ("@refuse", "--movetime 86000000", "illegal", "having said: ERROR no"),
        ("@mute", "--startup 100", "time", "did not answer RECTSTART 7,6 in 100 ms"),
        ("@stuck", "--movetime 50 --margin 10", "time", "no move in 60 ms"),
        ("@ponder", "--clock 0.2+0.01 --margin 100", "time", "no move in"),
    ] {
        let lab = Lab::default();
        let summary = lab.summary(&format!("match {engine} {GAMES} {time}"));
        assert_eq!(players(&summary, "forfeits"), json!([2, 0]), "{engine}");
        assert_eq!(each(&lab.games("g"), "reason"), json!([reason, reason]), "{engine}");
        let fault = lab.games("g")[1]["fault"].to_string();
        assert!(fault.contains(story), "{engine}: {fault}");
    }
}

#[test]
fn an_engine_that_is_only_odd_forfeits_nothing() {
    for engine in ["@odd", "@one_game", "@deaf", "@plain,board=yes"] {
        let summary = Lab::default().summary(&format!("match {engine} {GAMES} --movetime 20000"));
        assert_eq!(
            (&summary["games"], players(&summary, "forfeits")),
            (&json!(2), json!([0, 0])),
            "{engine}"
        );
    }
}

#[test]
fn an_engines_input_stays_open_after_end() {
    let lab = Lab::default();
    lab.run(&format!("match @tidy {GAMES} --movetime 20000"), 0);
    assert_eq!(lab.read("input"), "open");
}

#[test]
fn start_up_is_on_no_clock() {
    let line = "match @slow_start random --rules 7,6,5 --games 1 --movetime 1 --margin 1000";
    assert_eq!(players(&Lab::default().summary(line), "forfeits"), json!([0, 0]));
}

#[test]
fn a_script_that_ends_without_playing_is_told_what_it_lacks() {
    let lab = Lab::default();
    for (source, is_told) in [("def choose(game): pass", true), ("raise SystemExit(3)", false)] {
        lab.write("bot.py", source);
        let output = lab.run("match script:bot.py random --games 1 --startup 60000", 0);
        assert_eq!(output.errors.contains("inarow.run(choose)"), is_told, "{}", output.errors);
    }
}

#[test]
fn a_late_move_reaches_no_later_game() {
    let lab = Lab::default();
    lab.run(&format!("match @late_once {GAMES} --movetime 1000"), 0);
    let games = lab.games("g");
    assert_eq!(games[0]["reason"], "time");
    assert!(games[1]["fault"].is_null(), "{}", games[1]);
}

#[test]
fn an_endless_flood_loses_on_time_and_leaves_a_small_log() {
    let lab = Lab::default();
    lab.run(&format!("match @flood,info.style=wild {GAMES} --movetime 100 --log logs"), 0);
    assert_eq!(each(&lab.games("g"), "reason"), json!(["time", "time"]));
    let log = lab.read("logs/1-flood-1.log");
    for line in ["# game 2: random is X", "> INFO style wild", "> INFO max_memory 67108864", "< OK"]
    {
        assert!(log.contains(line), "{line}");
    }
    assert!(log.len() < 1 << 20, "{}", log.len());
}

#[test]
fn an_engine_that_refuses_the_board_ends_the_match_and_a_forfeit_can() {
    let lab = Lab::default();
    lab.refuses(&format!("match @small {GAMES}"), "the board is too large");
    for (engine, reason) in [("crash", "crash"), ("taken", "illegal")] {
        let lab = Lab::default();
        let line = format!("match @{engine} {GAMES} --movetime 20000 --stop-on-forfeit");
        let errors = lab.run(&line, 1).errors;
        assert!(
            errors.contains(&format!("error: {engine} forfeits game 1 ({reason})")),
            "{errors}"
        );
        assert_eq!(lab.games("g").len(), 1);
    }
}

#[cfg(unix)]
#[test]
fn a_game_that_cannot_be_written_ends_the_match_with_the_cause() {
    let home = inarow_tests::Home::new();
    let script = r#"trap '' XFSZ; ulimit -f 0; exec "$0" match random random --out games.jsonl"#;
    let output = home.command("sh").args(["-c", script]).arg(inarow_tests::inarow()).output();
    let errors = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(errors.contains("error: cannot write to games.jsonl: File too large"), "{errors}");
}

#[cfg(target_os = "linux")]
#[test]
fn no_engine_or_child_of_one_outlives_the_runner_however_it_ends() {
    use crate::support::until;

    let is_alive = |pid: &str| {
        std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
    };
    for (signal, status) in [("INT", Some(1)), ("TERM", Some(1)), ("KILL", None)] {
        let lab = Lab::default();
        let mut runner = lab.start(&format!("match @family {GAMES} --movetime 600000"));
        until(|| lab.0.join("pids").exists());
        let pids = lab.read("pids");
        assert!(pids.split(' ').all(is_alive));
        inarow_tests::signal(runner.0.id(), signal);
        assert_eq!(runner.0.wait().unwrap().code(), status);
        until(|| !pids.split(' ').any(is_alive));
        assert_eq!(lab.read("g"), "", "a game that was cut short is no game");
    }
}
