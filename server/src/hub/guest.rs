//! Who is on a connection, and what they are doing.

use std::fmt;

use inarow_protocol::{GameId, Side, Token};

use super::Origin;
use super::lobby::Ticket;
use crate::rate::Bucket;

/// A connection's number. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ConnId(pub(crate) u64);

impl fmt::Display for ConnId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The 128 bits behind a token. `Debug` hides them, so that they reach no log.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Secret(pub(crate) [u8; 16]);

impl Secret {
    pub(crate) fn random() -> Result<Self, getrandom::Error> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map(|()| Self(bytes))
    }

    pub(super) fn of(token: &Token) -> Option<Self> {
        u128::from_str_radix(&token.0, 16).ok().map(|bits| Self(bits.to_be_bytes()))
    }

    pub(super) fn token(self) -> Token {
        Token(format!("{:032x}", u128::from_be_bytes(self.0)))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(…)")
    }
}

/// Where a secret leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holder {
    Guest(ConnId),
    /// A seat that is held for a player who is away.
    Seat(GameId, Side),
}

/// A connection that has not said hello.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stranger {
    pub(super) origin: Origin,
    pub(super) secret: Secret,
    /// It came when the server was full.
    pub(super) surplus: bool,
}

/// A connection that has.
#[derive(Debug)]
pub(super) struct Guest {
    pub(super) name: String,
    pub(super) origin: Origin,
    pub(super) secret: Secret,
    pub(super) doing: Doing,
    pub(super) chat: Bucket,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doing {
    Nothing,
    Seeking(Ticket),
    /// A player stays seated after the game, for a chat, an undo or a rematch.
    Seated(GameId, Side),
    Watching(GameId),
}
