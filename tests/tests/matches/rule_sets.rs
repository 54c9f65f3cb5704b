//! Standard gomoku, renju, caro, gravity and swap2 in matches.

use std::collections::HashSet;

use inarow_tests::ServerProcess;
use serde_json::json;

use crate::support::{Lab, each, players};

#[test]
fn every_kind_of_player_plays_every_rule_set() {
    for (variant, rule) in [("exact", 1), ("renju", 4), ("caro", 9), ("caro-overline", 8)] {
        let lab = Lab::default();
        let line = format!("match @inarow,nodes=300 @script random --rules 9,9,5,{variant}");
        let summary =
            lab.summary(&format!("{line} --games 2 --movetime 20000 --concurrency 1 --log l"));
        assert_eq!(players(&summary, "forfeits"), json!([0, 0, 0]), "{variant}");
        assert!(lab.read("l/1-inarow-1.log").contains(&format!("INFO rule {rule}\n")));
    }
}

#[test]
fn connect_four_is_played_checked_and_exported_but_not_over_the_gomocup_protocol() {
    let lab = Lab::default();
    let server = ServerProcess::start(&lab.0, &["--memory"]);
    let line = "match @script random bot:level=3 --rules connect4 --games 2 --movetime 20000 --concurrency 1";
    for place in ["--out here".into(), format!("--out there --server {}", server.address())] {
        let summary = lab.summary(&format!("{line} --seed 1 {place}"));
        assert_eq!(players(&summary, "forfeits"), json!([0, 0, 0]), "{place}");
    }
    lab.run("report here --sgf g.sgf", 0);
    let wins = |file: &str| players(&lab.summary(&format!("report {file}")), "wins");
    assert_eq!(wins("g.sgf"), wins("here"));
    lab.run("check bot:nodes=1000000 --rules connect4 --sample 20 --seed 1", 0);
    lab.run("check random --rules connect4 --sample 20 --seed 1", 1);
    lab.refuses("match @inarow random --rules connect4", "gravity");
}

#[test]
fn a_foul_forfeits_and_is_left_out_and_a_script_is_warned_of_it() {
    let lab = Lab::default();
    // The plain engine takes o15 here.
    const FOUL: &str = "o12 a1 o13 c1 o14 e1 l15 g1 m15 i1 n15 k1";
    lab.write("book", FOUL);
    let flags = "random --rules renju --openings book --games 1 --movetime 20000 --concurrency 1";
    lab.run(&format!("match @plain {flags} --out g"), 0);
    let game = &lab.games("g")[0];
    assert_eq!(json!([game["reason"], game["result"]]), json!(["illegal", "o"]));
    assert_eq!(game["moves"], json!(FOUL.split(' ').collect::<Vec<_>>()));
    assert!(
        game["fault"].to_string().contains("o15 (14,14), which is forbidden: it makes two fours"),
        "{game}"
    );
    lab.run(&format!("match @script {flags} --log l"), 0);
    assert!(lab.read("l/1-script-1.log").contains(r#""forbidden":["o15"]"#));
}

#[test]
fn swap2_takes_every_path_with_every_kind_of_player_and_through_a_server() {
    let lab = Lab::default();
    let server = ServerProcess::start(&lab.0, &["--memory"]);
    let field = "random @script @inarow,nodes=200 bot:nodes=200";
    let line = format!("match {field} --rules 9,9,5,exact --swap2 --seed 1 --movetime 20000");
    let summary = lab.summary(&format!("{line} --games 6 --gauntlet --out g"));
    assert_eq!(players(&summary, "forfeits"), json!([0, 0, 0, 0]));
    assert_eq!(players(&lab.summary("report g"), "name"), players(&summary, "name"));
    for game in &lab.games("g") {
        let opener = &game[game["swap2"]["opener"].as_str().unwrap()];
        assert_eq!(opener == "random", game["game"].as_u64().unwrap() % 2 == 1, "{game}");
    }
    let line = "match random random --rules 6,6,5,exact --swap2 --seed 1 --games 24 --draw-after 6";
    lab.run(&format!("{line} --out here"), 0);
    lab.run(&format!("{line} --out there --server {}", server.address()), 0);
    assert_eq!(lab.games("here"), lab.games("there"));
    let path = |game: &serde_json::Value| format!("{} {}", game["opening"], game["swap2"]);
    let paths: HashSet<_> = lab.games("here").iter().map(path).collect();
    assert_eq!(paths.len(), 4, "{paths:?}");
    assert_eq!(each(&lab.games("here")[..1], "adjudicated"), json!([true]));
}

#[test]
fn a_program_that_cannot_play_the_game_is_told_so() {
    let lab = Lab::default();
    for (line, words) in [
        ("@plain random --rules standard --swap2", "plain cannot play swap2"),
        ("bot bot --swap2", "--rules standard"),
    ] {
        lab.refuses(&format!("match {line} --movetime 20000"), words);
    }
}

#[test]
fn a_script_in_a_match_gets_its_ids_back() {
    let lab = Lab::default();
    let script = r#"import json
for id, (request, answer) in enumerate([
    ({"type": "hello", "version": 2, "name": "ids"}, "welcome"),
    ({"type": "seek"}, "started"),
    ({"type": "move", "cell": "b2", "ply": 9}, "error"),
    ({"type": "move", "cell": "b2"}, "moved"),
]):
    print(json.dumps({**request, "id": id}), flush=True)
    event = json.loads(input())
    assert (event["type"], event["id"]) == (answer, id), event
assert "id" not in json.loads(input())
print('{"type":"resign"}', flush=True)
"#;
    lab.write("ids.py", script);
    lab.run("match script:ids.py random --games 1 --movetime 20000 --out g", 0);
    assert_eq!(each(&lab.games("g"), "reason"), json!(["resign"]));
}

#[test]
fn a_script_of_version_1_hears_what_to_change_and_so_does_its_author() {
    let lab = Lab::default();
    let hello = r#"{"type":"hello","version":1,"name":"old"}"#;
    lab.write("old.py", format!("print('{hello}', flush=True)\ninput()\ninput()\n"));
    let said = lab.run("match script:old.py random --games 2 --out g", 0);
    assert!(said.errors.contains(r#"say "version":2 in hello"#), "{}", said.errors);
    assert_eq!(each(&lab.games("g"), "reason"), json!(["illegal", "illegal"]));
}
