//! What the program prints when it is ready. Scripts read the first lines, so new ones go last.

use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;

use inarow_server::{PageAddress, Server, lan_addresses};

/// A thread writes it, so a server whose output is closed, or is never read, still serves.
pub(crate) fn announce(server: &Server, has_page: bool) {
    let text = lines(server, has_page, io::stdout().is_terminal()).join("\n") + "\n";
    std::thread::spawn(move || io::stdout().write_all(text.as_bytes()));
}

fn lines(server: &Server, has_page: bool, is_terminal: bool) -> Vec<String> {
    let Some(address) = server.address() else { return Vec::new() };
    let mut lines = vec![format!("listening on {address}")];
    if address.ip().is_unspecified()
        && let Some(ip) = lan_addresses().into_iter().find(|ip| ip.is_ipv4() || address.is_ipv6())
    {
        lines.push(format!("guests type: inarow join {}", SocketAddr::new(ip, address.port())));
    }
    lines.extend(server.metrics_address().map(|at| format!("metrics on http://{at}/metrics")));
    if !has_page {
        return lines;
    }
    let page = PageAddress::of(address);
    lines.push(format!("page on {page}"));
    lines.push(format!("projector on {}", page.projector()));
    // The organiser's link is a secret, which a pipe may carry into a log.
    if is_terminal {
        let link = page.organiser(server.organiser_key());
        lines.push(format!("organise at {link} (keep this link to yourself)"));
        if !address.ip().is_loopback() {
            lines.push(page.terminal_code());
        }
    }
    lines
}
