//! What lets a client which was killed take its seat back.

use std::net::SocketAddr;

use inarow_protocol::Token;
use serde::{Deserialize, Serialize};

use super::held_file::HeldFile;

/// The name of a folder of such files.
pub(super) const SEATS: &str = "seats";

pub(super) type SeatFile = HeldFile<SavedSeat>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedSeat {
    /// None for a server in the client's own process.
    pub(super) server: Option<SocketAddr>,
    /// That server's, wherever it is now. It has none if the link had no TLS.
    #[serde(default)]
    pub(super) fingerprint: Option<String>,
    pub(super) name: String,
    pub(super) token: Token,
    #[serde(default)]
    pub(super) help: Help,
}

/// What only the client knows of a game against the bot, and its line in the history needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Help {
    pub(super) auto: bool,
    pub(super) helped: bool,
    pub(super) given: Option<usize>,
    /// Its number there, if it had ended before a takeback.
    pub(super) kept_as: Option<u64>,
}
