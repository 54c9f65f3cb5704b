//! The database: what it refuses, what comes out of it, and a disk that fills.

use std::fs;

use inarow_protocol::v2::{Event, Move, Moved, Request, Seek, Standings};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Opponent, Side};
use inarow_tests::{Home, Peer, ServerProcess, cell, play};

use crate::{ENCODINGS, export, failure, run};

fn win_a_game(server: &ServerProcess) {
    let (mut x, mut o) = server.table(ENCODINGS, Seek::new());
    play(&mut x, &mut o, "a1 a2 b1 b2 c1");
}

#[test]
fn finished_games_are_exported_and_backed_up_while_the_server_runs() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &[]);
    win_a_game(&server);
    let (x, _o) = server.table(ENCODINGS, Seek::new());
    let line = r#"{"game":1,"rules":"3,3,3","x":"ada","o":"bob","moves":["a1","a2","b1","b2","c1"],"result":"x","reason":"line","#;
    let exported = String::from_utf8(run(&home, &["export"]).stdout).unwrap();
    assert!(exported.starts_with(line) && exported.lines().count() == 1, "{exported}");

    assert!(run(&home, &["backup", "copy.db"]).status.success());
    assert_eq!(export(&home, &["--db", "copy.db"]), export(&home, &[]));
    let copy = fs::read(home.join("copy.db")).unwrap();
    assert_eq!(failure(&home, &["backup", "copy.db"]).0, 1);
    assert_eq!(fs::read(home.join("copy.db")).unwrap(), copy);

    let restored = ServerProcess::start(&home, &["--db", "copy.db"]);
    let mut again = Peer::connect(restored.address(), Encoding::Json);
    again.hello_as("ada", x.token());
    assert_eq!(again.started().game.0, 2);
    again.send(Request::Top);
    let top = again.until(|event| {
        if let Event::Standings(Standings { players, .. }) = event { Some(players) } else { None }
    });
    assert_eq!((top[0].name.as_str(), top[0].wins, top[1].losses), ("ada", 1, 1));
}

#[test]
fn a_file_in_use_newer_or_not_ours_is_refused_untouched() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &["--db", "used.db"]);
    win_a_game(&server);
    assert!(run(&home, &["backup", "--db", "used.db", "good.db"]).status.success());
    let good = fs::read(home.join("good.db")).unwrap();
    let patched = |at: usize, byte| [&good[..at], &[byte], &good[at + 1..]].concat();
    for (name, bytes, status, cause) in [
        ("used.db", None, 1, "in use"),
        ("notes.txt", Some(b"milk, eggs\n".to_vec()), 2, "not one of inarow's"),
        ("other.db", Some(patched(68, 0)), 2, "not one of inarow's"),
        ("newer.db", Some(patched(63, 99)), 2, "format 99"),
        ("cut.db", Some(good[..5000].to_vec()), 2, "damaged"),
    ] {
        bytes.into_iter().for_each(|bytes| fs::write(home.join(name), bytes).unwrap());
        let before = fs::read(home.join(name)).unwrap();
        let refusal = failure(&home, &["--listen", "127.0.0.1:0", "--db", name]);
        assert!(
            refusal.0 == status && refusal.1.contains(cause) && refusal.1.contains(name),
            "{refusal:?}"
        );
        assert_eq!(fs::read(home.join(name)).unwrap(), before);
    }
    assert!(!home.join("notes.txt-lock").exists());
    assert_eq!(failure(&home, &["export", "--db", "missing.db"]).0, 2);
    assert!(!home.join("missing.db").exists());
}

#[test]
fn a_damaged_game_costs_only_itself() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &[]);
    let tables = ["a1 a2 b1 b2 c1", "c3 a2 b3 b2 a3", "b1 b2 b3", "c1 c2 c3"].map(|moves| {
        let (mut x, mut o) = server.table(ENCODINGS, Seek::new());
        play(&mut x, &mut o, moves);
        x
    });
    assert!(run(&home, &["backup", "hurt.db"]).status.success());
    let mut bytes = fs::read(home.join("hurt.db")).unwrap();
    for moves in [&b"a1a2b1"[..], b"b1b2b3"] {
        let at = bytes.windows(moves.len()).position(|window| window == moves).unwrap();
        bytes[at] = b'?';
    }
    fs::write(home.join("hurt.db"), bytes).unwrap();

    let output = run(&home, &["export", "--db", "hurt.db"]);
    assert!(output.status.code() == Some(2) && output.stdout.starts_with(b"{\"game\":2,"));
    assert!(String::from_utf8(output.stderr).unwrap().contains("1 game is lost, number 1"));
    let server = ServerProcess::start(&home, &["--db", "hurt.db"]);
    let mut again = Peer::connect(server.address(), Encoding::Json);
    again.hello_as("ada", tables[3].token());
    assert_eq!(again.started().game.0, 4);
    server.logs("damaged");
}

#[test]
fn the_bot_takes_up_its_search_after_a_kill() {
    let home = Home::new();
    let mut server = ServerProcess::start(&home, &["--bot-time", "60000"]);
    let mut ada = server.player(Encoding::Json, "ada");
    let (rules, opening) =
        ("20,20,6".parse().ok(), Some(vec![cell("j10"), cell("k11"), cell("j12")]));
    let (opponent, side) = (Some(Opponent::Bot), Some(Side::X));
    ada.send(Request::Seek(
        Seek::new().rules(rules).opening(opening).opponent(opponent).side(side),
    ));
    ada.started();
    server.kill();

    let server = ServerProcess::start(&home, &["--bot-time", "10"]);
    let mut again = Peer::connect(server.address(), Encoding::Json);
    again.hello_as("ada", ada.token());
    if again.started().moves.len() == 3 {
        assert!(matches!(again.recv(), Event::Moved(Moved { ply: 4, side: Side::O, .. })));
    }
}

/// A limit on the size of files stands in for a disk with no room.
#[cfg(target_os = "linux")]
#[test]
fn a_move_waits_for_room_on_the_disk() {
    use inarow_protocol::v2::ErrorCode;

    let home = Home::new();
    let mut shell = home.command("sh");
    shell.args(["-c", "trap '' XFSZ; exec \"$0\" --listen 127.0.0.1:0"]);
    let server = ServerProcess::spawn(&home, shell.arg(inarow_tests::inarow_server()));
    let limit = |bytes| {
        let limits = Some((bytes, rlimit::INFINITY));
        rlimit::prlimit(server.id() as i32, rlimit::Resource::FSIZE, limits, None).unwrap();
    };
    let (mut x, mut o) = server.table(ENCODINGS, Seek::new().clock("60+0".parse().ok()));
    limit(4096);
    x.send(Move::new(cell("b2")));
    assert_eq!([x.error(), o.error()], [ErrorCode::Storage; 2]);
    o.send(Request::Resign);
    assert_eq!(o.error(), ErrorCode::Storage);
    x.expect_nothing();
    server.logs("stand still");

    limit(rlimit::INFINITY);
    assert!(matches!([x.recv(), o.recv()], [Event::Moved(Moved { ply: 1, .. }), Event::Moved(_)]));
    play(&mut o, &mut x, "a1");
}
