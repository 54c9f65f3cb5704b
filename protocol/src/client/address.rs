//! Where a server is, as people write it.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use crate::DEFAULT_PORT;
use crate::text::{folded, quoted};

/// The longest name that DNS allows.
const MAX_HOST: usize = 253;

/// A host name or an IP address, with a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub(super) host: String,
    pub(super) port: u16,
}

/// Text that names no server.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not an address: write HOST or HOST:PORT, like 192.168.1.20, den.local:7333 or ::1")]
pub struct AddressError(String);

impl Address {
    /// Where a server with no flags listens.
    pub fn this_machine() -> Self {
        SocketAddr::from((Ipv4Addr::LOCALHOST, DEFAULT_PORT)).into()
    }

    /// The least that a person has to type: no port where it is the default.
    pub fn short(&self) -> String {
        if self.port == DEFAULT_PORT { self.host.clone() } else { self.to_string() }
    }
}

impl From<SocketAddr> for Address {
    fn from(socket: SocketAddr) -> Self {
        let host = match socket {
            SocketAddr::V6(v6) if v6.scope_id() != 0 => format!("{}%{}", v6.ip(), v6.scope_id()),
            _ => socket.ip().to_string(),
        };
        Self { host, port: socket.port() }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') {
            write!(out, "[{host}]:{port}")
        } else {
            write!(out, "{host}:{port}")
        }
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        // The name of an interface keeps its case.
        let spelling = match text.split_once('%') {
            Some((ip, rest)) => format!("{}%{}", folded(ip), rest.trim()),
            None => folded(text),
        };
        parse(&spelling).ok_or_else(|| AddressError(quoted(text)))
    }
}

fn parse(text: &str) -> Option<Address> {
    let bare = ["tcp://", "http://"].into_iter().find_map(|scheme| text.strip_prefix(scheme));
    let text = bare.unwrap_or(text).trim_end_matches('/');
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !is_ipv6(text) && !text.ends_with(']') => (host, port.parse().ok()?),
        _ => (text, DEFAULT_PORT),
    };
    let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
    (port != 0 && (is_ipv6(host) || is_name(host))).then(|| Address { host: host.into(), port })
}

/// A link-local address carries its interface: `fe80::1%eth0`.
fn is_ipv6(text: &str) -> bool {
    let (ip, interface) = text.split_once('%').unwrap_or((text, "0"));
    ip.parse::<Ipv6Addr>().is_ok() && is_name(interface)
}

fn is_name(text: &str) -> bool {
    let allowed = |character: char| character.is_alphanumeric() || "-._".contains(character);
    (1..=MAX_HOST).contains(&text.len()) && text.chars().all(allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gets_its_port() {
        for (typed, meant) in [
            ("192.168.1.20", "192.168.1.20:7333"),
            (" Den.local:80 ", "den.local:80"),
            ("tcp://den:80/", "den:80"),
            ("http://den:7333/", "den:7333"),
            ("FE80::1%enP1s0", "[fe80::1%enP1s0]:7333"),
            ("::1", "[::1]:7333"),
            ("[::1]", "[::1]:7333"),
            ("[::1]:80", "[::1]:80"),
            ("fe80::1%eth0", "[fe80::1%eth0]:7333"),
            ("[fe80::1%2]:80", "[fe80::1%2]:80"),
        ] {
            let address: Address = typed.parse().unwrap();
            assert_eq!(address.to_string(), meant);
            assert_eq!(address.short().parse(), Ok(address));
        }
    }

    #[test]
    fn what_is_no_address_is_refused() {
        for typed in ["", ":80", "den:", "den:0", "den:70000", "den:x", "a b", "[::1", "\x1b[2J"] {
            assert!(typed.parse::<Address>().is_err(), "{typed:?}");
        }
    }
}
