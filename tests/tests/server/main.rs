//! The real server over real sockets.

mod backups;
mod club;
mod damage;
#[cfg(target_os = "linux")]
mod disks;
mod games;
mod kill;
mod limits;
mod operating;
#[cfg(unix)]
mod pipes;
#[cfg(target_os = "linux")]
mod power_cut;
mod storage;
mod tls;

use std::process::Output;

use inarow_protocol::v2::{Event, Request, Seek};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Opponent, Record, Side};
use inarow_tests::{Home, Peer, ServerProcess, inarow_server};

const ENCODINGS: [Encoding; 2] = [Encoding::Bincode, Encoding::Json];

/// Runs the server's program for something that ends by itself.
fn run(home: &Home, arguments: &[&str]) -> Output {
    home.command(inarow_server()).args(arguments).output().unwrap()
}

/// The exit status and the complaint of a run that fails.
#[track_caller]
fn failure(home: &Home, arguments: &[&str]) -> (i32, String) {
    let output = run(home, arguments);
    assert_eq!(output.stdout, b"");
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn export(home: &Home, flags: &[&str]) -> Vec<Record> {
    let output = run(home, &[&["export"], flags].concat());
    assert!(output.status.success(), "{output:?}");
    records(&output)
}

fn records(output: &Output) -> Vec<Record> {
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

/// Finishes games as fast as a server can. Some two hundred fill its log up to a checkpoint.
fn resign_games(player: &mut Peer, games: usize) {
    let seek = Seek::new().opponent(Opponent::Bot).side(Side::X);
    for _ in 0..games {
        player.send(Request::Seek(seek.clone()));
        player.started();
        player.send(Request::Resign);
        assert!(matches!(player.recv(), Event::Ended(_)));
    }
}

/// Makes the file `db` with games numbered from 1, and no log beside it.
fn database_of(home: &Home, games: u32) {
    ServerProcess::start(home, &["--db", "db"]).kill();
    let insert = "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < ?) \
                  INSERT INTO finished (id, rules, x, o, moves, result, reason, ranked) \
                  SELECT id, '3,3,3', 'ada', 'bob' || id, 'a1a2b1b2c1', 'x', 'line', 0 FROM n";
    rusqlite::Connection::open(home.join("db")).unwrap().execute(insert, [games]).unwrap();
}
