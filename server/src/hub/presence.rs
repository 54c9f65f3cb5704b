//! Leaving a queue, a table or the server, and taking a held seat again.

use inarow_protocol::GameId;
use inarow_protocol::v2::{ErrorCode, Knows};

use super::challenges::Leaving;
use super::connection::{Doing, Guest, Holder};
use super::context::Context;
use super::ids::Seat;
use super::refusal::{Handled, Refusal};
use super::table::Table;
use super::timers::Timer;
use super::{ConnId, Departure, Effect, Hub, MemberId, Origin};

impl Hub {
    /// Forgets a connection, and keeps what its player may come back for.
    pub(super) fn part(&mut self, conn: ConnId, departure: Departure) {
        let origin = if let Some(stranger) = self.strangers.remove(&conn) {
            self.context.timers.cancel(Timer::Hello(conn));
            stranger.origin
        } else if let Some(guest) = self.guests.get(conn) {
            let (origin, secret, doing) = (guest.origin, guest.secret, guest.doing);
            let (may_return, keyless) =
                (departure == Departure::Lost || guest.reloads, usize::from(guest.key.is_none()));
            self.context.addresses.update(origin.address(), |held| held.keyless -= keyless);
            if may_return {
                self.keep_room(conn);
                self.keep_puzzle(conn);
            }
            if let Doing::Seated(game, seat) = doing
                && let Some(table) = self.tables.get_mut(&game)
                && (table.is_live() || may_return)
            {
                table.hold_seat(seat, departure, &mut self.context);
                self.holders.insert(secret, Holder::Seat(game, seat));
            } else {
                self.leave(conn);
                self.holders.remove(&secret);
            }
            self.drop_challenges(conn, if may_return { Leaving::ForNow } else { Leaving::ForGood });
            self.end_hearing(conn, departure);
            self.followers.remove(conn);
            self.stop_job(conn);
            self.learners.remove(&conn);
            self.forget_student(conn);
            self.guests.remove(conn);
            self.context.readers.remove(conn);
            origin
        } else {
            return;
        };
        tracing::debug!(%conn, ?departure, "closed");
        self.context.tally.sockets -= usize::from(origin != Origin::Local);
        self.context.addresses.update(origin.address(), |held| held.connections -= 1);
        self.context.effects.push(Effect::Close(conn));
    }

    pub(super) fn is_playing(&self, guest: &Guest) -> bool {
        let Doing::Seated(game, _) = guest.doing else { return false };
        self.tables.get(&game).is_some_and(|table| table.is_live())
    }

    pub(super) fn faces_person(&self, guest: &Guest) -> bool {
        let Doing::Seated(game, _) = guest.doing else { return false };
        self.tables.get(&game).is_some_and(|table| table.is_between_people())
    }

    /// Refuses one who is in the middle of a game.
    pub(super) fn check_free(&self, conn: ConnId) -> Handled {
        if self.is_playing(&self.guests[conn]) {
            let message = "you are in a game: finish it or resign first";
            return Err(Refusal::new(ErrorCode::AlreadyPlaying, message));
        }
        Ok(())
    }

    /// Takes a guest out of the queue, or away from a table. A game in progress is forfeited.
    pub(super) fn leave(&mut self, conn: ConnId) {
        let Some(guest) = self.guests.get_mut(conn) else { return };
        match std::mem::replace(&mut guest.doing, Doing::Nothing) {
            Doing::Nothing => {}
            Doing::Seeking(ticket) => {
                self.seeks.remove(ticket);
                self.context.timers.cancel(Timer::Bot(conn));
            }
            Doing::Seated(game, seat) => {
                self.vacate(game, |table, context| table.give_up_seat(seat, context));
            }
            Doing::Watching(game) => self.vacate(game, |table, _| table.remove_spectator(conn)),
        }
    }

    /// A held seat is held no longer.
    pub(super) fn end_grace(&mut self, game: GameId, seat: Seat) {
        if let Some(secret) = self.tables.get(&game).and_then(|table| table.secret_at(seat)) {
            self.holders.remove(&secret);
        }
        self.vacate(game, |table, context| table.give_up_seat(seat, context));
    }

    /// A game that has waited for as long as it is kept ends, and counts for nobody.
    pub(super) fn give_up_game(&mut self, game: GameId) {
        let Some(table) = self.tables.get(&game) else { return };
        for secret in table.held_seats().filter_map(|seat| table.secret_at(seat)) {
            self.holders.remove(&secret);
        }
        self.vacate(game, Table::end_deserted);
    }

    /// Lets someone go from a table, and clears it away after the last.
    fn vacate(&mut self, game: GameId, go: impl FnOnce(&mut Table, &mut Context)) {
        let Some(table) = self.tables.get_mut(&game) else { return };
        go(table, &mut self.context);
        if table.is_empty() {
            self.tables.remove(&game);
        }
    }

    /// The seats in games in progress that wait for a member.
    pub(super) fn held_seats(&self, member: MemberId) -> impl Iterator<Item = (GameId, Seat)> {
        let seats = self.all_held_seats(member);
        seats.filter(|(game, _)| self.tables.get(game).is_some_and(|table| table.is_live()))
    }

    /// The seats that wait for a member, those at finished tables too.
    pub(super) fn all_held_seats(&self, member: MemberId) -> impl Iterator<Item = (GameId, Seat)> {
        let range = (member, GameId(0), Seat::First)..=(member, GameId(u64::MAX), Seat::Second);
        self.context.held.range(range).rev().map(|&(_, game, seat)| (game, seat))
    }

    pub(super) fn held_seat(&self, member: MemberId, knows: Knows) -> Option<(GameId, Seat)> {
        self.held_seats(member).find(|(game, _)| self.tables[game].can_be_read_with(knows))
    }

    /// Seats a guest who is doing nothing, on the strength of their token or their key.
    pub(super) fn take_seat(&mut self, conn: ConnId, game: GameId, seat: Seat) {
        let Some(table) = self.tables.get_mut(&game) else { return };
        let secret = self.guests[conn].secret;
        if let Some(earlier) = table.secret_at(seat).filter(|&earlier| earlier != secret) {
            self.holders.remove(&earlier);
        }
        table.take_seat(seat, conn, secret, &mut self.context);
        self.guests.set_doing(conn, Doing::Seated(game, seat));
        self.repeat_chat(conn, Some(game));
    }

    /// Brings a guest who is free to a tournament's game that began without them.
    pub(super) fn call_to_tournament_game(&mut self, conn: ConnId) {
        let guest = self.guests.get(conn).filter(|guest| !self.is_playing(guest));
        let Some(member) = guest.and_then(|guest| guest.member) else { return };
        let knows = self.context.readers.knows(conn);
        let in_tournament = |(game, _): &(GameId, Seat)| {
            self.tables[game].tournament().is_some() && self.tables[game].can_be_read_with(knows)
        };
        let Some((game, seat)) = self.held_seats(member).find(in_tournament) else { return };
        self.leave(conn);
        self.drop_challenges(conn, Leaving::ToPlay);
        self.take_seat(conn, game, seat);
    }
}
