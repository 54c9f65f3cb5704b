//! Who is on a connection, and what they are doing.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::net::IpAddr;
use std::ops::Index;

use inarow_protocol::v2::{Key, Kind};
use inarow_protocol::{GameId, Token};
use sha2::{Digest, Sha256};

use super::saved::MemberId;
use crate::rate::Bucket;

/// A connection's number. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ConnId(pub(crate) u64);

impl fmt::Display for ConnId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Where a connection comes from. Only sockets count against the limit on connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Socket(IpAddr),
    Local,
}

impl Origin {
    /// The address that limits apply to. The server's own machine has none.
    pub(super) fn address(self) -> Option<IpAddr> {
        let Self::Socket(address) = self else { return None };
        Some(address.to_canonical()).filter(|address| !address.is_loopback())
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

    pub(crate) fn token(self) -> Token {
        Token(format!("{:032x}", u128::from_be_bytes(self.0)))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(…)")
    }
}

/// All that the server keeps of a key. Clients make random keys, so a fast hash is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KeyHash(pub(crate) [u8; 32]);

impl KeyHash {
    pub(crate) fn of(key: &Key) -> Self {
        Self(Sha256::digest(key.as_str()).into())
    }
}

/// A place at a table. It stays a player's when swap2 changes their side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Seat {
    First,
    Second,
}

/// A place in the queue of seeks. Earlier ones have smaller tickets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Ticket(pub(super) u64);

/// Where a secret leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holder {
    Guest(ConnId),
    /// A seat that is held for a player who is away.
    Seat(GameId, Seat),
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
    /// The name as [`look`](super::names::look) gives it.
    pub(super) look: String,
    pub(super) member: Option<MemberId>,
    pub(super) kind: Kind,
    pub(super) organiser: bool,
    pub(super) muted: bool,
    pub(super) origin: Origin,
    pub(super) secret: Secret,
    pub(super) doing: Doing,
    /// Chat and challenges.
    pub(super) talk: Bucket,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doing {
    Nothing,
    Seeking(Ticket),
    /// A player stays seated after the game, for a chat, an undo or a rematch.
    Seated(GameId, Seat),
    Watching(GameId),
}

/// Every guest, by connection and by name. A screen cannot be found by name.
#[derive(Debug, Default)]
pub(super) struct Guests {
    all: HashMap<ConnId, Guest>,
    by_look: BTreeSet<(String, ConnId)>,
}

impl Guests {
    pub(super) fn insert(&mut self, conn: ConnId, guest: Guest) {
        if guest.kind != Kind::Screen {
            self.by_look.insert((guest.look.clone(), conn));
        }
        self.all.insert(conn, guest);
    }

    pub(super) fn remove(&mut self, conn: ConnId) -> Option<Guest> {
        let guest = self.all.remove(&conn)?;
        self.by_look.remove(&(guest.look.clone(), conn));
        Some(guest)
    }

    pub(super) fn get(&self, conn: ConnId) -> Option<&Guest> {
        self.all.get(&conn)
    }

    /// For all but the name, which is changed by taking the guest out and putting them back.
    pub(super) fn get_mut(&mut self, conn: ConnId) -> Option<&mut Guest> {
        self.all.get_mut(&conn)
    }

    pub(super) fn set_doing(&mut self, conn: ConnId, doing: Doing) {
        if let Some(guest) = self.get_mut(conn) {
            guest.doing = doing;
        }
    }

    /// Those whose names have this look, the latest to come first.
    pub(super) fn named(&self, look: &str) -> impl Iterator<Item = (ConnId, &Guest)> {
        let range = (look.to_owned(), ConnId(0))..=(look.to_owned(), ConnId(u64::MAX));
        self.by_look.range(range).rev().map(|&(_, conn)| (conn, &self[conn]))
    }

    /// Everyone but the screens, in the order of their names.
    pub(super) fn in_order(&self) -> impl ExactSizeIterator<Item = (ConnId, &Guest)> {
        self.by_look.iter().map(|&(_, conn)| (conn, &self[conn]))
    }
}

/// For a connection whose request is being served, and which is therefore there.
impl Index<ConnId> for Guests {
    type Output = Guest;

    fn index(&self, conn: ConnId) -> &Guest {
        &self.all[&conn]
    }
}
