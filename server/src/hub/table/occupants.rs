//! Who sits at a table.

use std::net::IpAddr;
use std::time::Duration;

use inarow_protocol::{Level, Side};

use super::Table;
use crate::hub::connection::Guest;
use crate::hub::context::Context;
use crate::hub::ids::Seat;
use crate::hub::quota::Owner;
use crate::hub::{Change, ConnId, MemberId, Person, Player, Secret, names};

#[derive(Debug)]
pub(in crate::hub) struct Occupant {
    pub(in crate::hub) name: String,
    pub(in crate::hub) player: Player,
    pub(super) presence: Presence,
    /// Where they sat down from.
    pub(super) address: Option<IpAddr>,
    /// What was left of their grace period when it last stopped.
    pub(super) grace_left: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Here(ConnId),
    /// The seat is held, and the clock runs.
    Away,
    /// The seat is held, and the clock stands still: after a restart or an outage, at the start of
    /// a round, or because the opponent has given them time.
    Awaited,
    /// Nobody will come: the player has gone for good, or is the bot.
    Vacant,
}

impl Occupant {
    pub(in crate::hub) fn guest(conn: ConnId, guest: &Guest) -> Self {
        Self {
            name: guest.name.clone(),
            player: Player::Person(Person { secret: Some(guest.secret), member: guest.member }),
            presence: Presence::Here(conn),
            address: guest.origin.address(),
            grace_left: Duration::ZERO,
        }
    }

    pub(in crate::hub) fn absent(member: MemberId, name: String) -> Self {
        Self::kept(&name, Player::Person(Person { secret: None, member: Some(member) }))
    }

    pub(in crate::hub) fn bot(level: Level) -> Self {
        Self::kept(names::BOT, Player::Bot(level))
    }

    pub(super) fn kept(name: &str, player: Player) -> Self {
        let presence = if player.level().is_some() { Presence::Vacant } else { Presence::Awaited };
        Self { name: name.into(), player, presence, address: None, grace_left: Duration::ZERO }
    }

    pub(super) fn owner(&self) -> Owner {
        self.player.member().map_or(Owner::Address(self.address), Owner::Member)
    }

    pub(super) fn conn(&self) -> Option<ConnId> {
        if let Presence::Here(conn) = self.presence { Some(conn) } else { None }
    }
}

impl Table {
    pub(in crate::hub) fn name_at(&self, seat: Seat) -> &str {
        self.names()[self.side_of(seat)]
    }

    pub(in crate::hub) fn secret_at(&self, seat: Seat) -> Option<Secret> {
        self.occupants[self.side_of(seat)].player.secret()
    }

    /// Leaves a member's held seat to their key alone, and returns the token that it had.
    pub(in crate::hub) fn void_token(
        &mut self,
        seat: Seat,
        context: &mut Context,
    ) -> Option<Secret> {
        let side = self.side_of(seat);
        let Player::Person(person) = &mut self.occupants[side].player else { return None };
        let secret = person.secret.take();
        if self.is_live() {
            self.keep_all(context);
        }
        secret
    }

    pub(super) fn is_held(&self, side: Side) -> bool {
        matches!(self.occupants[side].presence, Presence::Away | Presence::Awaited)
    }

    pub(in crate::hub) fn held_seats(&self) -> impl Iterator<Item = Seat> {
        Side::BOTH.into_iter().filter(|&side| self.is_held(side)).map(|side| self.seat_of(side))
    }

    pub(super) fn is_awaited(&self, side: Side) -> bool {
        self.occupants[side].presence == Presence::Awaited
    }

    pub(in crate::hub) fn is_empty(&self) -> bool {
        Side::BOTH.iter().all(|&side| self.occupants[side].presence == Presence::Vacant)
            && self.spectators.conns().next().is_none()
    }

    /// Whether a player sits at it.
    pub(super) fn is_attended(&self) -> bool {
        Side::BOTH.iter().any(|&side| self.occupants[side].conn().is_some())
    }

    pub(super) fn keep_unheard(&self, side: Side, context: &mut Context) {
        if let Some(person) = self.occupants[side].player.person() {
            context.keep(Change::Unheard(self.id, side, person));
        }
    }
}
