//! Matches whose results would mislead, unless the runner mends them or says so.

use serde_json::json;

use crate::support::{Lab, players};

#[test]
fn printing_for_debugging_forfeits_nothing() {
    for print in
        ["{'alpha': n}", "json.dumps({'type': 'move', 'n': n})", "json.dumps({'type': 'ping'})"]
    {
        let lab = Lab::default();
        lab.script("mine.py", &format!("[print({print}) for n in range(5000)]; return free[0]"));
        let summary = lab.summary("match script:mine.py bot --games 1 --movetime 20000");
        assert_eq!(players(&summary, "forfeits"), json!([0, 0]), "{print}");
    }
}

#[test]
fn a_refused_move_is_told_with_its_reason() {
    let lab = Lab::default();
    lab.script("mine.py", "return 'the middle'");
    let errors = lab.run("match script:mine.py bot --games 1 --movetime 1000", 0).errors;
    assert!(errors.contains("(illegal): its move was refused: 'the middle' is not"), "{errors}");
}

#[test]
fn with_a_folder_its_own_program_plays() {
    let lab = Lab::default();
    lab.script("bot.py", "return free[1]");
    lab.script("ada/bot.py", "return free[0]");
    lab.script("gus/other.py", "return free[0]");
    let line =
        "match script:bot.py,dir=ada script:bot.py,dir=gus --games 1 --movetime 20000 --out g";
    assert!(lab.run(line, 0).errors.contains("gus has no bot.py"));
    let game = &lab.games("g")[0];
    assert_eq!(
        json!([game["x"], game["o"], game["moves"][0]]),
        json!(["ada/bot.py", "gus/bot.py", "a1"])
    );
}

#[test]
fn the_same_games_again_decide_no_test_and_end_the_match() {
    let lab = Lab::default();
    lab.script("first.py", "return free[0]");
    lab.script("next.py", "return free[len(moves) == 0]");
    let line = "match script:first.py script:next.py --sprt 0,100 --movetime 20000";
    let said = lab.run(line, 0);
    assert!(said.errors.contains("REPEAT") && said.out.contains("SPRT: undecided"), "{}", said.out);
    assert!(said.out.starts_with("400 games") && !said.out.contains('±'), "{}", said.out);
}

#[test]
fn another_rule_and_time_taken_from_the_margin_draw_warnings() {
    let line =
        "match @ponder,info.rule=1 random --rules gomoku --games 1 --draw-after 2 --empty-board";
    let errors = Lab::default().run(&format!("{line} --movetime 20 --margin 20000"), 0).errors;
    assert!(errors.contains("--rules standard") && errors.contains("times its time"), "{errors}");
}

#[cfg(unix)]
#[test]
fn a_program_that_cannot_be_run_as_written_is_told_what_to_type() {
    let lab = Lab::default();
    lab.write("bot.js", "");
    lab.refuses("match script:bot.js bot", "write script:node,arg=bot.js");
    let output = lab.command("match bot").arg("script:sh bot.sh -x").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("script:sh,arg=bot.sh,arg=-x"));
}

#[cfg(unix)]
mod signals {
    use std::time::Duration;

    use inarow_tests::signal;

    use super::*;
    use crate::support::{Running, until};

    fn waiting_for_a_move(lab: &Lab, flags: &str) -> Running {
        let runner = lab.start(&format!("match @waiting random --rules 7,6,5 --out g {flags}"));
        until(|| lab.0.join("asked").exists());
        runner
    }

    #[test]
    fn a_signal_that_reaches_the_engine_first_stores_no_crash() {
        let lab = Lab::default();
        let mut runner = waiting_for_a_move(&lab, "--games 1 --movetime 60000");
        // Both go in one shell, so that a busy machine cannot part them by much.
        let both = format!("kill {}; sleep 0.1; kill {}", lab.read("asked"), runner.0.id());
        assert!(lab.0.command("sh").args(["-c", &both]).status().unwrap().success());
        assert_eq!((runner.0.wait().unwrap().code(), lab.read("g")), (Some(1), String::new()));
    }

    #[test]
    fn a_pause_is_charged_to_nobody() {
        let lab = Lab::default();
        let mut runner = waiting_for_a_move(&lab, "--games 1 --clock 2+1 --margin 0");
        signal(runner.0.id(), "STOP");
        // The pause is what is tested, and has to outlast the clock.
        std::thread::sleep(Duration::from_millis(2500));
        signal(runner.0.id(), "CONT");
        lab.write("go", "");
        assert!(runner.0.wait().unwrap().success());
        let game = &lab.games("g")[0];
        assert!(
            game["time"]["x"]["longest_ms"].as_f64() < Some(2000.0) && game["fault"].is_null(),
            "{game}"
        );
    }
}

#[test]
fn an_engine_in_its_margin_is_told_of_no_time_below_zero() {
    let lab = Lab::default();
    let line = "match @ponder random --rules 7,6,5 --games 1 --draw-after 3 --empty-board";
    lab.run(&format!("{line} --clock 0.01 --margin 20000 --concurrency 1 --log l"), 0);
    assert!(lab.read("l/1-ponder-1.log").contains("INFO time_left 0\n"));
}

#[test]
fn each_players_fault_is_told_and_none_twice() {
    let lab = Lab::default();
    ["ada", "gus"].iter().for_each(|name| lab.script(&format!("class/{name}.py"), "return 'z9'"));
    let errors = lab.run("match random --players class --games 3 --movetime 20000", 0).errors;
    assert_eq!(
        ["ada forfeits", "gus forfeits"].map(|words| errors.matches(words).count()),
        [1, 1],
        "{errors}"
    );
}

#[test]
fn levels_that_give_no_value_are_not_adjudicated_level() {
    let lab = Lab::default();
    let line = "match bot:level=1 bot:level=2 --rules gomoku --games 20 --seed 1";
    let [plain, adjudicated] = ["", "--adjudicate-draw 10,3 --out g"]
        .map(|flags| players(&lab.summary(&format!("{line} {flags}")), "wins"));
    assert_eq!(plain, adjudicated);
    assert!(!lab.read("g").contains("value"));
}

#[test]
fn a_test_pools_only_matches_that_differ_in_their_seeds() {
    let lab = Lab::default();
    for (file, level, flags) in [
        ("a", 1, "--seed 1"),
        ("seed", 1, "--seed 2"),
        ("level", 2, "--seed 1"),
        ("rules", 1, "--rules 4,4,3"),
    ] {
        lab.run(
            &format!("match bot:level={level},name=new random --games 4 {flags} --out {file}"),
            0,
        );
    }
    assert_eq!(lab.summary("report a seed --sprt 0,50")["games"], 8);
    assert_eq!(lab.summary("report a").get("joined"), None);
    for other in ["level", "rules"] {
        lab.refuses(
            &format!("report a {other} --sprt 0,50"),
            &format!(" in {other} (new, random)"),
        );
        let said = lab.run(&format!("report a {other}"), 0).out;
        assert!(
            said.contains("joins 2 matches, which differ in players, settings or rules"),
            "{said}"
        );
    }
}

#[test]
fn two_programs_of_one_name_stay_two_players() {
    let lab = Lab::default();
    for (student, body) in [("ada", "return free[0]"), ("gus", "return free[-1]")] {
        lab.script(&format!("{student}/bot.py"), body);
        lab.run(
            &format!(
                "match script:{student}/bot.py bot --games 2 --movetime 20000 --out {student}.jsonl"
            ),
            0,
        );
    }
    let names = players(&lab.summary("report ada.jsonl gus.jsonl"), "name");
    let hash = &lab.games("gus.jsonl")[0]["programs"]["x"];
    assert_eq!(names, json!(["bot.py", format!("bot.py ({})", hash.as_str().unwrap()), "bot"]));
}
