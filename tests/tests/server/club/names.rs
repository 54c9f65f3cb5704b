//! A name belongs to the first key that uses it.

use std::fs;

use inarow_protocol::v2::{AskCode, CodeUse, ErrorCode, Event, Hello, Key, Request, VERSION};
use inarow_tests::{member, next};

use super::Club;

fn stranger(name: &str) -> Hello {
    Hello::new(VERSION, name).key(Key::new("somebody else's secret"))
}

#[track_caller]
fn refusal(club: &Club, hello: Hello) -> ErrorCode {
    let mut peer = club.connect();
    peer.send(hello);
    let Event::Error(refusal) = peer.recv() else { panic!("it was let in") };
    refusal.code
}

#[test]
fn nobody_else_gets_a_name_or_one_disguised_as_it() {
    for mut club in Club::each(&[]) {
        club.member("paco");
        club.kill_and_restart();
        for name in ["paco", "PACO", " paco ", "\u{440}aco", "ｐａｃｏ", "pa\u{200b}co"] {
            assert_eq!(refusal(&club, stranger(name)), ErrorCode::NameTaken, "{name:?}");
        }
        assert_ne!(club.connect().hello(Hello::new(VERSION, "paco")).name, "paco");
        assert_eq!(club.connect().hello(member("paco")).name, "paco");
        // A name in one script is an ordinary name, whatever it looks like.
        assert_eq!(club.connect().hello(stranger("расо")).name, "расо");
    }
}

#[test]
fn one_who_is_refused_a_name_may_try_another() {
    for club in Club::each(&[]) {
        let _first = club.member("student");
        let mut second = club.connect();
        second.send(stranger("student"));
        assert!(matches!(second.recv(), Event::Error(_)));
        assert_eq!(second.hello(stranger("student2")).name, "student2");
    }
}

#[test]
fn a_key_of_the_wrong_length_is_refused() {
    for club in Club::each(&[]) {
        let hello =
            |length| Hello::new(VERSION, format!("n{length}")).key(Key::new("k".repeat(length)));
        for length in [0, 15, 65] {
            assert_eq!(refusal(&club, hello(length)), ErrorCode::BadMessage);
        }
        for length in [16, 64] {
            club.admit(hello(length));
        }
    }
}

#[test]
fn no_key_reaches_the_database_or_the_log() {
    for club in Club::each(&["--db", "db"]) {
        let _guests = (club.organiser(), club.member("ada"));
        for file in ["db", "db-wal", "server.log"] {
            let bytes = fs::read(club.home.join(file)).unwrap();
            assert!(!String::from_utf8_lossy(&bytes).contains("long secret"), "{file}");
        }
    }
}

#[test]
fn the_organisers_code_gives_a_name_to_another_key() {
    for mut club in Club::each(&[]) {
        club.member("ada");
        club.kill_and_restart();
        let mut organiser = club.organiser();
        organiser.send(Request::Code(AskCode::new(CodeUse::Recovery).name("Ada".to_owned())));
        let code = next!(organiser, Code).code;
        assert_eq!(refusal(&club, stranger("ada")), ErrorCode::NameTaken);
        assert_eq!(club.connect().hello(stranger("").code(code)).name, "ada");
        club.kill_and_restart();
        assert_eq!(refusal(&club, member("ada")), ErrorCode::NameTaken);
    }
}
