//! The first two messages on a connection.

use serde::{Deserialize, Serialize};

use super::define::{messages, without_text};
use super::{Code, Key, Start, Token};
use crate::{Clock, Rules};

/// What is behind a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// A person.
    #[default]
    Person,
    /// Somebody's program.
    Program,
    /// The server's own bot, which no client can claim to be.
    Bot,
    /// A room's screen, which the lobby does not list.
    Screen,
    /// A kind of a later release.
    #[serde(other)]
    Unknown,
}

without_text!(Key, Kind, Token);

messages! {
    /// A client says who it is.
    Hello(
        /// [`VERSION`](super::VERSION).
        version: u32,
        /// What other players will see.
        name: String,
    ) {
        /// From an earlier `welcome`, to take a held seat back.
        token: Option<Token>,
        /// Owns the name. Ratings and tournaments need it.
        key: Option<Key>,
        /// A person, if absent.
        kind: Option<Kind>,
        /// The organiser's key, for one whose name belongs to another `key`.
        organiser: Option<Key>,
        /// The variants and starts that the client can read: see [`Knows`](super::Knows). A
        /// connection from [`client`](crate::client) names them all, unless this is set.
        knows: Option<Vec<String>>,
        /// Asks for `legal` in every event that gives somebody the turn.
        legal: bool,
        /// Says that a hang-up may be a reload, so that the server treats it as a lost link.
        reloads: bool,
        /// The number of the last line of chat that was heard, to be told those after it.
        heard: Option<u64>,
        /// Gives `key` a name, in place of `name`, or makes it an organiser's.
        code: Option<Code>,
    }

    /// A server lets a client in.
    Welcome(
        /// The version that `hello` gave.
        version: u32,
        /// The name that others will see.
        name: String,
        /// Takes the seat back after a lost connection.
        token: Token,
    ) {
        /// Whether the receiver may organise.
        organiser: bool,
        /// The house's rules, for a game whose players name none.
        rules: Option<Rules>,
        /// The house's clock.
        clock: Option<Clock>,
        /// How games under the house's rules start, unless from the empty board.
        start: Option<Start>,
        /// Whether `started` follows, for a seat that was held or a result that was missed.
        seated: bool,
        /// Whether answers repeat their requests' ids, as they do from inarow 0.2.0 on.
        ids: bool,
        /// The number of the latest line of chat, for the next `hello` of one who hears none.
        said: u64,
        /// Whether the organiser has closed the server to new names.
        closed: bool,
        /// After a `code`, the name to ask for from now on.
        owns: Option<String>,
    }
}
