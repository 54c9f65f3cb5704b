//! What one address may hold. Loopback may hold anything, so this needs a network of its own.

use std::net::SocketAddr;
use std::process::Command;

use inarow_protocol::v2::{ErrorCode, Event, Hello, Request, Seek, VERSION};
use inarow_protocol::{Opponent, Side};
use inarow_tests::{Peer, eventually, inarow_server, member, skip};

use super::Club;

const OWN_ADDRESS: &str = "192.0.2.1";

/// Set for the run of this test that is inside the namespace.
const INSIDE: &str = "INAROW_TEST_NETWORK";

#[test]
fn one_address_holds_only_so_many_connections_names_and_bot_games() {
    if std::env::var_os(INSIDE).is_some() {
        return Club::each(&["--listen", "0.0.0.0:0"]).for_each(|club| check_limits(&club));
    }
    let network =
        format!("ip link set lo up && ip address add {OWN_ADDRESS} dev lo && exec \"$@\"");
    let inside = || {
        let mut command = Command::new("unshare");
        command.args(["--user", "--map-root-user", "--net", "sh", "-c", &network, "sh"]);
        command
    };
    if !inside().arg("true").output().is_ok_and(|output| output.status.success()) {
        return skip("unshare, iproute2 and user namespaces");
    }
    let mut command = inside();
    command.arg(std::env::current_exe().unwrap()).arg("one_address_holds").env(INSIDE, "1");
    let output = command.env("INAROW_BIN", inarow_server().parent().unwrap()).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
}

fn check_limits(club: &Club) {
    let arrive = |from: &str, hello: Hello| {
        let address = SocketAddr::new(from.parse().unwrap(), club.server.address().port());
        let mut peer = Peer::connect(address, club.encoding);
        peer.send(hello);
        match peer.recv() {
            Event::Error(refusal) => Err(refusal.code),
            _ => Ok(peer),
        }
    };
    let bot_game = |peer: &mut Peer| {
        peer.send(Seek::new().opponent(Opponent::Bot).side(Side::X));
        matches!(peer.recv(), Event::Started(_))
    };
    for (from, names, connections, games) in [(OWN_ADDRESS, 32, 64, 16), ("127.0.0.1", 70, 70, 70)]
    {
        let named = |number| arrive(from, member(&format!("{names}-{number}"))).ok();
        let mut peers: Vec<_> = (0..70).map_while(named).collect();
        assert_eq!(peers.len(), names);
        let guest = || arrive(from, Hello::new(VERSION, "guest"));
        // The refused connection may not have been counted out yet.
        peers.extend((names..connections).map(|_| eventually("a place", || guest().ok())));
        assert_eq!(guest().err(), (from == OWN_ADDRESS).then_some(ErrorCode::Busy));
        assert_eq!(peers.iter_mut().map(bot_game).filter(|&started| started).count(), games);

        peers[0].send(Request::Resign);
        peers[0].news();
        assert!(bot_game(&mut peers[0]));
    }
}
