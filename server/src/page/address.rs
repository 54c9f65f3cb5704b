//! The page's address, as text and as a QR code.

use std::net::{Ipv4Addr, SocketAddr};

use inarow_protocol::v2::Key;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use crate::lan::lan_addresses;

/// Where a browser finds a server's page. It displays like `http://192.168.1.5:7333/`.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("http://{authority}/")]
pub struct PageAddress {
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
        Self::named(&reached.to_string())
    }

    pub(super) fn named(authority: &str) -> Self {
        Self { authority: authority.to_owned() }
    }

    /// The address of the page for a room's screen.
    pub fn projector(&self) -> String {
        format!("{self}projector")
    }

    /// The link that makes whoever opens it the organiser. The key is in the fragment, which a
    /// browser sends to nobody.
    pub fn organiser(&self, key: &Key) -> String {
        format!("{self}#organiser={}", utf8_percent_encode(key.as_str(), NON_ALPHANUMERIC))
    }

    /// The address as a QR code of about 17 lines, in colours that scan on any terminal.
    pub fn terminal_code(&self) -> String {
        let Some(code) = self.code() else { return String::new() };
        // The light modules are the ones drawn, which is right on a dark terminal without colour too.
        let picture = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
        picture.lines().map(|line| format!("\x1b[97;40m{line}\x1b[0m\n")).collect()
    }

    /// The code's rows, in which `1` is dark.
    pub(super) fn modules(&self) -> Vec<String> {
        let Some(code) = self.code() else { return Vec::new() };
        let picture = code.render().quiet_zone(false).dark_color('1').light_color('0').build();
        picture.lines().map(str::to_owned).collect()
    }

    /// A screen is never smudged, so the least redundancy will do, and it has the largest modules.
    fn code(&self) -> Option<QrCode> {
        QrCode::with_error_correction_level(self.to_string(), EcLevel::L).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_organisers_key_stays_whole_in_the_fragment() {
        let page = PageAddress::of("[::1]:7333".parse().unwrap());
        let link = page.organiser(&Key::new("a+b c&d#é"));
        assert_eq!(link, "http://[::1]:7333/#organiser=a%2Bb%20c%26d%23%C3%A9");
    }

    #[test]
    fn the_code_of_the_longest_ipv4_address_fits_a_small_terminal() {
        let code = PageAddress::of("192.168.100.200:65535".parse().unwrap()).terminal_code();
        assert_eq!(code.lines().count(), 17);
    }
}
