//! Today's programs on the files in `files/f7d99a1`, which that release's programs wrote.
//!
//! `server.db` and its log are those of a server that was killed in the second round of a round
//! robin, with 李雷 and bob still playing. fay and gus were at the choice in swap2, and gus is
//! muted. `answers.jsonl` has what that server last answered to some requests, and `export.jsonl`
//! is its export. `keys`, `history.jsonl` and `coach.json` are di's, who played there.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use inarow_protocol::v2::{AskPuzzle, Choose, ErrorCode, Move, Request, Say};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Rules, Side, Swap2Choice, Swap2Step, format_moves};
use inarow_tests::{PATIENCE, Peer, ServerProcess, cell, inarow, inarow_server, member, next};
use serde_json::{Value, json};

use crate::support::{DATABASE, Release, data, keeps, objects, run};

const FILES: Release = Release("f7d99a1");

fn join(server: &ServerProcess, name: &str) -> Peer {
    let mut peer = Peer::connect(server.address(), Encoding::Bincode);
    assert_eq!(peer.hello(member(name)).name, name);
    peer
}

/// The first event of this type that a member gets after a request, as it is on the wire.
fn answer(server: &ServerProcess, name: &str, request: &Value, kind: &Value) -> Value {
    let mut stream = TcpStream::connect(server.address()).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let hello = json!({"type": "hello", "version": 2, "name": name, "key": member(name).key});
    writeln!(stream, "{hello}\n{request}").unwrap();
    let lines = BufReader::new(stream).lines();
    let mut events = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    events.find(|event| event["type"] == *kind).unwrap()
}

fn printed(output: Vec<u8>) -> String {
    String::from_utf8(output).unwrap()
}

#[test]
fn a_database_is_exported_and_backed_up_unchanged() {
    FILES.assert_is_exported_and_backed_up_unchanged();
}

#[test]
fn a_server_gives_the_same_standings_ratings_histories_mistakes_and_cross_table() {
    let home = FILES.home_with(&DATABASE);
    let server = ServerProcess::start(&home, &[]);
    for asked in objects(&FILES.read("answers.jsonl")) {
        let (name, then) = (asked["name"].as_str().unwrap(), &asked["answer"]);
        let now = answer(&server, name, &asked["request"], &then["type"]);
        assert!(keeps(&now, then), "{now} has lost something of {then}");
    }
}

#[test]
fn a_stored_game_is_corrected_and_put_back_and_the_table_keeps_its_places() {
    let home = FILES.home_with(&DATABASE);
    let table = || printed(run(&home, inarow_server(), "export --tournament 1 --standings", ""));
    let before_migration = table();
    let places: Vec<_> =
        before_migration.lines().skip(1).map(|row| row.rsplitn(10, ',').last().unwrap()).collect();
    assert_eq!(places, ["1,ada", "2,bob", "3,cy", "4,李雷"]);

    fs::write(home.join("key"), json!(member("org").key).as_str().unwrap()).unwrap();
    let server = ServerProcess::start(&home, &["--organiser-key", "key"]);
    let ratings =
        || answer(&server, "org", &json!({"type": "ratings", "rules": "3,3,3"}), &json!("ratings"));
    let before = (ratings(), before_migration);
    for result in ["o", "x"] {
        for game in [1, 10] {
            answer(
                &server,
                "org",
                &json!({"type": "set_result", "game": game, "result": result}),
                &json!("done"),
            );
        }
        assert_eq!([ratings() == before.0, table() == before.1], [result == "x"; 2]);
    }
}

#[test]
fn a_tournament_goes_on_from_the_middle_of_its_round() {
    let home = FILES.home_with(&DATABASE);
    let server = ServerProcess::start(&home, &[]);
    let [mut lei, mut bob] = ["李雷", "bob"].map(|name| join(&server, name));
    let game = next!(lei, Started);
    assert_eq!((format_moves(&game.moves).as_str(), game.you), ("b2 a1", Some(Side::X)));
    lei.send(Move::new(cell("c3")));
    next!(bob, Moved);
    bob.send(Request::Resign);
    let next = next!(bob, Started);
    assert_eq!(next.tournament, game.tournament);
    assert!([next.x, next.o].contains(&"ada".into()));
}

#[test]
fn swap2_goes_on_from_its_choice_and_a_muted_member_stays_muted() {
    let home = FILES.home_with(&DATABASE);
    let server = ServerProcess::start(&home, &[]);
    let mut gus = join(&server, "gus");
    assert_eq!(next!(gus, Started).swap2, Some(Swap2Step::Choose));
    gus.send(Choose::new(Swap2Choice::X));
    assert_eq!(next!(gus, Chosen).x, "gus");
    assert_eq!(gus.refused(Request::Chat(Say::new("hello"))), ErrorCode::NotAllowed);
}

#[test]
fn a_members_own_mistakes_still_wait_as_puzzles() {
    let home = FILES.home_with(&DATABASE);
    let server = ServerProcess::start(&home, &[]);
    let mut bob = join(&server, "bob");
    bob.send(Request::Resign);
    next!(bob, Started);
    next!(bob, Started);
    bob.send(Request::Resign);
    bob.send(Request::Puzzle(AskPuzzle::new().rules(Rules::GOMOKU)));
    assert_eq!(format_moves(&next!(bob, Puzzle).moves), "h8 a1 i8 a3 j8");
}

#[test]
fn a_terminals_key_still_owns_its_name() {
    let home = FILES.home_with(&DATABASE);
    let server = ServerProcess::start(&home, &[]);
    let address = server.address().to_string();
    fs::write(
        data(&home, "keys"),
        printed(FILES.read("keys")).replace("127.0.0.1:43969", &address),
    )
    .unwrap();
    run(&home, inarow(), &format!("play --server {address} --name di --side x"), "resign\n");
    let game = objects(&run(&home, inarow_server(), "export", "")).pop().unwrap();
    assert!(game["game"] == 14 && game["x"] == "di", "{game}");
}

#[test]
fn a_history_and_a_notebook_keep_their_games_levels_mistakes_and_puzzles() {
    let home = FILES.home_with(&["history.jsonl", "coach.json"]);
    FILES.assert_keeps(&run(&home, inarow(), "games --json", ""), "history.jsonl", 0);
    let games = printed(run(&home, inarow(), "games", ""));
    for line in [
        "On 7,6,4, --level auto stands at 1.8 as X.",
        "1      did not block a win",
        "Puzzles on tictactoe: rated 764, 0 of 1 solved.",
    ] {
        assert!(games.contains(line), "{games}");
    }
    run(&home, inarow(), "puzzle --rules 7,6,4 --count 1", "answer\n");
    let [now, then] = [fs::read(data(&home, "coach.json")).unwrap(), FILES.read("coach.json")]
        .map(|file| objects(&file).remove(0));
    assert!(keeps(&now, &then) && now["puzzles"]["7,6,4"]["tried"] == 1, "{now}");
}
