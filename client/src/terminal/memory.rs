//! Small things that the client remembers between runs. Losing one costs nothing that matters, so
//! failures are ignored.

use std::collections::BTreeMap;
use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::sparring::history::data_folder;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    /// Whether the player has been told that X is favoured in freestyle gomoku.
    pub(super) knows_x_is_favoured: bool,
    /// The name that a server gave in place of one that was taken, by `ADDRESS NAME`.
    names: BTreeMap<String, String>,
}

fn path() -> Option<PathBuf> {
    Some(data_folder().ok()?.join("client.json"))
}

fn entry(server: Option<SocketAddr>, name: &str) -> String {
    format!("{} {name}", server.map_or("host".into(), |server| server.to_string()))
}

impl Memory {
    pub(super) fn load() -> Self {
        let read = || serde_json::from_slice(&fs::read(path()?).ok()?).ok();
        read().unwrap_or_default()
    }

    pub(super) fn change(change: impl FnOnce(&mut Self)) {
        let mut memory = Self::load();
        change(&mut memory);
        let write = || {
            let path = path()?;
            let draft = path.with_extension(format!("{}.tmp", std::process::id()));
            fs::create_dir_all(path.parent()?).ok()?;
            fs::write(&draft, serde_json::to_vec(&memory).ok()?).ok()?;
            fs::rename(draft, path).ok()
        };
        write();
    }

    pub(super) fn name_at(&self, server: Option<SocketAddr>, wanted: &str) -> Option<String> {
        self.names.get(&entry(server, wanted)).cloned()
    }

    pub(super) fn set_name_at(&mut self, server: Option<SocketAddr>, wanted: &str, given: &str) {
        self.names.insert(entry(server, wanted), given.into());
    }
}
