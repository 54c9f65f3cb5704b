//! Where a server is, as people write it.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use super::{Fingerprint, FingerprintError};
use crate::DEFAULT_PORT;
use crate::text::{folded, quoted};

/// The longest name that DNS allows.
const MAX_HOST: usize = 253;

/// A host name or an IP address, with a port.
///
/// `FINGERPRINT@HOST` is that server and no other, and `plain://HOST` is reached without TLS. An
/// address displays as the host and the port alone, and with `{:#}` in full.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub(super) host: String,
    pub(super) port: u16,
    pub(super) security: Security,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Security {
    AnyServer,
    Pinned(Fingerprint),
    Plain,
}

/// Text that names no server.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AddressError(String);

impl Address {
    /// Where a server with no flags listens.
    pub fn this_machine() -> Self {
        SocketAddr::from((Ipv4Addr::LOCALHOST, DEFAULT_PORT)).into()
    }

    /// The same place, where only the server with this fingerprint will do, or with none any.
    #[must_use]
    pub fn pinned(&self, fingerprint: impl Into<Option<Fingerprint>>) -> Self {
        let security = fingerprint.into().map_or(Security::AnyServer, Security::Pinned);
        Self { security, ..self.clone() }
    }

    /// The fingerprint that its server must have.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        if let Security::Pinned(fingerprint) = self.security { Some(fingerprint) } else { None }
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
        Self { host, port: socket.port(), security: Security::AnyServer }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port, security } = self;
        match security {
            Security::Pinned(fingerprint) if out.alternate() => write!(out, "{fingerprint}@")?,
            Security::Plain if out.alternate() => write!(out, "plain://")?,
            _ => {}
        }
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
        let (security, place) = match (spelling.strip_prefix("plain://"), spelling.split_once('@'))
        {
            (Some(place), _) => (Security::Plain, place),
            (_, Some((fingerprint, place))) => {
                let refuse = |cause: FingerprintError| AddressError(cause.to_string());
                (Security::Pinned(fingerprint.parse().map_err(refuse)?), place)
            }
            _ => (Security::AnyServer, spelling.as_str()),
        };
        let advice = "write HOST or HOST:PORT, like 192.168.1.20, den.local:7333 or ::1";
        let refusal = || AddressError(format!("{} is not an address: {advice}", quoted(text)));
        parse(place, security).ok_or_else(refusal)
    }
}

fn parse(text: &str, security: Security) -> Option<Address> {
    let bare =
        ["tcp://", "http://", "https://"].into_iter().find_map(|scheme| text.strip_prefix(scheme));
    let text = bare.unwrap_or(text).trim_end_matches('/');
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !is_ipv6(text) && !text.ends_with(']') => (host, port.parse().ok()?),
        _ => (text, DEFAULT_PORT),
    };
    let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
    (port != 0 && (is_ipv6(host) || is_name(host))).then(|| Address {
        host: host.into(),
        port,
        security,
    })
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
    fn a_fingerprint_or_the_want_of_tls_is_kept_in_the_full_form() {
        let fingerprint = Fingerprint::of(b"key");
        for full in [format!("{fingerprint}@[fe80::1%enP1s0]:80"), "plain://den:80".into()] {
            let address: Address = full.parse().unwrap();
            assert_eq!(format!("{address:#}"), full);
            assert_eq!(address.to_string().parse(), Ok(address.pinned(None)));
        }
        for typed in
            ["ada@den".into(), format!("plain://{fingerprint}@den"), format!("{fingerprint}@")]
        {
            assert!(typed.parse::<Address>().is_err(), "{typed}");
        }
    }

    #[test]
    fn what_is_no_address_is_refused() {
        for typed in ["", ":80", "den:", "den:0", "den:70000", "den:x", "a b", "[::1", "\x1b[2J"] {
            assert!(typed.parse::<Address>().is_err(), "{typed:?}");
        }
    }
}
