//! The keys that own the player's name, and the servers that they are for.
//!
//! Each server has a key of its own, so that what one is told is of no use at another. They are in
//! the file `keys`, as lines of `FINGERPRINT@ADDRESS KEY`. A key goes by the fingerprint, and the
//! address says where that server was met. A line with no fingerprint is for the first server that
//! is met at its address. A server's last line is tried first, and none is ever removed.

mod command;
mod trust;

use std::collections::HashSet;
use std::path::Path;

use anyhow::Context;
use inarow_protocol::client::Address;
use inarow_protocol::v2::Key;
use inarow_records::durable;

pub(crate) use self::command::{EXAMPLES, Flags};
pub(crate) use self::trust::{Allowed, meet, reach};
use crate::data;
use crate::failure::bad_input;

const FILE: &str = "keys";

/// The file's lines.
#[derive(Default)]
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

    /// Changes the file under its lock, so that two first runs agree on one key.
    fn change<T>(change: impl FnOnce(&mut Self) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let path = data::path(FILE)?;
        let unwritable = || format!("cannot write to {}", path.display());
        let _lock = data::lock(&path).with_context(unwritable)?;
        let mut keys = Self::load()?;
        let before = keys.0.len();
        let outcome = change(&mut keys)?;
        if keys.0.len() > before {
            let line = |(server, key): &(Address, Key)| format!("{server:#} {}\n", key.as_str());
            let text: String = keys.0.iter().map(line).collect();
            durable::replace(&path, text.as_bytes()).with_context(unwritable)?;
        }
        Ok(outcome)
    }

    /// Every key that the server has had, the newest first.
    pub(crate) fn all_at(&self, server: &Address) -> Vec<&Key> {
        let mut seen = HashSet::new();
        let lines = self.0.iter().rev().filter(|(known, _)| label(known) == label(server));
        lines.map(|(_, key)| key).filter(|key| seen.insert(key.as_str())).collect()
    }

    /// The lines for an address, whichever server they are for, the newest first.
    fn met_at(&self, address: &Address) -> impl Iterator<Item = &(Address, Key)> {
        let place = address.pinned(None);
        self.0.iter().rev().filter(move |(known, _)| known.pinned(None) == place)
    }

    /// The server that an address stands for, as far as is known without asking it.
    fn last_at(&self, address: &Address) -> Address {
        let last = self.met_at(address).next().and_then(|(known, _)| known.fingerprint());
        address.pinned(address.fingerprint().or(last))
    }

    /// Each server where it was last met, the latest first.
    fn servers(&self) -> Vec<&Address> {
        let mut seen = HashSet::new();
        let all = self.0.iter().rev().map(|(server, _)| server);
        let current =
            all.filter(|it| it.fingerprint().is_some() || self.last_at(it).fingerprint().is_none());
        current.filter(|server| seen.insert(label(server))).collect()
    }
}

/// What a server is filed under: its fingerprint, or for want of one its address.
pub(crate) fn label(server: &Address) -> String {
    server.fingerprint().map_or_else(|| server.to_string(), |fingerprint| fingerprint.to_string())
}

/// The address and the key on a line of the file.
pub fn parse_line(line: &str) -> Option<(Address, Key)> {
    let (server, key) = line.split_once(char::is_whitespace)?;
    server.parse().ok().zip(key.parse().ok())
}

/// Tries this key first at the server from now on.
pub(crate) fn adopt(server: &Address, key: &Key) -> anyhow::Result<()> {
    Keys::change(|keys| {
        if keys.all_at(server).first() != Some(&key) {
            keys.0.push((server.clone(), key.clone()));
        }
        Ok(())
    })
}

/// The key in a file of its own, such as a server's `--organiser-key`.
pub(crate) fn read(path: &Path) -> anyhow::Result<Key> {
    let lines = inarow_records::lines(path)?.take(2).map(|line| Ok(line?.text));
    parsed(&lines.collect::<anyhow::Result<Vec<_>>>()?.join("\n"), path.display())
}

fn parsed(text: &str, source: impl std::fmt::Display) -> anyhow::Result<Key> {
    text.parse().map_err(|cause| bad_input(format!("{source} holds no key: {cause}")))
}
