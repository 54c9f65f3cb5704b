//! Being found on a LAN: this machine's addresses, and the mDNS announcement.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use inarow_protocol::client::Fingerprint;
use inarow_protocol::text::{MAX_NAME, printable};
use inarow_protocol::{MDNS_SERVICE, v2};
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};

/// How the names of container, virtual machine and VPN interfaces start.
const VIRTUAL: [&str; 20] = [
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "lxc",
    "lxd",
    "cni",
    "podman",
    "flannel",
    "cali",
    "tun",
    "utun",
    "tap",
    "wg",
    "tailscale",
    "zt",
];

/// How long a stopping server waits for its goodbye to be sent.
const GOODBYE_TIME: Duration = Duration::from_millis(500);

/// The addresses at which other machines may reach this one, the likeliest first: real interfaces
/// before those of containers and VPNs, and IPv4 before IPv6.
pub fn lan_addresses() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let mut ranked: Vec<_> = interfaces
        .iter()
        // A link-local IPv6 address is of no use without the guest's own name for the link.
        .filter(|found| !(found.is_loopback() || found.ip().is_ipv6() && found.is_link_local()))
        .map(|found| {
            (rank(&found.name, found.ip(), found.is_oper_up(), found.is_p2p()), found.ip())
        })
        .collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, address)| address).collect()
}

/// Smaller is likelier.
fn rank(interface: &str, address: IpAddr, up: bool, point_to_point: bool) -> (bool, bool, u8) {
    let interface = interface.to_lowercase();
    let is_virtual = point_to_point || VIRTUAL.iter().any(|start| interface.starts_with(start));
    let kind = match address {
        IpAddr::V4(address) if address.is_private() => 0,
        IpAddr::V4(address) if address.is_link_local() => 3,
        IpAddr::V4(_) => 1,
        IpAddr::V6(_) => 2,
    };
    (is_virtual, !up, kind)
}

/// The server's presence on mDNS, under the machine's name, until it is dropped.
#[derive(derive_more::Debug)]
#[debug("Announcement({name:?})")]
pub(crate) struct Announcement {
    daemon: ServiceDaemon,
    name: String,
}

impl Announcement {
    /// A server that cannot be announced can still be joined by its address.
    pub(crate) fn start(address: SocketAddr, fingerprint: Fingerprint) -> Option<Self> {
        let warn = |cause: &mdns_sd::Error| {
            tracing::warn!(%cause, "cannot announce the server, so guests must type its address");
        };
        Self::register(address, fingerprint).inspect_err(warn).ok()
    }

    fn register(address: SocketAddr, fingerprint: Fingerprint) -> mdns_sd::Result<Self> {
        // The machine's own responder may hold its host name, so the records get a new one.
        let host = format!("inarow-{:08x}.local.", fastrand::u32(..));
        let facts =
            [("version", v2::VERSION.to_string()), ("fingerprint", fingerprint.to_string())];
        let anywhere = address.ip().is_unspecified();
        let given: &[IpAddr] = if anywhere { &[] } else { &[address.ip()] };
        let name = machine_name();
        let info = ServiceInfo::new(MDNS_SERVICE, &name, &host, given, address.port(), &facts[..])?;
        let announcement = Self { daemon: ServiceDaemon::new()?, name: info.get_fullname().into() };
        // A network that has only just come up is announced on before a guest gives up looking.
        announcement.daemon.set_ip_check_interval(1)?;
        if address.is_ipv4() {
            announcement.daemon.disable_interface(IfKind::IPv6)?;
        }
        announcement.daemon.register(if anywhere { info.enable_addr_auto() } else { info })?;
        Ok(announcement)
    }

    /// Tells the network that the server is gone.
    pub(crate) async fn withdraw(self) {
        if let Ok(done) = self.daemon.unregister(&self.name) {
            // Failing that, the records expire.
            let _ = tokio::time::timeout(GOODBYE_TIME, done.recv_async()).await;
        }
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        let _ = self.daemon.shutdown();
    }
}

fn machine_name() -> String {
    let full = printable(&gethostname::gethostname().to_string_lossy());
    let mut name = full.split('.').next().unwrap_or_default().to_owned();
    // Far within the 63 bytes of a DNS label, with room for the number that settles a clash.
    name.truncate(name.floor_char_boundary(2 * MAX_NAME));
    if name.is_empty() { "inarow".into() } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_real_lan_comes_before_containers_and_tunnels() {
        let likeliest_first = [
            ("wlan0", "192.168.1.7", true, false),
            ("eth0", "192.0.2.1", true, false),
            ("eth0", "2001:db8::1", true, false),
            ("eth1", "169.254.3.4", true, false),
            ("eth2", "10.0.0.2", false, false),
            ("vEthernet (WSL)", "172.20.0.1", true, false),
            ("work-vpn", "100.64.0.1", true, true),
            ("docker0", "172.17.0.1", false, false),
        ];
        let ranks =
            likeliest_first.map(|(name, ip, up, p2p)| rank(name, ip.parse().unwrap(), up, p2p));
        assert!(ranks.is_sorted_by(|one, next| one < next), "{ranks:?}");
    }
}
