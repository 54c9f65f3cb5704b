//! Today's programs on the files in `files/`, which the release's programs wrote.
//!
//! `server.db` and its log are those of a server that was killed, with five finished games and
//! three in progress. `export.jsonl` is the release's export of it, and `seat.json` the note of a
//! client that was killed in game 8. `match.jsonl` stops in the middle of its third pair.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use inarow_protocol::wire::Encoding;
use inarow_protocol::{Event, Opponent, Request, Seek, Side, Started, Token, format_moves};
use inarow_tests::{Home, Peer, ServerProcess, cell, inarow, inarow_server, play};
use serde_json::Value;

const DATABASE: [&str; 2] = ["server.db", "server.db-wal"];

fn released(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/files").join(name)).unwrap()
}

/// Its data directory has these files.
fn home_with(names: &[&str]) -> Home {
    let home = Home::new();
    fs::create_dir_all(data(&home, "seats")).unwrap();
    names.iter().for_each(|name| fs::write(data(&home, name), released(name)).unwrap());
    home
}

fn data(home: &Home, name: &str) -> PathBuf {
    let macos = cfg!(target_os = "macos");
    home.join(if macos { "Library/Application Support/inarow" } else { "data/inarow" }).join(name)
}

#[track_caller]
fn run(home: &Home, program: PathBuf, arguments: &str, typed: &str) -> Vec<u8> {
    let mut command = home.command(program);
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

fn objects(lines: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(lines).into_iter().map(Result::unwrap).collect()
}

/// The output starts with the released lines, which may have gained fields, and has `more` others.
#[track_caller]
fn assert_keeps(output: &[u8], name: &str, more: usize) {
    let (now, then) = (objects(output), objects(&released(name)));
    assert_eq!(now.len(), then.len() + more);
    for (now, then) in now.iter().zip(&then) {
        for (field, value) in then.as_object().unwrap() {
            assert_eq!(&now[field], value, "{field} of {now}");
        }
    }
}

fn come_back(server: &ServerProcess, name: &str, token: &str) -> (Peer, Started) {
    let mut peer = Peer::connect(server.address(), Encoding::Bincode);
    assert_eq!(peer.hello(name, Some(Token(token.into()))), name);
    let started = peer.started();
    (peer, started)
}

fn standings(server: &ServerProcess) -> Vec<String> {
    let mut peer = server.player(Encoding::Json, "cy");
    peer.send(Request::Top);
    let Event::Standings { players } = peer.recv() else { panic!("no standings") };
    let mut rows: Vec<_> =
        players.iter().map(|p| format!("{} {} {} {}", p.name, p.wins, p.draws, p.losses)).collect();
    rows.sort();
    rows
}

#[test]
fn a_database_is_exported_and_backed_up_unchanged() {
    let home = home_with(&DATABASE);
    run(&home, inarow_server(), "backup copy.db", "");
    for export in ["export", "export --db copy.db"] {
        assert_keeps(&run(&home, inarow_server(), export, ""), "export.jsonl", 0);
    }
    for name in DATABASE {
        assert!(fs::read(data(&home, name)).unwrap() == released(name), "{name} has changed");
    }
}

#[test]
fn a_server_takes_up_a_killed_ones_games_and_standings() {
    let home = home_with(&DATABASE);
    let server = ServerProcess::start(&home, &["--bot-time", "10"]);
    assert_eq!(standings(&server), ["ada 2 0 1", "bob 0 1 2", "bot 1 0 1", "李雷 1 1 0"]);
    assert_keeps(&run(&home, inarow_server(), "export", ""), "export.jsonl", 0);

    let (mut lei, game) = come_back(&server, "李雷", "adeb7c33b96eb1ed2f4bc9d7a9846836");
    assert_eq!((game.game.0, game.level, &*game.o), (7, "3".parse().ok(), "bot"));
    lei.send(Request::Move { cell: cell("c3"), ply: Some(3) });
    assert!(matches!([lei.recv(), lei.recv()], [_, Event::Moved { ply: 4, .. }]));

    let (mut ada, game) = come_back(&server, "ada", "a92e6bec7f73b12a7dac1035ca204c85");
    assert_eq!((game.game.0, game.you, game.clock), (6, Some(Side::X), "3000+3".parse().ok()));
    assert_eq!(format_moves(&game.moves), "h8 i9 g7");
    assert!(game.left_ms.is_some_and(|left| left.x > 3_005_000 && left.o > 3_002_000));
    let (mut bob, _) = come_back(&server, "bob", "e4af94ff19bc9b727d7ffa0d962ed573");
    ada.until(|event| matches!(event, Event::Back { .. }).then_some(()));
    play(&mut bob, &mut ada, "f6");
    ada.send(Request::Resign);
    assert!(matches!(ada.recv(), Event::Ended { .. }));
    assert_eq!(standings(&server)[..2], ["ada 2 0 2", "bob 1 1 2"]);
    assert_keeps(&run(&home, inarow_server(), "export", ""), "export.jsonl", 1);

    ada.send(Request::Seek(Seek { opponent: Some(Opponent::Bot), ..Seek::default() }));
    assert_eq!(ada.started().game.0, 9);
}

#[test]
fn a_client_takes_back_the_seat_in_its_note() {
    let home = home_with(&DATABASE);
    let server = ServerProcess::start(&home, &[]);
    let address = server.address().to_string();
    let note = String::from_utf8(released("seat.json")).unwrap();
    let note = note.replace("127.0.0.1:34149", &address);
    fs::write(data(&home, "seats/2949316f78e80c34.json"), note).unwrap();
    run(&home, inarow(), &format!("play --server {address} --resume"), "resign\n");
    let game = objects(&run(&home, inarow_server(), "export", "")).pop().unwrap();
    assert!(game["game"] == 8 && game["x"] == "di" && game["reason"] == "resign", "{game}");
}

#[test]
fn a_history_keeps_its_games_and_its_level_and_grows() {
    let home = home_with(&["history.jsonl"]);
    assert_keeps(&run(&home, inarow(), "games --json", ""), "history.jsonl", 0);
    assert_eq!(objects(&run(&home, inarow(), "review 1 --json", "")).pop().unwrap()["cell"], "c1");

    run(&home, inarow(), "play --rules 7,6,4 --level auto --side x", "d3\nresign\n");
    let games = run(&home, inarow(), "games --json", "");
    assert_keeps(&games, "history.jsonl", 1);
    let game = objects(&games).pop().unwrap();
    assert!(game["game"] == 4 && game["level"] == 1.8, "{game}");
}

#[test]
fn a_match_goes_on_from_the_middle_of_a_pair() {
    let home = Home::new();
    fs::write(home.join("match.jsonl"), released("match.jsonl")).unwrap();
    let resume = "match bot:level=2 random --rules 7,6,4 --seed 5 --games 6 --out match.jsonl \
                  --resume --json";
    assert_eq!(objects(&run(&home, inarow(), resume, ""))[0]["games"], 6);
    let file = fs::read(home.join("match.jsonl")).unwrap();
    assert!(file.starts_with(&released("match.jsonl")));
    let [.., first, second] = &objects(&file)[..] else { panic!("no games") };
    assert!(second["game"] == 6 && second["x"] == first["o"] && second["opening"] == 2);
    assert!((0..2).all(|ply| second["moves"][ply] == first["moves"][ply]), "{second}");
}
