//! What happens when a player goes and comes back.
//!
//! An absent player's grace period runs only while it is their turn and the opponent is there. A
//! game at which no player sits is deserted: it waits, with its clocks stopped.

use std::time::Duration;

use inarow_protocol::v2::{Away, Back};
use inarow_protocol::{Outcome, Reason, Side};

use super::Table;
use super::occupants::Presence;
use crate::hub::context::Context;
use crate::hub::ids::Seat;
use crate::hub::refusal::{Handled, Refusal};
use crate::hub::timers::Timer;
use crate::hub::{Change, ConnId, Departure, Player, Secret, Stakes};
use crate::limits::{GAME_KEPT, MORE_TIME, PLACE_KEPT, SILENCE};

impl Table {
    /// The player's connection is gone.
    pub(in crate::hub) fn hold_seat(
        &mut self,
        seat: Seat,
        departure: Departure,
        context: &mut Context,
    ) {
        let side = self.side_of(seat);
        self.occupants[side].presence = Presence::Away;
        self.occupants[side].grace_left = Duration::ZERO;
        self.hold(side, context);
        if !self.is_live() {
            if departure == Departure::Lost {
                self.keep_unheard(side, context);
            }
            return self.hold_finished_seat(side, context);
        }
        tracing::info!(game = self.id.0, %side, "player away");
        if !self.is_attended() {
            // On a clock, the bot is an opponent who waits like any other.
            if !self.has_bot() {
                // A link is found dead only after a silence, in which both were gone already.
                let unnoticed = if departure == Departure::Lost { SILENCE } else { Duration::ZERO };
                self.stop_clock(context.now.saturating_sub(unnoticed), context);
                for side in Side::BOTH {
                    self.occupants[side].presence = Presence::Awaited;
                }
            }
            self.desert(side, Duration::ZERO, context);
        }
        self.time_grace(context);
        self.tell_of_absences(context);
    }

    /// Lets a member take the seat with their key.
    pub(super) fn hold(&self, side: Side, context: &mut Context) {
        let member = self.occupants[side].player.member();
        context.held.extend(member.map(|id| (id, self.id, self.seat_of(side))));
    }

    /// Holds a seat for a chat or a rematch.
    pub(super) fn hold_finished_seat(&self, side: Side, context: &mut Context) {
        let (until, owner) = (context.now + PLACE_KEPT, self.occupants[side].owner());
        context.timers.set_kept(self.grace(side), until, owner);
        // A tournament's table has no rematch to wait for.
        if self.terms.tournament.is_none() {
            self.tell_all(self.away(side, context), context);
        }
    }

    /// The game begins to wait for its players, or has `waited` already. It counts against the quota
    /// of the `last` to leave. A tournament's game waits until its organiser ends it.
    pub(super) fn desert(&self, last: Side, waited: Duration, context: &mut Context) {
        context.deserted.insert(self.id);
        if self.terms.tournament.is_none() {
            let until = context.now + GAME_KEPT.saturating_sub(waited);
            context.timers.set_kept(Timer::Deserted(self.id), until, self.occupants[last].owner());
        }
        self.keep_deserted(waited, context);
    }

    pub(super) fn stop_waiting(&self, context: &mut Context) {
        if context.deserted.remove(&self.id) {
            context.timers.cancel(Timer::Deserted(self.id));
        }
    }

    fn grace(&self, side: Side) -> Timer {
        Timer::Grace(self.id, self.seat_of(side))
    }

    fn is_waited_for(&self, side: Side) -> bool {
        let bot_waits = self.has_bot() && self.clocks.is_some() && !self.is_awaited(side);
        self.actor() == side && (self.occupants[!side].conn().is_some() || bot_waits)
    }

    /// Starts and stops the grace periods of a game in progress, and says whether it did either.
    /// One that starts again is whole again, since the same outage may have hit both players.
    pub(super) fn time_grace(&mut self, context: &mut Context) -> bool {
        let mut has_changed = false;
        for side in Side::BOTH {
            if !self.is_held(side) {
                continue;
            }
            let timer = self.grace(side);
            match (context.timers.due(timer), self.is_waited_for(side)) {
                (None, true) => {
                    context.timers.set(timer, context.now + self.grace_left(side, context))
                }
                (Some(due), false) => {
                    self.occupants[side].grace_left = due.saturating_sub(context.now);
                    context.timers.cancel(timer);
                }
                _ => continue,
            }
            has_changed = true;
        }
        has_changed
    }

    fn grace_left(&self, side: Side, context: &Context) -> Duration {
        match context.timers.due(self.grace(side)) {
            Some(due) => due.saturating_sub(context.now),
            None => self.occupants[side].grace_left.max(context.settings.grace),
        }
    }

    /// It sets the time and does not add to it, so a second request gives no more.
    pub(in crate::hub) fn give_time(&mut self, giver: Side, context: &mut Context) -> Handled {
        self.check_live()?;
        let side = !giver;
        if !self.is_held(side) {
            return Err(Refusal::not_allowed(format!("{} is not away", self.names()[side])));
        }
        context.timers.cancel(self.grace(side));
        self.occupants[side].grace_left = context.settings.grace + MORE_TIME;
        self.occupants[side].presence = Presence::Awaited;
        if self.actor() == side {
            self.stop_clock(context.now, context);
            self.keep_progress(context);
        }
        self.time_grace(context);
        self.tell_of_absences(context);
        Ok(())
    }

    pub(super) fn away(&self, side: Side, context: &Context) -> Away {
        Away::new(side, self.grace_left(side, context).as_millis() as u64)
            .awaited(self.is_awaited(side))
            .paused(context.timers.due(self.grace(side)).is_none())
            .left_ms(self.left_ms(context.now))
    }

    pub(super) fn tell_of_absences(&self, context: &mut Context) {
        for side in Side::BOTH.into_iter().filter(|&side| self.is_held(side)) {
            self.tell_all(self.away(side, context), context);
        }
    }

    /// Stops holding a seat, and says whether it was held.
    fn release(&mut self, side: Side, context: &mut Context) -> bool {
        if !self.is_held(side) {
            return false;
        }
        context.timers.cancel(self.grace(side));
        if let Some(member) = self.occupants[side].player.member() {
            context.held.remove(&(member, self.id, self.seat_of(side)));
        }
        self.occupants[side].presence = Presence::Vacant;
        true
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
        let others: Vec<_> = self.audience().map(|(conn, _)| conn).collect();
        self.occupants[side].presence = Presence::Here(conn);
        if let Player::Person(person) = &mut self.occupants[side].player {
            person.secret = Some(secret);
        }
        if self.is_live() {
            self.stop_waiting(context);
            self.start_clock(context);
            self.time_grace(context);
            self.keep_all(context);
        } else if was_held {
            context.keep(Change::Heard(self.id, side));
        }
        if was_held {
            tracing::info!(game = self.id.0, %side, "player back");
            context.broadcast(others.clone(), Back::new(side).left_ms(self.left_ms(context.now)));
            if self.is_held(!side) {
                context.broadcast(others, self.away(!side, context));
            }
        }
        self.catch_up(conn, Some(side), context);
        self.repeat_offers(side, context);
    }

    /// The player is gone for good, and loses the game if it is not over.
    pub(in crate::hub) fn give_up_seat(&mut self, seat: Seat, context: &mut Context) {
        let side = self.side_of(seat);
        self.release(side, context);
        if self.is_live() {
            self.finish(Outcome::win_for(!side), Reason::Abandoned, context);
        }
        self.occupants[side].presence = Presence::Vacant;
        self.lapse_offers(Some(side), context);
    }

    /// None of its players has come back, and it counts for nobody.
    pub(in crate::hub) fn end_deserted(&mut self, context: &mut Context) {
        for side in Side::BOTH {
            self.release(side, context);
        }
        self.stakes = Stakes::default();
        self.finish(Outcome::Draw, Reason::Abandoned, context);
    }
}
