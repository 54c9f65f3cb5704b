//! What whoever runs the server sees: start-up, logs, metrics, signals and the manual.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use inarow_protocol::v2::{ErrorCode, Request, Seek};
use inarow_protocol::wire::Encoding;
use inarow_tests::{Home, PATIENCE, Peer, ServerProcess, inarow_server, play};
use serde_json::Value;

use crate::{ENCODINGS, failure};

#[test]
fn a_taken_port_is_named_with_what_to_do() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &[]);
    let address = server.address().to_string();
    let (status, complaint) = failure(&home, &["--listen", &address]);
    assert!(status == 1 && complaint.contains(&address) && complaint.contains("--listen"));
}

#[cfg(unix)]
#[test]
fn the_page_and_the_fingerprint_are_announced_and_no_key() {
    for (flags, has_page) in [(&[][..], true), (&["--no-web"], false)] {
        let home = Home::new();
        let mut server = ServerProcess::start(&home, flags);
        server.signal("TERM");
        let mut rest: Vec<_> =
            std::iter::repeat_with(|| server.next_line()).take_while(|l| !l.is_empty()).collect();
        assert!(rest.pop().unwrap().starts_with("fingerprint "));
        let page = format!("http://{}/", server.address());
        let lines = [format!("page on {page}"), format!("projector on {page}projector")];
        assert_eq!(rest, if has_page { &lines[..] } else { &[] });
    }
}

#[test]
fn wrong_flags_are_status_two() {
    let home = Home::new();
    for flags in
        [&["--grace=-1"][..], &["--bot-time=0"], &["--memory", "--db=a"], &["--listen=a:b"]]
    {
        assert_eq!(failure(&home, flags).0, 2, "{flags:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_tells_the_players_and_their_game_goes_on_after_it() {
    for signal in ["INT", "TERM"] {
        let home = Home::new();
        let mut server = ServerProcess::start(&home, &[]);
        let (mut x, mut o) = server.table(ENCODINGS, Seek::new());
        play(&mut x, &mut o, "b2");
        assert!(server.signal(signal).success());
        for player in [&mut x, &mut o] {
            assert_eq!((player.error(), player.try_recv()), (ErrorCode::Stopping, None));
        }
        let server = ServerProcess::start(&home, &[]);
        let mut again = Peer::connect(server.address(), Encoding::Json);
        again.hello_as("ada", x.token());
        assert_eq!(again.started().moves.len(), 1);
    }
}

#[test]
fn logs_hold_no_token_and_no_control_character_and_can_be_json() {
    for format in ["text", "json"] {
        let home = Home::new();
        let mut command = home.command(inarow_server());
        command.args(["--listen=127.0.0.1:0", "--log-format", format]).env("RUST_LOG", "trace");
        let server = ServerProcess::spawn(&home, &mut command);
        let (x, _o) = server.table(ENCODINGS, Seek::new());
        let mut again = Peer::connect(server.address(), Encoding::Json);
        again.hello_as("\x1b[2J\u{9b}\nfake", x.token());
        let log = server.logs("fake");
        assert!(!log.contains(&x.token().unwrap().0), "{log}");
        assert!(!log.contains(['\x1b', '\u{9b}']) && !log.contains("\nfake"), "{log}");
        if format == "json" {
            let mut lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
            let started = lines.find(|line| line["message"] == "game started").unwrap();
            assert_eq!((&started["game"], &started["x"]), (&1.into(), &"ada".into()));
        }
    }
}

#[test]
fn a_log_level_that_makes_no_sense_is_named_and_stops_nothing() {
    let home = Home::new();
    let mut command = home.command(inarow_server());
    command.arg("--listen=127.0.0.1:0").env("RUST_LOG", "hub=loud");
    assert!(ServerProcess::spawn(&home, &mut command).logs("hub=loud").contains("ignoring"));
}

#[test]
fn metrics_count_what_happened_and_are_all_in_the_manual() {
    let home = Home::new();
    let mut server = ServerProcess::start(&home, &["--metrics", "127.0.0.1:0"]);
    let line = server.next_line();
    let get = |path: &str| {
        let mut stream = TcpStream::connect(line.split('/').nth(2).unwrap()).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    };
    let (mut x, mut o) = server.table(ENCODINGS, Seek::new());
    play(&mut x, &mut o, "b2 a1 c3");
    x.send(Request::Rematch);
    x.error();
    let page = get("/metrics");
    for figure in ["connections 2", "games 1", "moves_total 3", "refusals_total 1", "seeks 0"] {
        assert!(page.contains(&format!("\ninarow_{figure}\n")), "{page}");
    }
    for name in page.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next()) {
        assert!(
            include_str!("../../../docs/reference/server.md").contains(&format!("`{name}`")),
            "{name}"
        );
    }
    assert!(get("/other").starts_with("HTTP/1.1 404"));
}

#[test]
fn the_manuals_conversations_happen_as_written() {
    let home = Home::new();
    let server = ServerProcess::start(&home, &[]);
    let mut compared = 0;
    for block in include_str!("../../../docs/reference/wire.md").split("```text") {
        let mut stream = TcpStream::connect(server.address()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut events = BufReader::new(stream.try_clone().unwrap()).lines();
        for line in block.lines() {
            if let Some(request) = line.strip_prefix("> ") {
                writeln!(stream, "{request}").unwrap();
            } else if let Some(written) = line.strip_prefix("< ") {
                let event = events.next().unwrap().unwrap();
                match written.split_once('…') {
                    Some((start, _)) => assert!(event.starts_with(start), "{event}"),
                    None => assert_eq!(event, written),
                }
                compared += 1;
            }
        }
    }
    assert!(compared > 8);
}
