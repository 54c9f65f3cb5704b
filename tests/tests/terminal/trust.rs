//! Which server gets a key, and how a name comes to another device.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use inarow_protocol::v2::Request;
use inarow_tests::{Home, ServerProcess};

use crate::client::{Client, assert_in_order, run, serve, waiting_bob};
use crate::club::{HOUSE, in_lobby, organiser};

/// An address that leads to the server, and the bytes that pass through it.
fn listen_in(server: SocketAddr) -> (String, Receiver<Vec<u8>>) {
    let (listener, (tell, heard)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let far = TcpStream::connect(server).unwrap();
            for (from, to) in [(&near, &far), (&far, &near)] {
                let ([mut from, mut to], tell) =
                    ([from, to].map(|it| it.try_clone().unwrap()), tell.clone());
                thread::spawn(move || {
                    let mut chunk = [0; 4096];
                    while let Ok(length @ 1..) = from.read(&mut chunk) {
                        let _ =
                            (tell.send(chunk[..length].to_vec()), to.write_all(&chunk[..length]));
                    }
                    to.shutdown(std::net::Shutdown::Write)
                });
            }
        }
    });
    (address, heard)
}

fn text(heard: &Receiver<Vec<u8>>) -> String {
    String::from_utf8_lossy(&heard.try_iter().flatten().collect::<Vec<_>>()).into_owned()
}

fn code_in(client: &mut Client) -> String {
    client.shows("inarow join --code").last_line().rsplit(' ').next().unwrap().into()
}

#[test]
fn a_listener_reads_nothing_of_our_clients_unless_they_are_told_to_talk_in_the_clear() {
    let (home, server, _) = serve(&["--memory", "--bot-after", "0"]);
    let (tapped, heard) = listen_in(server.address());
    for (address, is_readable) in [(tapped.clone(), false), (format!("plain://{tapped}"), true)] {
        for arguments in [
            &["join", &address, "--lobby", "--name", "marmalade1"][..],
            &["bot", "--server", &address, "--games", "1", "--name", "marmalade2"],
            &["match", "random:name=marmalade3", "random", "--games", "2", "--server", &address],
        ] {
            let _bob = (arguments[0] == "bot").then(|| {
                let mut bob = waiting_bob(&server);
                thread::spawn(move || (bob.started(), bob.send(Request::Resign)))
            });
            run(&home, arguments, "");
            assert_eq!(text(&heard).contains("marmalade"), is_readable, "{arguments:?}");
        }
    }
}

#[test]
fn a_name_and_a_held_seat_follow_their_server_to_a_new_address() {
    let (home, server, address) = serve(&["--db", "db"]);
    let namesake = Home::new();
    run(&namesake, &["join", &address, "--lobby"], "");
    let mut bob = waiting_bob(&server);
    Client::start(&home, &["join", &address]).types("b2\n").shows("You play b2");
    let (moved, _) = listen_in(server.address());
    let mut back = Client::start(&home, &["join", &moved, "--resume"]);
    back.shows("You left a game unfinished");
    bob.send(Request::Resign);
    back.shows("You win").finish();
    assert_in_order(&run(&home, &["join", &moved, "--lobby"], ""), &["as ada2."]);
    assert_eq!(run(&home, &["key"], ""), run(&home, &["key", &address], ""));
}

#[test]
fn another_server_at_a_known_address_is_refused_until_its_fingerprint_is_given() {
    let (home, mut first, address) = serve(&["--db", "first"]);
    let (old, visit) = (first.pinned(), ["join", &address, "--lobby"]);
    run(&home, &visit, "");
    let key = run(&home, &["key"], "");
    first.kill();

    let mut second = ServerProcess::start(&home, &["--db", "second", "--listen", &address]);
    let new = second.pinned();
    for (arguments, words) in [
        (&visit[..], &new[..]),
        (&["bot", "--server", &address], &new),
        (&["match", "bot", "random", "--server", &address], &new),
        (&["join", &old], "another server answers"),
    ] {
        let refused = Client::start(&home, arguments).finish();
        assert!(refused.status == Some(1) && refused.errors.contains(words), "{refused:#?}");
    }
    run(&home, &["join", &new, "--lobby"], "");
    run(&home, &visit, "");
    assert_ne!(run(&home, &["key", &address], ""), key);
    assert_eq!(run(&home, &["key", &old], ""), key);
}

#[test]
fn a_code_brings_a_name_to_another_device_once_and_for_good() {
    let (home, _server, address) = serve(&HOUSE);
    let [laptop, phone, thief] = [(); 3].map(|()| Home::new());
    let mut first = in_lobby(&laptop, &address, "Zoë");
    let code = code_in(first.types("code\n"));
    let with_code = ["join", &address, "--code", &code.to_lowercase()];
    assert_in_order(&run(&phone, &with_code, ""), &["as Zoë."]);
    first.shows("Another device has used your code");
    assert_in_order(&run(&phone, &["join", &address, "--lobby"], ""), &["as Zoë."]);
    let refused = Client::start(&thief, &with_code).finish();
    assert!(refused.errors.contains("mistyped, used or over 5 minutes old"), "{refused:#?}");

    let mut org = organiser(&home, &address);
    let code = code_in(org.types("recover zoë\n"));
    assert_in_order(&run(&phone, &["join", &address, "--code", &code], ""), &["as Zoë."]);
    assert!(first.exits().errors.contains("given your name to another device"));

    let code = code_in(org.types("code organiser\n"));
    run(&phone, &["join", &address, "--code", &code], "");
    org.shows("Zoë now organises");
    assert_in_order(&run(&phone, &["join", &address, "--lobby"], "close\n"), &["No new names"]);
}
