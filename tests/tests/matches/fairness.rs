//! Who plays whom from where, and when a match stops.

use inarow_tests::ServerProcess;
use serde_json::{Value, json};

use crate::support::{Lab, each, players};

const SEEDED: &str = "match bot:nodes=300 random --rules 7,6,4 --games 21 --seed 7";

fn opening(game: &Value) -> Value {
    game["moves"].as_array().unwrap()[..game["opening"].as_u64().unwrap() as usize].into()
}

#[test]
fn a_seed_gives_the_same_records_however_the_games_are_shared_out() {
    let lab = Lab::default();
    let server = ServerProcess::start(&lab.0, &["--memory"]);
    let whole = lab.summary(&format!("{SEEDED} --concurrency 1 --out whole"));
    assert_eq!(lab.summary(&format!("{SEEDED} --concurrency 5 --out wide")), whole);
    lab.run(&format!("{SEEDED} --server {} --out remote", server.address()), 0);
    lab.run(&format!("{SEEDED} --shard 1/2 --out one"), 0);
    lab.run(&format!("{SEEDED} --shard 2/2 --out two"), 0);
    for files in ["wide", "remote", "one two"] {
        assert_eq!(lab.games(files), lab.games("whole"), "{files}");
    }
    assert_eq!(lab.summary("report two wide one"), whole);
    lab.run(&format!("{SEEDED}1 --out other"), 0);
    assert_ne!(each(&lab.games("other"), "moves"), each(&lab.games("whole"), "moves"));
}

#[test]
fn each_opening_is_played_from_both_sides_in_the_files_order() {
    let lab = Lab::default();
    lab.write("book", "\u{feff}# two openings\r\nH8 I9\r\n\r\n-7,-7\r\n");
    lab.run("match random random --rules gomoku --games 6 --openings book --symmetries --out g", 0);
    let games = lab.games("g");
    let openings: Value = games.iter().map(opening).collect();
    let [first, second, mirrored] = [json!(["h8", "i9"]), json!(["a1"]), json!(["h8", "g9"])];
    assert_eq!(openings, json!([first, first, second, second, mirrored, mirrored]));
    assert_eq!(each(&games[..2], "x"), json!(["random", "random-2"]));
    lab.write("book", "h8\n\nh8 z9");
    lab.refuses("match bot bot --rules gomoku --openings book", "book, line 3: move 2: z9 is off");
}

#[test]
fn a_round_robin_has_every_pairing_and_a_gauntlet_the_first_players() {
    let lab = Lab::default();
    let field = "match bot random random random random random --games 4";
    let all = lab.summary(&format!("{field} --out all"));
    assert_eq!((&all["games"], &all["elo"]), (&json!(60), &Value::Null));
    assert_eq!(all["cross"][0][5]["wins"], all["cross"][5][0]["losses"]);
    assert_eq!(lab.summary("report all")["players"], all["players"]);
    assert!(lab.run("report all", 0).out.contains("\nAgainst "));
    let gauntlet = lab.summary(&format!("{field} --gauntlet"));
    assert_eq!(gauntlet["games"], 20);
    assert_eq!(gauntlet["cross"][1][2], json!({"wins": 0, "draws": 0, "losses": 0}));
}

#[test]
fn the_sequential_test_stops_at_the_pair_that_decides_it() {
    let lab = Lab::default();
    for (order, verdict) in [("bot random", "H1"), ("random bot", "H0")] {
        let line = format!("match {order} --sprt -10,40 --concurrency 1 --out {verdict}");
        let summary = lab.summary(&line);
        assert_eq!(summary["sprt"]["verdict"], verdict);
        assert_eq!(lab.summary(&format!("{line} --resume"))["games"], summary["games"]);
        let text = lab.read(verdict);
        let lines: Vec<&str> = text.lines().collect();
        lab.write("shorter", lines[..lines.len() - 1].join("\n"));
        assert_eq!(lab.summary("report shorter --sprt -10,40")["sprt"]["verdict"], "undecided");
    }
}

#[test]
fn repeated_games_are_counted_and_long_ones_can_be_called_drawn() {
    let lab = Lab::default();
    let line = "match @plain @plain --rules gomoku --games 6 --movetime 20000 --empty-board";
    let summary = lab.summary(&format!("{line} --draw-after 7 --out g"));
    assert_eq!((&summary["duplicates"], players(&summary, "draws")), (&json!(4), json!([6, 6])));
    let game = &lab.games("g")[0];
    assert_eq!(
        (&game["reason"], game["moves"].as_array().unwrap().len()),
        (&json!("agreement"), 7)
    );
}

#[test]
fn timed_games_never_outnumber_the_cores_unasked() {
    let lab = Lab::default();
    let line = "match bot:threads=256 random --games 2 --concurrency 1024";
    assert!(lab.run(line, 0).errors.contains("at a time, not 1024"));
    assert_eq!(lab.run("match bot:level=1 random --games 2 --concurrency 16", 0).errors, "");
}

#[test]
fn what_cannot_work_is_refused_before_any_game() {
    let lab = Lab::default();
    for (line, words) in [
        ("match bot", "2 to 1000 players"),
        ("match bot pbrain:./nowhere --rules gomoku --out g", "cannot find the program ./nowhere"),
        ("match bot @plain", "Try --rules gomoku"),
        ("match bot bot bot --sprt 0,5", "two players"),
        ("match bot bot --sprt 0,5 --shard 1/2", "inarow report"),
        ("match bot bot --shard 0/2", "I from 1 to N"),
        ("match bot bot --games 0", "--games"),
        ("match bot bot --resume", "--out"),
        ("match bot bot --out .", "is not a file"),
    ] {
        lab.refuses(line, words);
    }
    assert!(!lab.0.join("g").exists());
}
