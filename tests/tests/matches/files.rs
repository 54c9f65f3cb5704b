//! Record files: resuming them, joining them and exporting their games.

use serde_json::json;

use crate::support::{Lab, players, until};

const GAMES: &str = r#"{"game":1,"rules":"5,5,5","x":"a]","o":"7,7","moves":["c3","a5"],"result":"o","reason":"time"}
{"game":2,"rules":"5,5,5","x":"7,7","o":"a]","moves":["c3","b1"],"result":"o","reason":"resign","opening":1}
"#;

#[test]
fn a_killed_match_resumes_to_the_same_games_with_its_own_seed() {
    let lab = Lab::default();
    let line = "match bot:nodes=200 random --rules 7,6,4";
    let runner = lab.start(&format!("{line} --games 900000000 --concurrency 3 --out cut"));
    until(|| lab.0.join("cut").exists() && lab.read("cut").lines().count() > 3);
    drop(runner);
    let text = lab.read("cut");
    lab.write("cut", &text[..text.len() - 20]);
    let seed = &lab.summary("report cut")["seeds"][0];
    let games = text.lines().count() + 100;
    let resumed = lab.summary(&format!("{line} --games {games} --out cut --resume"));
    assert_eq!(lab.summary(&format!("{line} --games {games} --seed {seed} --out whole")), resumed);
    assert_eq!(lab.games("cut"), lab.games("whole"));
}

#[test]
fn a_file_from_elsewhere_is_refused_and_left_as_it_was() {
    let lab = Lab::default();
    lab.run("match bot random --games 2 --seed 1 --out g", 0);
    lab.write("notes", "my notes");
    lab.write("history", GAMES);
    let before = ["g", "notes", "history"].map(|name| lab.read(name));
    for (line, words) in [
        ("match bot random --out g", "already holds games"),
        ("match bot random --out g --resume --seed 2", "its seed is 1"),
        ("match bot random --out g --resume --rules 4,4,3", "its rules are 3,3,3"),
        ("match bot bot --out g --resume", "its players are"),
        ("match random bot --out g --resume", "their order"),
        ("match bot random --out g --resume --movetime 7", "the time"),
        ("match bot random --out history --resume", "history, line 1 is from a different match"),
        ("match bot random --out notes --resume", "is not a record file"),
        ("report history --sgf g", "is not overwritten"),
        ("report notes", "no format that inarow reads"),
        ("report g missing", "cannot read missing"),
    ] {
        lab.refuses(line, words);
    }
    assert_eq!(["g", "notes", "history"].map(|name| lab.read(name)), before);
}

#[test]
fn shards_can_share_one_file_at_once() {
    let lab = Lab::default();
    let shard = |part| {
        lab.start(&format!("match random random --games 600 --shard {part}/3 --out g --resume"))
    };
    for mut runner in [1, 2, 3].map(shard) {
        assert!(runner.0.wait().unwrap().success());
    }
    assert!(lab.games("g").iter().map(|game| game["game"].as_u64().unwrap()).eq(1..=600));
}

#[test]
fn a_report_skips_a_damaged_line_by_its_number_and_counts_a_game_once() {
    let lab = Lab::default();
    lab.write("g", format!("{GAMES}{{\"game\":3,\"ru\n"));
    lab.write("copy", format!("\u{feff}{}", GAMES.replace('\n', "\r\n\r\n")));
    assert!(lab.run("report g", 0).errors.contains("g, line 3 is skipped: it is cut short"));
    let summary = lab.summary("report g copy");
    assert_eq!((&summary["games"], players(&summary, "forfeits")), (&json!(2), json!([1, 0])));
}

#[test]
fn games_are_exported_with_their_names_as_plain_text() {
    let lab = Lab::default();
    lab.write("g", GAMES);
    lab.run("report g --samples g.csv", 0);
    assert_eq!(
        lab.read("g.csv"),
        "position,move,result,rules,game,ms,value,depth,nodes\nc3,b1,2,\"5,5,5\",2,,,,\n"
    );
    lab.run("report g --lost-by a] --sgf g.sgf --psq psq --pgn g.pgn", 0);
    let sgf = lab.read("g.sgf");
    assert!(sgf.starts_with("(;FF[4]GM[4]"), "{sgf}");
    assert!(
        sgf.ends_with(
            "SZ[5]RU[Freestyle]GN[1]PB[a\\]]PW[7,7]RE[W+T]GC[reason: time];B[cc];W[ae])\n"
        ),
        "{sgf}"
    );
    let psq = "Piskvorky 5x5, 0:0, 0|3,3,0|1,5,0|homo-a]|homo-7,7|-1|2,Freestyle; reason: time|";
    assert_eq!(lab.read("psq/000001.psq"), psq.replace('|', "\r\n"));
    assert!(
        lab.read("g.pgn").ends_with("[White \"a]\"]\n[Black \"7,7\"]\n[Result \"0-1\"]\n\n0-1\n\n")
    );
    lab.refuses("report g --lost-by c --sgf g.sgf", "no player in these games is called 'c'");
    lab.write("g", GAMES.replace("5,5,5", "5,5,4"));
    lab.refuses("report g --psq psq", "PSQ holds only five in a row");
}
