//! The page's address, as text and as a QR code.

use std::net::{Ipv4Addr, SocketAddr};

use crate::lan::lan_addresses;
use crate::qr;

/// Where a browser finds a server's page. It displays like `http://192.168.1.5:7333/`.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{scheme}://{authority}/")]
pub struct PageAddress {
    scheme: &'static str,
    authority: String,
}

impl PageAddress {
    /// For a server that listens there. On every interface, it is the likeliest one for guests.
    pub fn of(listening: SocketAddr) -> Self {
        let mut reached = listening;
        if listening.ip().is_unspecified() {
            let usable = lan_addresses().into_iter().find(|ip| ip.is_ipv4() || listening.is_ipv6());
            reached.set_ip(usable.unwrap_or(Ipv4Addr::LOCALHOST.into()));
        }
        Self::named(&reached.to_string(), false)
    }

    pub(super) fn named(authority: &str, is_secure: bool) -> Self {
        Self { scheme: if is_secure { "https" } else { "http" }, authority: authority.to_owned() }
    }

    /// The name in text that may also have a port, a last dot or a scheme, for a flag's parser.
    #[doc(hidden)]
    pub fn name_in(text: &str) -> Result<String, String> {
        super::site::bare_name(text)
    }

    /// For a server that has a certificate, under the first name that this is for.
    pub(super) fn secure(listening: SocketAddr, name: Option<&String>) -> Self {
        let authority = name.map(|name| format!("{name}:{}", listening.port()));
        Self::named(&authority.unwrap_or_else(|| Self::of(listening).authority), true)
    }

    /// The address of the page for a room's screen.
    pub fn projector(&self) -> String {
        format!("{self}projector")
    }

    /// The address as a QR code of about 17 lines, in colours that scan on any terminal.
    pub fn terminal_code(&self) -> String {
        qr::terminal_qr(&self.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_code_of_the_longest_ipv4_address_fits_a_small_terminal() {
        let code = PageAddress::of("192.168.100.200:65535".parse().unwrap()).terminal_code();
        assert_eq!(code.lines().count(), 17);
    }
}
