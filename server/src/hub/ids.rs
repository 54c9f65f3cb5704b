//! The numbers by which the hub's parts name connections, members, seats and seeks.

pub(crate) use crate::conn::ConnId;

/// A member's number, which outlasts connections and keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct MemberId(pub(crate) u64);

/// A place at a table. It stays a player's when swap2 changes their side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Seat {
    First,
    Second,
}

/// A place in the queue of seeks. Earlier ones have smaller tickets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Ticket(pub(super) u64);
