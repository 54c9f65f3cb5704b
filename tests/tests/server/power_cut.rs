//! What is synced, and when, as `strace` sees it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use inarow_protocol::v2::Seek;
use inarow_tests::{Home, ServerProcess, eventually, inarow, inarow_server, play, skip};

use crate::ENCODINGS;

/// A command whose writes, syncs and renames go to the file `trace`. The program keeps its id.
fn traced(home: &Home, program: &Path) -> Option<Command> {
    if !Command::new("strace").arg("true").output().is_ok_and(|output| output.status.success()) {
        skip("strace");
        return None;
    }
    let mut command = home.command("strace");
    let calls = "trace=write,pwrite64,fsync,fdatasync,/^(rename|link)";
    command.args(["-D", "-f", "-y", "-o", "trace", "-e", calls]).arg(program);
    Some(command)
}

/// The thread and the name of each call so far that names this file.
fn calls(home: &Home, file: &str) -> Vec<(String, String)> {
    let trace = fs::read_to_string(home.join("trace")).unwrap();
    let parts = trace.lines().filter(|line| line.contains(file)).filter_map(|line| {
        let (thread, call) = line.split_once(' ')?;
        Some((thread.into(), call.trim().split_once('(')?.0.into()))
    });
    parts.collect()
}

/// Waits until a sync has followed the file's last write, and says whether another thread made it.
fn is_synced_aside(home: &Home, file: &str) -> bool {
    eventually("a sync after the last write", || {
        let calls = calls(home, file);
        let writer = calls.iter().rfind(|(_, call)| call.contains("write"))?;
        calls
            .last()
            .filter(|(_, call)| call.contains("sync"))
            .map(|(thread, _)| *thread != writer.0)
    })
}

#[test]
fn each_move_is_synced_by_another_thread_and_a_key_before_it_has_its_name() {
    let home = Home::new();
    let Some(mut command) = traced(&home, &inarow_server()) else { return };
    let server =
        ServerProcess::spawn(&home, command.args(["--listen", "127.0.0.1:0", "--db", "db"]));
    let (mut x, mut o) = server.table(ENCODINGS, Seek::new());
    for moves in ["a1 a2", "b1 b2 c1"] {
        play(&mut x, &mut o, moves);
        assert!(is_synced_aside(&home, "/db-wal>"));
    }
    let key: Vec<_> = calls(&home, "inarow/.tmp").into_iter().map(|(_, call)| call).collect();
    assert_eq!(key[..2], ["write", "fdatasync"]);
    assert!(key[2].starts_with("rename") || key[2].starts_with("link"), "{key:?}");
}

#[test]
fn a_record_file_and_the_history_are_synced_by_the_time_that_the_program_ends() {
    for (line, typed, file) in [
        ("match bot random --games 4 --out games", "", "/games>"),
        ("play", "b2\nresign\n", "/history.jsonl>"),
    ] {
        let home = Home::new();
        let Some(mut command) = traced(&home, &inarow()) else { return };
        command.args(line.split(' ')).stdin(Stdio::piped()).stdout(Stdio::null());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
        assert!(child.wait().unwrap().success());
        assert_eq!(is_synced_aside(&home, file), file == "/games>");
    }
}
