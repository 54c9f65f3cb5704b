//! Small things that the client remembers between runs. Losing one costs nothing that matters, so
//! failures are ignored.

use std::collections::BTreeMap;
use std::fs;

use inarow_protocol::client::Address;
use inarow_records::durable;
use serde::{Deserialize, Serialize};

use crate::data;
use crate::keys::label;

const FILE: &str = "client.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    /// Whether the player has been told that X is favoured in freestyle gomoku.
    pub(crate) knows_x_is_favoured: bool,
    /// For each server, the names that it gave in place of those that were taken.
    given_names: BTreeMap<String, BTreeMap<String, String>>,
    /// For each server, the name that a code gave.
    pub(crate) own_names: BTreeMap<String, String>,
}

impl Memory {
    pub(crate) fn load() -> Self {
        let read = || serde_json::from_slice(&fs::read(data::path(FILE).ok()?).ok()?).ok();
        read().unwrap_or_default()
    }

    pub(crate) fn change(change: impl FnOnce(&mut Self)) {
        let store = || {
            let path = data::path(FILE)?;
            let (_lock, mut memory) = (data::lock(&path)?, Self::load());
            change(&mut memory);
            anyhow::Ok(durable::replace(&path, &serde_json::to_vec(&memory)?)?)
        };
        let _ = store();
    }

    pub(crate) fn name_at(&self, server: &Address, wanted: &str) -> Option<String> {
        // Before a server had a fingerprint, they were filed under its address.
        let filed = |under: String| self.given_names.get(&under)?.get(wanted).cloned();
        filed(label(server)).or_else(|| filed(server.to_string()))
    }

    pub(crate) fn set_name_at(&mut self, server: &Address, wanted: &str, given: &str) {
        self.given_names.entry(label(server)).or_default().insert(wanted.into(), given.into());
    }

    pub(crate) fn forget_names_at(&mut self, server: &Address) {
        self.given_names.retain(|under, _| ![label(server), server.to_string()].contains(under));
    }
}
