//! What the program prints when it is ready. Scripts read the first lines, so new ones go last.

use std::io::{self, IsTerminal, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use inarow_protocol::client::Address;
use inarow_server::{Server, lan_addresses};

/// A thread writes it, so a server whose output is closed, or is never read, still serves.
pub(crate) fn announce(server: &Server, key_file: Option<&Path>) {
    let text = lines(server, key_file, io::stdout().is_terminal()).join("\n") + "\n";
    std::thread::spawn(move || io::stdout().write_all(text.as_bytes()));
}

fn lines(server: &Server, key_file: Option<&Path>, is_terminal: bool) -> Vec<String> {
    let Some(address) = server.address() else { return Vec::new() };
    let mut lines = vec![format!("listening on {address}")];
    if address.ip().is_unspecified()
        && let Some(ip) = lan_addresses().into_iter().find(|ip| ip.is_ipv4() || address.is_ipv6())
    {
        lines.push(format!("guests type: inarow join {}", SocketAddr::new(ip, address.port())));
    }
    lines.extend(server.metrics_address().map(|at| format!("metrics on http://{at}/metrics")));
    if let Some(page) = server.page() {
        lines.push(format!("page on {page}"));
        lines.push(format!("projector on {}", page.projector()));
    }
    lines.extend(server.fingerprint().map(|fingerprint| format!("fingerprint {fingerprint}")));
    if let Some(page) = server.page().filter(|_| is_terminal) {
        let ip = Some(address.ip()).filter(|ip| !ip.is_unspecified());
        let near = SocketAddr::new(ip.unwrap_or(Ipv4Addr::LOCALHOST.into()), address.port());
        let near = Address::from(near).pinned(server.fingerprint());
        let flag = key_file.map(|file| format!(" --organiser-key {file:?}")).unwrap_or_default();
        lines.push(format!("to organise from a browser:\n  inarow-server code \"{near:#}\"{flag}"));
        if !address.ip().is_loopback() {
            lines.push(page.terminal_code());
        }
    }
    lines
}
