//! The three places to play: a server inside this process, someone else's, and one that we host.

use std::io::{self, Write};
use std::net::SocketAddr;

use inarow_protocol::DEFAULT_PORT;
use inarow_server::{Config, Server};

use super::connection::Connection;
use super::flags::Name;
use super::game_loop::{self, Venue};
use super::seat::{Seat, SeatNote};
use super::session::Input;
use super::wishes::{Goal, Wishes};
use super::{console, discovery};
use crate::drawing::BOLD;
use crate::failure::warn;
use crate::link::{Address, Link};
use crate::sparring::words;

pub(super) async fn alone(name: &Name, wishes: Wishes) -> anyhow::Result<()> {
    let server = Server::start(Config::default()).await?;
    let connection = Connection::open(Link::local(&server), Vec::new(), &name.get(), None).await?;
    let outcome = game_loop::run(connection, Venue::Private, wishes, None).await;
    server.stop().await;
    outcome
}

/// With no address, looks for a server.
pub(super) async fn away(
    address: Option<Address>,
    name: &Name,
    wishes: Wishes,
) -> anyhow::Result<()> {
    if let Some(address) = address {
        return sit(Link::connect(&address).await?, &[], Venue::Remote, name, wishes).await;
    }
    let sockets = discovery::find().await?.sockets;
    let addresses: Vec<Address> = sockets.iter().map(|&socket| socket.into()).collect();
    let link = Link::connect_any(&addresses[0], &addresses[1..]).await?;
    sit(link, &sockets, Venue::Remote, name, wishes).await
}

pub(super) async fn host(config: Config, name: &Name, wishes: Wishes) -> anyhow::Result<()> {
    let server = Server::start(config).await?;
    let outcome = async {
        let listening = server.address().unwrap_or(([0, 0, 0, 0], DEFAULT_PORT).into());
        let text =
            invitation(listening, &inarow_server::lan_addresses(), wishes.seek.room.as_deref());
        anstream::stdout().write_all(text.as_bytes())?;
        sit(Link::local(&server), &[], Venue::Hosted(&server), name, wishes).await
    };
    let outcome = outcome.await;
    server.stop().await;
    outcome
}

/// Says hello, with the token of a game left unfinished on this server if there is one, and plays.
/// `sockets` are all the addresses that the server is known by.
pub(super) async fn sit(
    link: Link,
    sockets: &[SocketAddr],
    venue: Venue<'_>,
    name: &Name,
    wishes: Wishes,
) -> anyhow::Result<()> {
    let is_here = |seat: &Seat| {
        let is_same_server =
            seat.server == link.peer() || seat.server.is_some_and(|s| sockets.contains(&s));
        wishes.goal == Goal::Play && is_same_server && name.allows(&seat.name)
    };
    let mut note = SeatNote::find(is_here);
    // A script's moves were written for a new game.
    if console::input() == Input::Pipe && !wishes.resume && note.take().is_some() {
        warn("you left a game unfinished on this server; --resume goes on with it");
    } else if wishes.resume && note.is_none() {
        writeln!(io::stdout(), "You have no unfinished game on this server.")?;
    }
    let (name, token) = match &note {
        Some(note) => (note.seat.name.clone(), Some(note.seat.token.clone())),
        None => (name.get(), None),
    };
    let wishes = Wishes { expects_seat: note.is_some(), ..wishes };
    let others = sockets.iter().filter(|&&socket| Some(socket) != link.peer());
    let others = others.map(|&socket| socket.into()).collect();
    game_loop::run(Connection::open(link, others, &name, token).await?, venue, wishes, note).await
}

/// The lines that tell the host what guests should type.
fn invitation(listening: SocketAddr, lan: &[std::net::IpAddr], room: Option<&str>) -> String {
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
        return format!("No other machine can reach this server. On this one, type: {command}\n");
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
