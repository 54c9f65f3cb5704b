//! Who is on a connection, and what they are doing.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::ops::Index;

use foldhash::HashMap;
use inarow_protocol::GameId;
use inarow_protocol::v2::Kind;

use super::ids::{ConnId, MemberId, Seat, Ticket};
use super::names;
use super::quota::Owner;
use super::secrets::{KeyHash, Secret};
use crate::limits::MAX_DEVICES;
use crate::rate::Bucket;

/// Where a connection comes from. Only sockets count against the limit on connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Socket(IpAddr),
    Local,
}

impl Origin {
    /// The address that limits apply to. The server's own machine has none.
    pub(crate) fn address(self) -> Option<IpAddr> {
        let Self::Socket(address) = self else { return None };
        Some(address.to_canonical()).filter(|address| !address.is_loopback())
    }
}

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

/// A connection that has said hello.
#[derive(Debug)]
pub(super) struct Guest {
    pub(super) name: String,
    /// The name as [`fold`](super::names::fold) gives it.
    pub(super) fold: String,
    pub(super) member: Option<MemberId>,
    pub(super) key: Option<KeyHash>,
    pub(super) kind: Kind,
    pub(super) organiser: bool,
    /// Whether they organise only by a code, and so can be dismissed.
    pub(super) deputy: bool,
    pub(super) muted: bool,
    pub(super) origin: Origin,
    pub(super) secret: Secret,
    pub(super) doing: Doing,
    /// The rate of their chat and challenges.
    pub(super) talk: Bucket,
    /// Whether a hang-up may be a reload.
    pub(super) reloads: bool,
    /// The last line of chat that they had heard when they came back.
    pub(super) heard: Option<u64>,
}

impl Guest {
    pub(super) fn owner(&self) -> Owner {
        self.member.map_or(Owner::Address(self.origin.address()), Owner::Member)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doing {
    Nothing,
    Seeking(Ticket),
    /// A player stays seated after the game, for a chat, an undo or a rematch.
    Seated(GameId, Seat),
    Watching(GameId),
}

impl Doing {
    pub(super) fn seat(self) -> Option<(GameId, Seat)> {
        if let Self::Seated(game, seat) = self { Some((game, seat)) } else { None }
    }
}

/// Every guest, by connection and by name. A screen cannot be found by name.
#[derive(Debug, Default)]
pub(super) struct Guests {
    all: HashMap<ConnId, Guest>,
    by_fold: BTreeSet<(String, ConnId)>,
}

impl Guests {
    pub(super) fn insert(&mut self, conn: ConnId, guest: Guest) {
        if guest.kind != Kind::Screen {
            self.by_fold.insert((guest.fold.clone(), conn));
        }
        self.all.insert(conn, guest);
    }

    pub(super) fn remove(&mut self, conn: ConnId) -> Option<Guest> {
        let guest = self.all.remove(&conn)?;
        self.by_fold.remove(&(guest.fold.clone(), conn));
        Some(guest)
    }

    pub(super) fn get(&self, conn: ConnId) -> Option<&Guest> {
        self.all.get(&conn)
    }

    /// The name must not be changed through this, since it is indexed: remove and insert the guest.
    pub(super) fn get_mut(&mut self, conn: ConnId) -> Option<&mut Guest> {
        self.all.get_mut(&conn)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Guest> {
        self.all.values_mut()
    }

    pub(super) fn set_doing(&mut self, conn: ConnId, doing: Doing) {
        if let Some(guest) = self.get_mut(conn) {
            guest.doing = doing;
        }
    }

    /// Those whose names have this fold, the latest to come first.
    pub(super) fn named(&self, fold: &str) -> impl Iterator<Item = (ConnId, &Guest)> + use<'_> {
        let range = (fold.to_owned(), ConnId(0))..=(fold.to_owned(), ConnId(u64::MAX));
        self.by_fold.range(range).rev().map(|&(_, conn)| (conn, &self[conn]))
    }

    /// Those whom a typed name means. An older database may have two members whose names fold
    /// alike, and then it means the one who spells it so.
    pub(super) fn called<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (ConnId, &'a Guest)> {
        let fold = names::fold(name);
        let is_exact = move |guest: &Guest| guest.member.is_some() && guest.name == name;
        let has_exact = self.named(&fold).take(2 * MAX_DEVICES).any(|(_, guest)| is_exact(guest));
        self.named(&fold).filter(move |(_, guest)| !has_exact || is_exact(guest))
    }

    /// Everyone but the screens, in the order of their names.
    pub(super) fn in_order(&self) -> impl ExactSizeIterator<Item = (ConnId, &Guest)> {
        self.by_fold.iter().map(|&(_, conn)| (conn, &self[conn]))
    }
}

/// For a connection whose request is being served, and which is therefore there.
impl Index<ConnId> for Guests {
    type Output = Guest;

    fn index(&self, conn: ConnId) -> &Guest {
        &self.all[&conn]
    }
}
