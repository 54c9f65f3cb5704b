//! Backups: making one, restoring one, and one that is copied into place by hand.

use std::fs;

use inarow_protocol::wire::Encoding;
use inarow_tests::{Home, ServerProcess};

use crate::{database_of, export, failure, resign_games, run};

const DB: [&str; 2] = ["--db", "db"];

fn serve_games(home: &Home, games: usize) -> ServerProcess {
    let server = ServerProcess::start(home, &DB);
    resign_games(&mut server.player(Encoding::Bincode, "ada"), games);
    server
}

fn names(home: &Home) -> Vec<String> {
    let entries = fs::read_dir(home.path()).unwrap();
    entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into()).collect()
}

#[test]
fn restore_puts_a_backup_in_place_and_keeps_all_that_it_replaces() {
    let home = Home::new();
    let mut server = serve_games(&home, 5);
    assert!(run(&home, &["backup", "friday", "--db", "db"]).status.success());
    let friday = fs::read(home.join("friday")).unwrap();
    resign_games(&mut server.player(Encoding::Json, "bob"), 3);
    let (status, complaint) = failure(&home, &["restore", "friday", "--db", "db"]);
    assert!(status == 1 && complaint.contains("stop it first"), "{complaint}");
    server.kill();

    for (kept, games) in [("db.replaced-1", 8), ("db.replaced-2", 6)] {
        let output = run(&home, &["restore", "friday", "--db", "db"]);
        assert!(String::from_utf8(output.stdout).unwrap().contains(kept));
        assert_eq!(export(&home, &["--db", kept]).len(), games);
        drop(serve_games(&home, 1));
        assert_eq!(export(&home, &DB).len(), 6);
    }
    assert!(fs::read(home.join("friday")).unwrap() == friday);
    assert!(run(&home, &["restore", "friday"]).status.success());
    assert_eq!(export(&home, &[]).len(), 5);
}

#[test]
fn restore_replaces_nothing_with_a_file_that_is_no_whole_backup() {
    let home = Home::new();
    database_of(&home, 500);
    let whole = fs::read(home.join("db")).unwrap();
    fs::write(home.join("notes"), "milk").unwrap();
    fs::write(home.join("hurt"), [&whole[..whole.len() - 4096], &[0; 4096]].concat()).unwrap();
    for (backup, cause) in [("absent", "not exist"), ("notes", "not one of"), ("hurt", "damaged")] {
        let (status, complaint) = failure(&home, &["restore", backup, "--db", "db"]);
        assert!(status == 2 && complaint.contains(cause), "{complaint}");
        assert!(complaint.starts_with("error: the backup") && !complaint.contains("--db"));
    }
    assert!(fs::read(home.join("db")).unwrap() == whole);
    assert!(!names(&home).iter().any(|name| name.contains("partial") || name.contains("replaced")));
}

#[cfg(unix)]
#[test]
fn no_copy_is_ever_joined_to_the_log_of_the_database_that_it_was_put_over() {
    let home = Home::new();
    let copy = |from: &str, to: &str| fs::copy(home.join(from), home.join(to)).unwrap();
    assert!(serve_games(&home, 5).signal("TERM").success());
    copy("db", "stopped");
    let mut server = serve_games(&home, 300);
    copy("db", "running");
    assert!(run(&home, &["backup", "backup", "--db", "db"]).status.success());
    resign_games(&mut server.player(Encoding::Json, "bob"), 600);
    server.kill();
    copy("db", "crashed");
    assert!(ServerProcess::start(&home, &["--db", "stranger"]).signal("TERM").success());

    let log = fs::read(home.join("db-wal")).unwrap();
    for file in ["backup", "stopped", "running", "stranger"] {
        copy(file, "db");
        for command in [&["--listen=127.0.0.1:0"][..], &["export"], &["backup", "new"]] {
            let (status, complaint) = failure(&home, &[command, &DB].concat());
            assert!(status == 2 && complaint.contains("restore"), "{file}: {complaint}");
            assert!(complaint.contains("db-wal"), "{complaint}");
        }
        assert!(fs::read(home.join("db")).unwrap() == fs::read(home.join(file)).unwrap());
        assert!(fs::read(home.join("db-wal")).unwrap() == log);
    }
    copy("crashed", "db");
    assert_eq!(export(&home, &DB).len(), 905);

    copy("backup", "db");
    fs::remove_file(home.join("db-wal")).unwrap();
    drop(serve_games(&home, 1));
    assert_eq!(export(&home, &DB).len(), 306);
}

/// A crash can fall between a checkpoint and the start of the next log.
#[test]
fn a_log_that_has_already_reached_its_database_is_still_its_own() {
    let home = Home::new();
    drop(serve_games(&home, 5));
    let log = fs::read(home.join("db-wal")).unwrap();
    let database = rusqlite::Connection::open(home.join("db")).unwrap();
    database.pragma_update(None, "wal_checkpoint", "TRUNCATE").unwrap();
    drop(database);
    fs::write(home.join("db-wal"), log).unwrap();
    drop(serve_games(&home, 1));
    assert_eq!(export(&home, &DB).len(), 6);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_whose_name_is_not_utf8_is_like_any_other() {
    use std::os::unix::ffi::OsStrExt;

    let home = Home::new();
    database_of(&home, 3);
    let folder = home.join(std::ffi::OsStr::from_bytes(b"caf\xe9 ?#%41"));
    fs::create_dir(&folder).unwrap();
    let commands = ["backup --db ../db friday", "restore friday --db db", "export --db db"];
    let [.., exported] = commands.map(|arguments| {
        let mut command = home.command(inarow_tests::inarow_server());
        let output = command.current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        output
    });
    assert_eq!(crate::records(&exported).len(), 3);
}

#[cfg(unix)]
#[test]
fn an_interrupted_backup_leaves_nothing() {
    let home = Home::new();
    database_of(&home, 200_000);
    for signal in ["INT", "TERM"] {
        // On a busy machine the backup may be done before the signal is sent.
        let output = inarow_tests::eventually("an interruption", || {
            let mut command = home.command(inarow_tests::inarow_server());
            command.args(["backup", "friday", "--db", "db"]).stderr(std::process::Stdio::piped());
            let backup = command.spawn().unwrap();
            let has_begun = || names(&home).into_iter().find(|name| name.starts_with("friday"));
            inarow_tests::eventually("a draft", has_begun);
            inarow_tests::signal(backup.id(), signal);
            let output = backup.wait_with_output().unwrap();
            if output.status.code() == Some(1) {
                return Some(output);
            }
            fs::remove_file(home.join("friday")).map(|()| None).unwrap()
        });
        assert!(String::from_utf8(output.stderr).unwrap().contains("interrupted"));
        assert!(!names(&home).iter().any(|name| name.starts_with("friday")));
    }
}
