//! Many players: their file, their own limits, late entrants, and the results to show.

use std::collections::HashSet;

use serde_json::json;

use crate::support::{Lab, each, players};

#[test]
fn a_players_file_gives_names_folders_and_options() {
    let lab = Lab::default();
    let body = "import os; return free[int(os.environ['PICK'])]";
    lab.script("class/ada/bot.py", body);
    lab.script("class/gus/bot.py", body);
    let file = "\u{feff}movetime = 20000\r\nenv.PICK = 0\r\n\r\n[players]\r\n\
        gus = 'script:gus/bot.py'\r\nada = { player = 'script:bot.py', dir = 'ada', env.PICK = -1 }";
    lab.write("class/all.toml", file);
    let summary = lab.summary("match --players class/all.toml --games 1 --out g");
    assert_eq!(players(&summary, "name"), json!(["gus", "ada"]));
    assert_eq!(lab.games("g")[0]["moves"], json!(["a1", "c3", "b1", "b3", "c1"]));
    lab.write("class/all.toml", "\n\n[players]\nada = bot");
    lab.refuses("match --players class/all.toml", "line 4");
}

#[test]
fn a_folder_gives_a_player_for_each_program_or_folder_and_takes_late_ones() {
    let lab = Lab::default();
    let files = [
        "Zoe, B.py",
        "ada/bot.py",
        "ada/helper.py",
        "gus/mine.py",
        "two/a.py",
        "two/b.py",
        "__MACOSX/a.py",
        "notes.txt",
    ];
    files.iter().for_each(|file| lab.script(&format!("class/{file}"), "return free[0]"));
    let line = "match --players class --games 1 --movetime 20000 --out g --resume";
    let errors = lab.run(line, 0).errors;
    assert!(errors.lines().count() == 2 && errors.contains("two is left out"), "{errors}");
    assert!(errors.contains("notes.txt is left out: it is a .txt file"), "{errors}");
    lab.script("class/bo.py", "return free[0]");
    let summary = lab.summary(line);
    assert_eq!(players(&summary, "name"), json!(["ada", "bo", "gus", "Zoe, B"]));
    assert_eq!((players(&summary, "forfeits"), lab.games("g").len()), (json!([0, 0, 0, 0]), 6));
    for players in ["class", "class/bo.py", "script:class", "script:class/*.py"] {
        lab.refuses(&format!("check {players}"), "--players FOLDER");
    }
}

#[test]
fn late_entrants_play_only_the_missing_games() {
    let lab = Lab::default();
    let play = |names: &str, games: u32, out: &str| {
        let field: Vec<String> = names.chars().map(|name| format!("random:name={name}")).collect();
        let flags = format!("--rules 7,6,4 --seed 1 --games {games} --out {out} --resume");
        lab.summary(&format!("match {} {flags}", field.join(" ")))["games"].clone()
    };
    assert_eq!(play("ace", 3, "g"), 9);
    let before = lab.read("g");
    assert_eq!([play("abce", 3, "g"), play("abcef", 4, "g"), play("abcef", 4, "g")], [18, 40, 40]);
    assert!(lab.read("g").starts_with(&before));
    play("abcef", 4, "whole");
    let meetings = |file: &str| -> HashSet<String> {
        let meeting = |game: &serde_json::Value| {
            let opening =
                &game["moves"].as_array().unwrap()[..game["opening"].as_u64().unwrap() as usize];
            json!([game["x"], game["o"], opening]).to_string()
        };
        lab.games(file).iter().map(meeting).collect()
    };
    assert_eq!((meetings("g").len(), meetings("g")), (40, meetings("whole")));
    let numbers: HashSet<_> = lab.games("g").iter().map(|game| game["game"].as_u64()).collect();
    assert_eq!(numbers.len(), 40);
    lab.refuses(
        "match random:name=a random:name=c --rules 7,6,4 --out g --resume",
        "a different match",
    );
}

#[test]
fn resuming_keeps_a_files_openings_and_warns_of_a_changed_program() {
    let lab = Lab::default();
    lab.script("mine.py", "return free[0]");
    let line = "match script:mine.py random --rules 7,6,4 --movetime 20000 --out g --resume";
    lab.run(&format!("{line} --games 1"), 0);
    let mut first = lab.games("g").remove(0);
    for (field, value) in
        [("moves", json!(["g6"])), ("opening", json!(1)), ("evals", json!([null]))]
    {
        first[field] = value;
    }
    (first["result"], first["reason"]) = (json!("x"), json!("resign"));
    lab.write("g", format!("{first}\n"));
    assert_eq!(lab.run(&format!("{line} --games 2"), 0).errors, "");
    assert_eq!(
        json!([lab.games("g")[1]["moves"][0], lab.games("g")[1]["opening"]]),
        json!(["g6", 1])
    );
    lab.script("mine.py", "return free[-1]");
    assert!(
        lab.run(&format!("{line} --games 3"), 0).errors.contains("mine.py's program has changed")
    );
}

#[test]
fn a_player_has_its_own_clock() {
    let lab = Lab::default();
    let line = "match @ponder,clock=0.05 @plain --rules 7,6,5 --clock 900 --margin 0 --games 1";
    assert_eq!(
        players(&lab.summary(&format!("{line} --concurrency 1 --log l")), "forfeits"),
        json!([1, 0])
    );
    assert!(lab.read("l/1-ponder-1.log").contains("INFO timeout_match 50\n"));
}

#[test]
fn a_program_or_its_child_forfeits_past_its_limit_on_memory() {
    let lab = Lab::default();
    let hog = "held = b'x' * (150 << 20); import time; time.sleep(600)";
    lab.script("hog.py", hog);
    lab.script(
        "parent.py",
        &format!("import subprocess; subprocess.run([sys.executable, '-c', {hog:?}])"),
    );
    lab.script("lean.py", "return free[0]");
    let field = ["lean", "hog", "parent"]
        .map(|name| format!("script:{name}.py,memory_limit=100"))
        .join(" ");
    let summary =
        lab.summary(&format!("match {field} --gauntlet --games 1 --movetime 20000 --out g"));
    assert_eq!(players(&summary, "forfeit_reasons"), json!([{}, {"memory": 1}, {"memory": 1}]));
    assert!(lab.games("g")[0]["fault"].to_string().contains("over its limit of 100 MB"));
}

#[test]
fn each_move_keeps_what_was_thought_and_agreement_ends_a_game() {
    let lab = Lab::default();
    lab.script("mine.py", "return free[0]");
    let line = "match @inarow,nodes=500 bot:nodes=500 --rules gomoku --seed 1 --games 2";
    lab.run(&format!("{line} --out whole"), 0);
    assert_eq!(lab.summary(&format!("{line} --adjudicate-win 1,1 --out cut"))["adjudicated"], 2);
    let (whole, cut) = (&lab.games("whole")[0], &lab.games("cut")[0]);
    let [all, some] = [whole, cut].map(|game| game["evals"].as_array().unwrap());
    assert!(all.starts_with(some) && some.len() < all.len() && all[0].is_null());
    assert!(some.iter().rev().take(2).all(|eval| eval["nodes"].is_u64() && eval["depth"].is_u64()));
    assert_eq!(each([cut, whole], "adjudicated"), json!([true, null]));
    lab.run("match script:mine.py random --games 1 --movetime 20000 --out g", 0);
    assert_eq!(lab.games("g")[0]["evals"][0], json!({"value": 9, "depth": 1}));
}

#[test]
fn the_results_to_show_keep_names_as_text() {
    let lab = Lab::default();
    let game = |number, x, o, fault| {
        json!({"game": number, "rules": "3,3,3", "x": x, "o": o, "moves": ["b2"], "result": "x",
            "reason": "crash", "fault": fault})
    };
    let games = [
        game(1, "</script>", "=1+1", "<b>oops"),
        game(2, "=1+1", "../Ada", "\" onclick=\"a"),
        game(3, "=1+1", "../ada", "b"),
    ];
    lab.write("g", games.map(|game| game.to_string()).join("\n"));
    lab.run("report g --html r.html --csv r.csv --losses lost", 0);
    let page = lab.read("r.html");
    assert!(
        page.matches("</script>").count() == 1
            && !page.contains("<b>oops")
            && page.contains("data-fault=\"&quot; onclick=&quot;a\"")
            && !page.contains("import ")
    );
    assert!(lab.read("r.csv").contains("\n2,'=1+1,3,2,0,1,2,0.667,1,"), "{}", lab.read("r.csv"));
    assert!(lab.read("lost/_1_1.sgf").contains("<b>oops"));
    for file in ["lost/___Ada.sgf", "lost/___ada-2.sgf"] {
        assert_eq!(
            players(&lab.summary(&format!("report {file}")), "forfeits")
                .as_array()
                .unwrap()
                .iter()
                .filter(|n| **n == 1)
                .count(),
            1
        );
    }
}

#[test]
fn an_export_spoils_no_other_file() {
    let lab = Lab::default();
    lab.run("match random random --games 2 --out g", 0);
    lab.run("report g --sgf a", 0);
    let before = lab.read("a");
    lab.refuses("report g --sgf a --pgn ./a", "named for two exports");
    lab.refuses("report a --pgn a", "is being read");
    lab.refuses("report g missing --pgn a", "missing");
    assert_eq!(lab.read("a"), before);
}
