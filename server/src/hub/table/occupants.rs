//! Who sits at a table, and what happens when they go and come back.

use std::net::IpAddr;

use inarow_protocol::v2::{Away, Back};
use inarow_protocol::{Level, Side};

use super::Table;
use crate::hub::connection::Guest;
use crate::hub::context::Context;
use crate::hub::ids::Seat;
use crate::hub::timers::Timer;
use crate::hub::{Change, ConnId, MemberId, Person, Player, Secret, names};

#[derive(Debug)]
pub(in crate::hub) struct Occupant {
    pub(in crate::hub) name: String,
    pub(in crate::hub) player: Player,
    pub(super) presence: Presence,
    /// The machine from which they sat down.
    address: Option<IpAddr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Here(ConnId),
    /// The seat is held, and the clock runs.
    Away,
    /// The seat is held for one who did not leave it, after a restart or at the start of a round.
    /// The clock stands still.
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
        Self { name: name.into(), player, presence, address: None }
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

    pub(in crate::hub) fn held_seats(&self) -> impl Iterator<Item = Seat> {
        let is_held = |&side: &Side| {
            matches!(self.occupants[side].presence, Presence::Away | Presence::Awaited)
        };
        Side::BOTH.into_iter().filter(is_held).map(|side| self.seat_of(side))
    }

    pub(super) fn is_awaited(&self, side: Side) -> bool {
        self.occupants[side].presence == Presence::Awaited
    }

    pub(in crate::hub) fn is_deserted(&self) -> bool {
        Side::BOTH.iter().all(|&side| self.occupants[side].presence == Presence::Vacant)
            && self.spectators.conns().next().is_none()
    }

    /// The machine for which the bot is playing this game.
    pub(super) fn bot_user(&self) -> Option<IpAddr> {
        self.occupants.x.address.or(self.occupants.o.address).filter(|_| self.has_bot())
    }

    /// The player's connection is gone.
    pub(in crate::hub) fn hold_seat(&mut self, seat: Seat, context: &mut Context) {
        let side = self.side_of(seat);
        self.occupants[side].presence = Presence::Away;
        self.hold(side, context);
        if !self.is_live() {
            self.lapse_offers(Some(side), context);
            self.keep_unheard(side, context);
        } else if let Some(away) = self.away(side, context) {
            tracing::info!(game = self.id.0, %side, "player away");
            self.tell_all(away, context);
        }
    }

    pub(super) fn hold(&self, side: Side, context: &mut Context) {
        let (seat, until) =
            (self.seat_of(side), context.now.saturating_add(context.settings.grace));
        context.timers.set(Timer::Grace(self.id, seat), until);
        context.held.extend(self.occupants[side].player.member().map(|id| (id, self.id, seat)));
    }

    /// Says whether the seat was held.
    fn release(&self, side: Side, context: &mut Context) -> bool {
        let seat = self.seat_of(side);
        let was_held = self.held_seats().any(|held| held == seat);
        if was_held {
            context.timers.cancel(Timer::Grace(self.id, seat));
            if let Some(member) = self.occupants[side].player.member() {
                context.held.remove(&(member, self.id, seat));
            }
        }
        was_held
    }

    pub(super) fn keep_unheard(&self, side: Side, context: &mut Context) {
        if let Some(person) = self.occupants[side].player.person() {
            context.keep(Change::Unheard(self.id, side, person));
        }
    }

    pub(super) fn away(&self, side: Side, context: &Context) -> Option<Away> {
        self.occupants[side].conn().is_none().then_some(())?;
        let until = context.timers.due(Timer::Grace(self.id, self.seat_of(side)))?;
        let grace_ms = until.saturating_sub(context.now).as_millis() as u64;
        Some(Away::new(side, grace_ms).awaited(self.is_awaited(side)))
    }

    /// The player is back on a new connection, whether or not the old one was missed.
    pub(in crate::hub) fn take_seat(
        &mut self,
        seat: Seat,
        conn: ConnId,
        secret: Secret,
        context: &mut Context,
    ) {
        let side = self.side_of(seat);
        let was_held = self.release(side, context);
        if was_held && self.is_live() {
            tracing::info!(game = self.id.0, %side, "player back");
            self.tell_all(Back::new(side), context);
        } else if was_held {
            context.keep(Change::Heard(self.id, side));
        }
        let occupant = &mut self.occupants[side];
        let before = std::mem::replace(&mut occupant.presence, Presence::Here(conn));
        if let Player::Person(person) = &mut occupant.player
            && person.secret.replace(secret) != Some(secret)
            && self.is_live()
        {
            self.keep_all(context);
        }
        if self.is_live() && before == Presence::Awaited && self.actor() == side {
            self.begin_turn(context);
        }
        self.catch_up(conn, Some(side), context);
        self.repeat_offers(side, context);
    }

    /// The player is gone for good, and loses the game if it is not over.
    pub(in crate::hub) fn give_up_seat(&mut self, seat: Seat, context: &mut Context) {
        let side = self.side_of(seat);
        if self.is_live() {
            self.abandon(side, context);
        }
        self.release(side, context);
        self.occupants[side].presence = Presence::Vacant;
        self.lapse_offers(Some(side), context);
    }
}
