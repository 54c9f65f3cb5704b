//! Finding a server when no address is given: on this machine, and on the LAN through mDNS.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr, SocketAddrV6};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use inarow_protocol::MDNS_SERVICE;
use inarow_protocol::client::{Address, Fingerprint, Link};
use inarow_protocol::text::printable;
use mdns_sd::{ResolvedService, ScopedIp, ServiceDaemon, ServiceEvent};
use tokio::time::{Instant, timeout_at};

use super::console::{self, Input};
use super::saved_seat::{SEATS, SeatFile};

/// Long enough for three queries, and for a server whose network is still coming up.
const SEARCH_TIME: Duration = Duration::from_secs(5);
/// How long the search goes on for other servers once there is one.
const STRAGGLER_TIME: Duration = Duration::from_millis(700);
const MAX_SERVERS: usize = 50;
const MAX_ADDRESSES: usize = 16;

pub(super) struct Found {
    name: String,
    /// The likeliest to answer first; never empty.
    pub(super) sockets: Vec<SocketAddr>,
    /// As it is announced, which holds all those addresses to one server.
    pub(super) fingerprint: Option<Fingerprint>,
}

impl Found {
    fn label(&self) -> String {
        format!("{} at {}", self.name, Address::from(self.sockets[0]).short())
    }
}

/// The one server that there is, or the one that the player picks.
pub(super) async fn find() -> anyhow::Result<Found> {
    writeln!(io::stderr(), "Looking for a server...")?;
    let local = Link::connect(&Address::this_machine()).await.ok().and_then(|link| {
        let (sockets, fingerprint) = (vec![link.peer()?], link.address()?.fingerprint());
        Some(Found { name: "this machine".into(), sockets, fingerprint })
    });
    let announced = browse(if local.is_some() { STRAGGLER_TIME } else { SEARCH_TIME }).await;
    let mut servers = match (announced, &local) {
        (Ok(servers), _) => servers,
        (Err(_), Some(_)) => Vec::new(),
        (Err(cause), None) => {
            return Err(cause.context(format!("cannot search the network. {ADVICE}")));
        }
    };
    if let Some(local) = local {
        servers.retain(|server| server.fingerprint != local.fingerprint);
        servers.insert(0, local);
    }
    let index = match servers.len() {
        0 => return Err(none_found()),
        1 => 0,
        _ => choose(&servers)?,
    };
    let found = servers.swap_remove(index);
    writeln!(io::stdout(), "Found a server on {}.", found.label())?;
    Ok(found)
}

const ADVICE: &str = "Type the line on the host's screen, as in `inarow join 192.168.1.20`";

fn none_found() -> anyhow::Error {
    let file = crate::data::path(SEATS)
        .ok()
        .and_then(|it| SeatFile::find(&it, |seat| seat.server.is_some()));
    let seat = file.and_then(|file| file.content.server);
    let resume = seat.map(|server| {
        format!(
            "\nFor the game that you left unfinished: `inarow join {}`.",
            Address::from(server).short()
        )
    });
    anyhow!(
        "no server was found.\nEither nobody has typed `inarow host` yet, or the network hides it,\n\
         as guest Wi-Fi, VPNs and firewalls do.\n{ADVICE}.\nOr play the bot: `inarow play`.{}",
        resume.unwrap_or_default()
    )
}

async fn browse(patience: Duration) -> anyhow::Result<Vec<Found>> {
    let daemon = ServiceDaemon::new()?;
    // By default it would notice a network that is just coming up only after the search.
    daemon.set_ip_check_interval(1)?;
    let events = daemon.browse(MDNS_SERVICE)?;
    let mut deadline = Instant::now() + patience;
    let mut servers = BTreeMap::new();
    while let Ok(Ok(event)) = timeout_at(deadline, events.recv_async()).await
        && servers.len() < MAX_SERVERS
    {
        if let ServiceEvent::ServiceResolved(service) = event
            && let Some(found) = found(&service)
        {
            servers.insert(service.fullname, found);
            deadline = deadline.min(Instant::now() + STRAGGLER_TIME);
        }
    }
    // Its thread ends with the process in any case.
    let _ = daemon.shutdown();
    Ok(servers.into_values().collect())
}

fn found(service: &ResolvedService) -> Option<Found> {
    let socket = |ip: &ScopedIp| match ip {
        ScopedIp::V6(ip) if ip.addr().is_unicast_link_local() => {
            SocketAddrV6::new(*ip.addr(), service.port, 0, ip.scope_id().index).into()
        }
        _ => SocketAddr::new(ip.to_ip_addr(), service.port),
    };
    let mut sockets: Vec<SocketAddr> = service.addresses.iter().map(socket).collect();
    sockets.sort_by_key(|socket| (unlikeliness(socket.ip()), *socket));
    sockets.truncate(MAX_ADDRESSES);
    let name = service.fullname.trim_end_matches(MDNS_SERVICE).trim_end_matches('.');
    let name = printable(name).chars().take(63).collect();
    let fingerprint = service.get_property_val_str("fingerprint").and_then(|it| it.parse().ok());
    (!sockets.is_empty()).then_some(Found { name, sockets, fingerprint })
}

/// Every address is tried; this only decides which goes first, and which is shown.
fn unlikeliness(ip: IpAddr) -> u8 {
    match ip {
        _ if ip.is_loopback() => 4,
        IpAddr::V4(ip) if matches!(ip.octets(), [172, 16..32, ..] | [100, 64..128, ..]) => 1,
        IpAddr::V4(_) => 0,
        IpAddr::V6(ip) => 2 + u8::from(ip.is_unicast_link_local()),
    }
}

fn choose(servers: &[Found]) -> anyhow::Result<usize> {
    let labels: Vec<String> = servers.iter().map(Found::label).collect();
    if console::input() == Input::Pipe {
        bail!("there are several servers; give the address of one:{}", console::numbered(&labels));
    }
    console::pick("There are several servers:", &labels)?.context("no server was chosen")
}
