//! What one address may hold. Loopback may hold anything, so this needs a network of its own.

use std::net::SocketAddr;
use std::process::Command;

use inarow_protocol::v2::{ErrorCode, Event, Hello, Seek, VERSION};
use inarow_protocol::{Opponent, Side};
use inarow_tests::{Peer, eventually, inarow_server, member, skip};

use super::Club;

const OWN_ADDRESS: &str = "192.0.2.1";

/// Set for the run of this test that is inside the namespace.
const INSIDE: &str = "INAROW_TEST_NETWORK";

#[test]
fn one_address_holds_a_school_but_not_the_whole_server() {
    if std::env::var_os(INSIDE).is_some() {
        let flags = ["--listen", "0.0.0.0:0", "--max-connections", "700"];
        return Club::each(&flags).for_each(|club| check_limits(&club));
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
    // One address leaves a fifth of the server to the others.
    for (from, pupils) in [(OWN_ADDRESS, 560), ("127.0.0.1", 600)] {
        // Those who came from the other address may not have been counted out yet.
        let named = |number| {
            eventually("a place", || arrive(from, member(&format!("{pupils}-{number}"))).ok())
        };
        let mut peers: Vec<_> = (0..pupils).map(named).collect();
        assert!(peers.iter_mut().all(bot_game));
        let guest = || arrive(from, Hello::new(VERSION, "guest"));
        if from == OWN_ADDRESS {
            assert_eq!(guest().err(), Some(ErrorCode::Busy));
            assert!(arrive("127.0.0.1", Hello::new(VERSION, "guest")).is_ok());
        } else {
            eventually("a place", || guest().ok());
        }
    }
}
