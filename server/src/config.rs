//! How a server is set up, in code and on a command line.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use directories::ProjectDirs;
use inarow_protocol::DEFAULT_PORT;

const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), DEFAULT_PORT);
const DEFAULT_MAX_CONNECTIONS: NonZeroUsize = NonZeroUsize::new(20_000).unwrap();
const MAX_BOT_THREADS: usize = 8;
const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// Where games are kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    /// Nowhere: they end with the server.
    #[default]
    Memory,
    /// In this SQLite file, which is made if it is missing.
    File(PathBuf),
}

/// A server's settings. The default one has no socket and no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// Where to listen. With `None` and no `lan`, there are only [`LocalLink`](crate::LocalLink)s.
    pub listen: Option<SocketAddr>,
    /// Announces the server over mDNS, and widens a loopback `listen` to every interface.
    pub lan: bool,
    /// How long a seek for any opponent waits for a person.
    pub bot_after: Duration,
    /// The most that the bot thinks about one move.
    pub bot_time: Duration,
    /// How many of the bot's games can think at once. A thread starts when it is first needed.
    pub bot_threads: usize,
    /// How long a player waits for the move of one who is away.
    pub grace: Duration,
    /// Where games are kept.
    pub storage: Storage,
    /// Past this many sockets, a newcomer is told that the server is busy.
    pub max_connections: usize,
    /// Where to serve Prometheus metrics.
    pub metrics: Option<SocketAddr>,
}

impl Default for Config {
    fn default() -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self {
            listen: None,
            lan: false,
            bot_after: Duration::from_secs(10),
            bot_time: Duration::from_secs(1),
            // One core is left to the hub, or people's moves would queue behind searches.
            bot_threads: (cores - 1).clamp(1, MAX_BOT_THREADS),
            grace: Duration::from_secs(60),
            storage: Storage::Memory,
            max_connections: DEFAULT_MAX_CONNECTIONS.get(),
            metrics: None,
        }
    }
}

impl Config {
    pub(crate) fn address(&self) -> Option<SocketAddr> {
        self.listen.or(self.lan.then_some(DEFAULT_ADDRESS))
    }
}

/// The file in the platform's data directory that a server uses unless it is given another.
pub fn default_database() -> PathBuf {
    let folders = ProjectDirs::from("", "", "inarow");
    folders.map(|folders| folders.data_dir().to_owned()).unwrap_or_default().join("server.db")
}

/// The flags of `inarow-server`, for any command that runs a server.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "server-flags")]
pub struct Flags {
    /// Where to listen; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value_t = DEFAULT_ADDRESS, value_parser = address)]
    listen: SocketAddr,

    /// Serve the whole network, and not this machine alone
    #[arg(long)]
    lan: bool,

    /// How long a player waits for a person before the bot plays
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    bot_after: Duration,

    /// The most that the bot thinks about one move
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    bot_time: u32,

    /// Searches at once [default: all cores but one, at most 8]
    #[arg(long, value_name = "N")]
    bot_threads: Option<NonZeroUsize>,

    /// How long a player waits for the move of one who is away
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    grace: Duration,

    /// Keeps the games [default: server.db in the data directory]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,

    /// Keep no file: games end with the server
    #[arg(long, conflicts_with = "db")]
    memory: bool,

    /// Past this many, the server is busy
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_CONNECTIONS)]
    max_connections: NonZeroUsize,

    /// Serve Prometheus metrics at http://ADDR/metrics
    #[arg(long, value_name = "ADDR", value_parser = address)]
    metrics: Option<SocketAddr>,
}

impl Flags {
    /// The settings that the flags stand for.
    pub fn config(&self) -> Config {
        let file = || Storage::File(self.db.clone().unwrap_or_else(default_database));
        Config {
            listen: Some(self.listen),
            lan: self.lan,
            bot_after: self.bot_after,
            bot_time: Duration::from_millis(self.bot_time.into()),
            bot_threads: self.bot_threads.map_or(Config::default().bot_threads, NonZeroUsize::get),
            grace: self.grace,
            storage: if self.memory { Storage::Memory } else { file() },
            max_connections: self.max_connections.get(),
            metrics: self.metrics,
        }
    }
}

/// Reads an address with or without its port, or a port alone, which stays on loopback.
fn address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse() {
        return Ok(SocketAddr::new(DEFAULT_ADDRESS.ip(), port));
    }
    let host = text.trim_start_matches('[').trim_end_matches(']');
    let found = text.to_socket_addrs().or_else(|_| (host, DEFAULT_PORT).to_socket_addrs());
    let first = found.ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    first.ok_or_else(|| format!("write an address of this machine, like {DEFAULT_ADDRESS}"))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.trim().parse().ok().and_then(|time| Duration::try_from_secs_f64(time).ok());
    time.filter(|&time| time <= YEAR).ok_or("write a number of seconds, from 0 to a year's")
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        flags: Flags,
    }

    #[test]
    fn the_flags_and_the_library_have_the_same_defaults() {
        let config = Command::parse_from(["server", "--memory"]).flags.config();
        assert_eq!(config, Config { listen: Some(DEFAULT_ADDRESS), ..Config::default() });
    }

    #[test]
    fn an_address_may_leave_out_either_half() {
        for (typed, meant) in [
            ("0.0.0.0", "0.0.0.0:7333"),
            ("9000", "127.0.0.1:9000"),
            (":0", "127.0.0.1:0"),
            ("::1", "[::1]:7333"),
            ("[::1]", "[::1]:7333"),
            (" [::]:80 ", "[::]:80"),
        ] {
            assert_eq!(address(typed).unwrap().to_string(), meant);
        }
    }

    #[test]
    fn impossible_times_are_refused() {
        assert_eq!(seconds("0.25"), Ok(Duration::from_millis(250)));
        for typed in ["-1", "nan", "inf", "1e12", "soon", ""] {
            assert!(seconds(typed).is_err(), "{typed:?}");
        }
    }
}
