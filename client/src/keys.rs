//! The keys that own the player's name, and `inarow key`.
//!
//! Each server's address has a key of its own, so that what one server is told is of no use at
//! another. They are in the file `keys`, as lines of `ADDRESS KEY`. An address's last line is tried
//! first, and none is ever removed.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use inarow_protocol::client::Address;
use inarow_protocol::v2::Key;
use inarow_records::durable;

use crate::data;
use crate::failure::bad_input;

const FILE: &str = "keys";

pub(crate) const EXAMPLES: &str = "\
Each server has a key of its own. To be you on a second device, run the first
example on the first device, and the second there.

Examples:
  inarow key 192.168.1.20
  inarow key 192.168.1.20 --use KEY";

/// The file's lines.
pub(crate) struct Keys(Vec<(Address, Key)>);

impl Keys {
    pub(crate) fn load() -> anyhow::Result<Self> {
        let path = data::path(FILE)?;
        if !path.exists() {
            return Ok(Self(Vec::new()));
        }
        let read = |line: inarow_records::Line| {
            // The line is not repeated, since it may be most of a key.
            let damaged = || {
                format!("{}, line {}: it is not an address and a key", path.display(), line.number)
            };
            parse_line(&line.text).ok_or_else(|| bad_input(damaged()))
        };
        inarow_records::lines(&path)?.map(|line| read(line?)).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn at(&self, server: &Address) -> Option<&Key> {
        self.0.iter().rfind(|(known, _)| known == server).map(|(_, key)| key)
    }

    /// Every key that the address has had, the newest first.
    pub(crate) fn all_at(&self, server: &Address) -> Vec<&Key> {
        let mut seen = std::collections::HashSet::new();
        let keys = self.0.iter().rev().filter(|(known, _)| known == server).map(|(_, key)| key);
        keys.filter(|key| seen.insert(key.as_str())).collect()
    }

    /// The one that was added last comes first.
    pub(crate) fn servers(&self) -> Vec<&Address> {
        let mut seen = std::collections::HashSet::new();
        let servers = self.0.iter().rev().map(|(server, _)| server);
        servers.filter(|server| seen.insert(server.to_string())).collect()
    }
}

/// The address and the key on a line of the file.
pub fn parse_line(line: &str) -> Option<(Address, Key)> {
    let (server, key) = line.split_once(char::is_whitespace)?;
    server.parse().ok().zip(key.parse().ok())
}

/// The player's key for a server, which is made the first time.
pub(crate) fn own(server: &Address) -> anyhow::Result<Key> {
    settle(server, |known| known.cloned().map_or_else(Key::random, Ok))
}

/// Tries this key first at the server from now on.
pub(crate) fn adopt(server: &Address, key: &Key) -> anyhow::Result<()> {
    settle(server, |_| Ok(key.clone())).map(drop)
}

/// Lets `choose` pick the server's key under the file's lock, so that two first runs agree on one.
fn settle(
    server: &Address,
    choose: impl FnOnce(Option<&Key>) -> io::Result<Key>,
) -> anyhow::Result<Key> {
    let path = data::path(FILE)?;
    let unwritable = || format!("cannot write to {}", path.display());
    let _lock = data::lock(&path).with_context(unwritable)?;
    let mut keys = Keys::load()?;
    let key = choose(keys.at(server))?;
    if keys.at(server) != Some(&key) {
        keys.0.push((server.clone(), key.clone()));
        let line = |(server, key): &(Address, Key)| format!("{server} {}\n", key.as_str());
        let text: String = keys.0.iter().map(line).collect();
        durable::replace(&path, text.as_bytes()).with_context(unwritable)?;
    }
    Ok(key)
}

/// The key in a file of its own, such as a server's `--organiser-key`.
pub(crate) fn read(path: &Path) -> anyhow::Result<Key> {
    let lines = inarow_records::lines(path)?.take(2).map(|line| Ok(line?.text));
    parsed(&lines.collect::<anyhow::Result<Vec<_>>>()?.join("\n"), path.display())
}

fn parsed(text: &str, source: impl std::fmt::Display) -> anyhow::Result<Key> {
    text.parse().map_err(|cause| bad_input(format!("{source} holds no key: {cause}")))
}

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The server, as you join it [default: the only one that you have joined]
    #[arg(value_name = "ADDR")]
    server: Option<Address>,
    /// Take over the key of another device; - reads it from standard input
    #[arg(long = "use", value_name = "KEY", allow_hyphen_values = true)]
    other: Option<String>,
}

impl Flags {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let keys = Keys::load()?;
        let servers = keys.servers();
        let joined = match &servers[..] {
            [] => "You have joined none yet".into(),
            _ => servers.iter().fold("You have keys for:".to_owned(), |text, server| {
                format!("{text}\n  {}", server.short())
            }),
        };
        let server = match (&self.server, &servers[..]) {
            (Some(server), _) | (None, &[server]) => server,
            _ => return Err(bad_input(format!("name the server: inarow key ADDR. {joined}"))),
        };
        let place = server.short();
        let key = match self.other.as_deref() {
            Some("-") => {
                inarow_records::lines(Path::new("-"))?.next().transpose()?.map(|line| line.text)
            }
            Some(text) => Some(text.into()),
            None => {
                let unknown = || bad_input(format!("you have no key for {place}. {joined}"));
                return show(keys.at(server).ok_or_else(unknown)?, &place);
            }
        };
        adopt(server, &parsed(&key.unwrap_or_default(), "--use")?)?;
        Ok(writeln!(io::stdout(), "This device now uses that key at {place}.")?)
    }
}

fn show(key: &Key, place: &str) -> anyhow::Result<()> {
    writeln!(io::stdout(), "{}", key.as_str())?;
    Ok(writeln!(
        io::stderr(),
        "Whoever has this key can play under your name at {place}: show it to nobody.\n\
         On another device, type inarow key ADDR --use KEY, and join with your --name."
    )?)
}
