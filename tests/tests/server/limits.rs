//! Bad and heavy use. Through each, a game at another table goes on.

use std::io::Write;
use std::thread;

use inarow_protocol::v2::{ErrorCode, Event, Hello, Refusal, Request, Seek, VERSION};
use inarow_protocol::wire::Encoding::{Bincode, Json};
use inarow_tests::{Home, Peer, ServerProcess, play};

use crate::ENCODINGS;

fn beside_a_game(flags: &[&str], trouble: impl FnOnce(&ServerProcess)) {
    let home = Home::new();
    let server = ServerProcess::start(&home, &[&["--memory"], flags].concat());
    let (mut x, mut o) = server.table(ENCODINGS, Seek::new());
    trouble(&server);
    play(&mut x, &mut o, "b2 a1");
}

#[test]
fn what_is_not_the_protocol_is_told_so_and_closed() {
    let long_line = vec![b'{'; 100_000];
    beside_a_game(&["--no-web"], |server| {
        for (encoding, bytes, code) in [
            (Json, &b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"[..], ErrorCode::BadMessage),
            (Json, b"SSH-2.0-", ErrorCode::BadMessage),
            (Json, &long_line, ErrorCode::TooLarge),
            (Json, b"{\"type\":\"hello\",\"version\":3,\"name\":\"ada\"}\n", ErrorCode::BadVersion),
            (Json, b"{\"type\":\"hello\",\"version\":2,\"user\":{}}\n", ErrorCode::BadMessage),
            (Bincode, b"\x00\x00\x10\x01", ErrorCode::TooLarge),
            (Bincode, b"\x00\x00\x00\x01\x0b", ErrorCode::BadMessage),
        ] {
            let mut peer = Peer::connect(server.address(), encoding);
            peer.stream().write_all(bytes).unwrap();
            let Event::Error(Refusal { code: given, message, .. }) = peer.recv() else {
                panic!("no error")
            };
            assert_eq!((given, peer.try_recv()), (code, None));
            assert!(!message.contains("seconds"), "it was only the time for hello that ran out");
        }
    });
}

#[test]
fn random_frames_after_hello_are_each_answered() {
    beside_a_game(&[], |server| {
        let (mut peer, mut rng) = (server.player(Bincode, "cy"), fastrand::Rng::with_seed(1));
        for _ in 0..2000 {
            let length = rng.u8(2..12);
            let body = (0..length).map(|_| if rng.u8(..4) == 0 { rng.u8(..) } else { rng.u8(..4) });
            let frame: Vec<u8> = [0, 0, 0, length].into_iter().chain(body).collect();
            // The answer to a ping would be taken for the real one's.
            if frame[4] == 11 {
                continue;
            }
            peer.stream().write_all(&frame).unwrap();
            peer.send(Request::Ping);
            if peer.recv() == Event::Pong {
                // The analysis board answers from a thread of its own.
                assert!((53..=55).contains(&frame[4]) && peer.recv() != Event::Pong, "{frame:?}");
            } else {
                peer.until(|event| (event == Event::Pong).then_some(()));
            }
        }
    });
}

#[test]
fn a_flood_is_refused_and_a_script_that_waits_is_not() {
    beside_a_game(&[], |server| {
        let mut peer = server.player(Json, "cy");
        peer.stream().write_all(&b"{\"type\":\"list\"}\n".repeat(200)).unwrap();
        let answers: Vec<_> = (0..200).map(|_| peer.recv()).collect();
        let refused =
            |event: &Event| matches!(event, Event::Error(Refusal { code: ErrorCode::TooFast, .. }));
        assert!(!answers[..100].iter().any(refused) && answers.iter().any(refused));
        for _ in 0..50 {
            peer.send(Request::List);
            assert!(matches!(peer.recv(), Event::Games(_)));
        }
    });
}

/// A lobby whose listing is 20 KB long.
fn crowd_the_lobby(server: &ServerProcess) -> Vec<Peer> {
    let wait = |_| {
        let mut peer = server.player(Bincode, &"𝄞".repeat(24));
        let (side, opponent) =
            (Some(inarow_protocol::Side::X), Some(inarow_protocol::Opponent::Human));
        peer.send(Request::Seek(Seek::new().side(side).opponent(opponent)));
        assert!(matches!(peer.recv(), Event::Waiting(_)));
        peer
    };
    (0..200).map(wait).collect()
}

#[test]
fn one_who_never_reads_is_dropped() {
    beside_a_game(&[], |server| {
        let (mut deaf, mut other) = server.table(ENCODINGS, Seek::new());
        let _lobby = crowd_the_lobby(server);
        thread::scope(|scope| {
            scope.spawn(|| while deaf.try_send(Request::List).is_ok() {});
            assert!(matches!(other.recv(), Event::Away(_)));
        });
        server.logs("does not read");
    });
}

#[test]
fn a_full_server_says_so_in_either_encoding() {
    beside_a_game(&["--max-connections", "2"], |server| {
        for encoding in ENCODINGS {
            let mut late = Peer::connect(server.address(), encoding);
            late.send(Hello::new(VERSION, "cy"));
            assert_eq!((late.error(), late.try_recv()), (ErrorCode::Busy, None));
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_file_descriptors_only_delays_newcomers() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &[]);
    let (mut x, mut o) = server.table(ENCODINGS, Seek::new());
    rlimit::prlimit(server.id() as i32, rlimit::Resource::NOFILE, Some((32, 32)), None).unwrap();
    let crowd: Vec<_> = (0..40).map(|_| Peer::connect(server.address(), Json)).collect();
    server.logs("cannot accept");
    play(&mut x, &mut o, "b2 a1");
    drop(crowd);
    server.player(Json, "cy").expect_nothing();
}
