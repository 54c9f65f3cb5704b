//! The manual's LAN game, between two network namespaces that nothing else can see.

use std::process::Command;

use inarow_tests::{Home, inarow};

use crate::client::Client;
use crate::manual::Example;

const GUIDE: &str = include_str!("../../../docs/guide/organiser.md");

/// The host starts with its cable unplugged, so it must announce itself on a network that is new.
const HOST: &str = r#"
    ip link add lan type veth peer name far
    ip address add 192.168.1.20/24 dev lan
    ip link set lan up
    exec "$@""#;

/// `$0` is the host's process. A machine that is very busy gets a second search.
const GUEST: &str = r#"
    nsenter --target "$0" --net ip link set far netns $$
    ip address add 192.168.1.21/24 dev far
    ip link set far up
    "$@" || exec "$@""#;

const NEW_NETWORK: [&str; 3] = ["--user", "--map-root-user", "--net"];

fn has_namespaces() -> bool {
    let mut command = Command::new("unshare");
    command.args(NEW_NETWORK).args(["ip", "link", "add", "type", "veth"]);
    command.output().is_ok_and(|output| output.status.success())
}

#[test]
fn a_guest_with_no_address_finds_the_host_and_gets_its_game() {
    if !has_namespaces() {
        return inarow_tests::skip("unshare, iproute2 and user namespaces");
    }
    let [hosting, joining] = &Example::all_in(GUIDE)[..] else { panic!("two examples") };
    let homes = [Home::new(), Home::new()];

    let mut command = homes[0].command("unshare");
    command.args(NEW_NETWORK).args(["sh", "-ec", HOST, "sh"]).arg(inarow());
    let mut host = Client::spawn(command.args(&hosting.arguments).env("USER", "ada"));
    host.shows("Waiting");

    let (mut command, id) = (homes[1].command("nsenter"), host.id().to_string());
    command.args(["--target", &id, "--user", "--preserve-credentials", "unshare", "--net"]);
    command.args(["sh", "-ec", GUEST, &id]).arg(inarow());
    let mut guest = Client::spawn(command.args(&joining.arguments).env("USER", "bob"));

    host.shows("Clock:").types(&hosting.typed);
    guest.types(&joining.typed).shows("plays h8");
    joining.check(&guest.finish().output);
    hosting.check(&host.finish().output);
}
