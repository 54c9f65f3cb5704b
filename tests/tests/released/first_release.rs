//! Today's programs on the files in `files/f1d43ba`, which that release's programs wrote.
//!
//! `server.db` and its log are those of a server that was killed, with five finished games and
//! three in progress. `export.jsonl` is the release's export of it, and `seat.json` the note of a
//! client that was killed in game 8. `match.jsonl` stops in the middle of its third pair.

use std::fs;

use inarow_protocol::v2::{Event, Move, Moved, Request, Seek, Standings, Started};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Opponent, Side, Token, format_moves};
use inarow_tests::{Home, Peer, ServerProcess, cell, inarow, inarow_server, play};

use crate::support::{DATABASE, Release, data, objects, run};

const FILES: Release = Release("f1d43ba");

fn come_back(server: &ServerProcess, name: &str, token: &str) -> (Peer, Started) {
    let mut peer = Peer::connect(server.address(), Encoding::Bincode);
    assert_eq!(peer.hello_as(name, Some(Token(token.into()))), name);
    let started = peer.started();
    (peer, started)
}

fn standings(server: &ServerProcess) -> Vec<String> {
    let mut peer = server.player(Encoding::Json, "cy");
    peer.send(Request::Top);
    let Event::Standings(Standings { players, .. }) = peer.recv() else { panic!("no standings") };
    let mut rows: Vec<_> =
        players.iter().map(|p| format!("{} {} {} {}", p.name, p.wins, p.draws, p.losses)).collect();
    rows.sort();
    rows
}

#[test]
fn a_database_is_exported_and_backed_up_unchanged() {
    FILES.assert_is_exported_and_backed_up_unchanged();
}

#[test]
fn a_server_takes_up_a_killed_ones_games_and_standings() {
    let home = FILES.home_with(&DATABASE);
    let server = ServerProcess::start(&home, &["--bot-time", "10"]);
    assert_eq!(standings(&server), ["ada 2 0 1", "bob 0 1 2", "bot 1 0 1", "李雷 1 1 0"]);
    FILES.assert_keeps(&run(&home, inarow_server(), "export", ""), "export.jsonl", 0);

    let (mut lei, game) = come_back(&server, "李雷", "adeb7c33b96eb1ed2f4bc9d7a9846836");
    assert_eq!((game.game.0, game.level, &*game.o), (7, "3".parse().ok(), "bot"));
    lei.send(Move::new(cell("c3")).ply(3));
    assert!(matches!([lei.recv(), lei.recv()], [_, Event::Moved(Moved { ply: 4, .. })]));

    let (mut ada, game) = come_back(&server, "ada", "a92e6bec7f73b12a7dac1035ca204c85");
    assert_eq!((game.game.0, game.you, game.clock), (6, Some(Side::X), "3000+3".parse().ok()));
    assert_eq!(format_moves(&game.moves), "h8 i9 g7");
    assert!(game.left_ms.is_some_and(|left| left.x > 3_005_000 && left.o > 3_002_000));
    let (mut bob, _) = come_back(&server, "bob", "e4af94ff19bc9b727d7ffa0d962ed573");
    ada.until(|event| matches!(event, Event::Back(_)).then_some(()));
    play(&mut bob, &mut ada, "f6");
    ada.send(Request::Resign);
    assert!(matches!(ada.recv(), Event::Ended(_)));
    assert_eq!(standings(&server)[..2], ["ada 2 0 2", "bob 1 1 2"]);
    FILES.assert_keeps(&run(&home, inarow_server(), "export", ""), "export.jsonl", 1);

    ada.send(Request::Seek(Seek::new().opponent(Opponent::Bot)));
    assert_eq!(ada.started().game.0, 9);
}

#[test]
fn a_client_takes_back_the_seat_in_its_note() {
    let home = FILES.home_with(&DATABASE);
    let server = ServerProcess::start(&home, &[]);
    let address = server.address().to_string();
    let note = String::from_utf8(FILES.read("seat.json")).unwrap();
    let note = note.replace("127.0.0.1:34149", &address);
    fs::write(data(&home, "seats/2949316f78e80c34.json"), note).unwrap();
    run(&home, inarow(), &format!("play --server {address} --resume"), "resign\n");
    let game = objects(&run(&home, inarow_server(), "export", "")).pop().unwrap();
    assert!(game["game"] == 8 && game["x"] == "di" && game["reason"] == "resign", "{game}");
}

#[test]
fn a_history_keeps_its_games_and_its_level_and_grows() {
    let home = FILES.home_with(&["history.jsonl"]);
    FILES.assert_keeps(&run(&home, inarow(), "games --json", ""), "history.jsonl", 0);
    assert_eq!(objects(&run(&home, inarow(), "review 1 --json", "")).pop().unwrap()["cell"], "c1");

    run(&home, inarow(), "play --rules 7,6,4 --level auto --side x", "d3\nresign\n");
    let games = run(&home, inarow(), "games --json", "");
    FILES.assert_keeps(&games, "history.jsonl", 1);
    let game = objects(&games).pop().unwrap();
    assert!(game["game"] == 4 && game["level"] == 1.8, "{game}");
}

#[test]
fn a_match_goes_on_from_the_middle_of_a_pair() {
    let home = Home::new();
    fs::write(home.join("match.jsonl"), FILES.read("match.jsonl")).unwrap();
    let resume = "match bot:level=2 random --rules 7,6,4 --seed 5 --games 6 --out match.jsonl \
                  --resume --json";
    assert_eq!(objects(&run(&home, inarow(), resume, ""))[0]["games"], 6);
    let file = fs::read(home.join("match.jsonl")).unwrap();
    assert!(file.starts_with(&FILES.read("match.jsonl")));
    let [.., first, second] = &objects(&file)[..] else { panic!("no games") };
    assert!(second["game"] == 6 && second["x"] == first["o"] && second["opening"] == 2);
    assert!((0..2).all(|ply| second["moves"][ply] == first["moves"][ply]), "{second}");
}
