//! What a host's screen tells the room.

use std::io::{self, IsTerminal};
use std::net::SocketAddr;

use inarow_protocol::client::Address;
use inarow_server::PageAddress;

use crate::drawing::BOLD;
use crate::words;

const UNREACHABLE: &str = "No other machine can reach this server.";

/// The lines that tell the host what guests should type.
pub(super) fn invitation(
    listening: SocketAddr,
    lan: &[std::net::IpAddr],
    room: Option<&str>,
) -> String {
    let room = room.map(|room| format!(" --room {}", words::for_shell(room))).unwrap_or_default();
    let command = |ip| {
        let address = Address::from(SocketAddr::new(ip, listening.port())).short();
        format!("inarow join {}{room}", words::for_shell(&address))
    };
    let reaches_us = |ip: &&std::net::IpAddr| listening.is_ipv6() || ip.is_ipv4();
    let mut ips: Vec<_> = lan.iter().filter(reaches_us).copied().collect();
    if !listening.ip().is_unspecified() {
        ips = vec![listening.ip()];
    }
    let Some((&best, others)) = ips.split_first().filter(|(best, _)| !best.is_loopback()) else {
        let command = command(ips.first().copied().unwrap_or([127, 0, 0, 1].into()));
        return format!("{UNREACHABLE} On this one, type: {command}\n");
    };
    let mut text = format!(
        "You are the host. Others on this network type:\n\n    {BOLD}{}{BOLD:#}\n\n\
         or just `inarow join{room}`, which looks for you.\n",
        command(best)
    );
    text.extend(
        others.iter().take(3).map(|&ip| format!("From another network: {}\n", command(ip))),
    );
    text
}

/// Adds the page's address, and on a terminal its QR code if another device can reach it.
pub(super) fn with_page(invitation: &str, page: &PageAddress, has_projector: bool) -> String {
    let shows_code = io::stdout().is_terminal() && !invitation.starts_with(UNREACHABLE);
    let code = if shows_code { page.terminal_code() } else { String::new() };
    let mut text = format!("{code}{invitation}In a browser: {page}\n");
    text.extend(has_projector.then(|| format!("For a projector: {}\n", page.projector())));
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(listening: &str, lan: &[&str], room: Option<&str>) -> Vec<String> {
        let lan: Vec<_> = lan.iter().map(|ip| ip.parse().unwrap()).collect();
        let text = invitation(listening.parse().unwrap(), &lan, room);
        let text = anstream::adapter::strip_str(&text).to_string();
        let lines = text.lines().filter(|line| !line.contains('`'));
        lines.filter_map(|line| Some(line.split_once("inarow join ")?.1.into())).collect()
    }

    #[test]
    fn guests_are_given_the_exact_line_for_each_address_that_listens() {
        let lan = ["192.168.1.20", "172.17.0.1", "fd00::2"];
        assert_eq!(commands("[::]:7333", &lan, None), lan);
        assert_eq!(commands("0.0.0.0:80", &lan, None), ["192.168.1.20:80", "172.17.0.1:80"]);
        assert_eq!(commands("172.17.0.1:7333", &lan, Some("den")), ["172.17.0.1 --room den"]);
        #[cfg(unix)]
        assert_eq!(commands("[::]:80", &["fd00::2"], None), ["'[fd00::2]:80'"]);
        assert_eq!(commands("[::]:7333", &[], None), ["127.0.0.1"]);
    }
}
