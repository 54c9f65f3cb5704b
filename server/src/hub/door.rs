//! Arriving, leaving, and coming back with a token.

use inarow_protocol::{ErrorCode, Event, GameId, Request, Side, WIRE_VERSION};

use super::guest::{Doing, Guest, Holder, Stranger};
use super::io::{Refusal, Verdict};
use super::table::Table;
use super::timers::Timer;
use super::{Action, ConnId, Departure, Hub, Origin, Player, SavedGame, Secret, names};
use crate::limits::HELLO_TIME;
use crate::rate::Bucket;

const HELLO_EXAMPLE: &str = r#"{"type":"hello","version":1,"name":"ada"}"#;

impl Hub {
    pub(super) fn admit(&mut self, conn: ConnId, origin: Origin, secret: Secret) {
        if origin == Origin::Socket {
            self.house.tally.sockets += 1;
            self.house.timers.set(Timer::Hello(conn), self.house.now + HELLO_TIME);
        }
        let surplus = origin == Origin::Socket && self.is_overfull();
        self.strangers.insert(conn, Stranger { origin, secret, surplus });
    }

    fn is_overfull(&self) -> bool {
        self.house.tally.sockets > self.house.settings.max_connections
    }

    pub(super) fn tire_of(&mut self, conn: ConnId) {
        let seconds = HELLO_TIME.as_secs();
        let message = format!("say hello within {seconds} seconds, as in {HELLO_EXAMPLE}");
        self.refuse(conn, Refusal::closing(ErrorCode::BadMessage, message));
    }

    /// Serves the request of a connection that has not been welcomed.
    pub(super) fn greet(&mut self, conn: ConnId, request: Request) -> Verdict {
        let Some(&stranger) = self.strangers.get(&conn) else { return Ok(()) };
        let Request::Hello { version, name, token } = request else {
            let message = format!("say hello first, as in {HELLO_EXAMPLE}");
            return Err(Refusal::closing(ErrorCode::BadMessage, message));
        };
        if version != WIRE_VERSION {
            let message = format!(
                "this server speaks version {WIRE_VERSION} of the wire, and you speak {version}: \
                 update the older program"
            );
            return Err(Refusal::closing(ErrorCode::BadVersion, message));
        }
        let name = names::player(&name)?;
        let known = token.as_ref().and_then(Secret::of).filter(|s| self.holders.contains_key(s));
        // One who comes back is no newcomer: a full server must not cost them their game.
        if stranger.surplus && self.is_overfull() && known.is_none() {
            let message = "the server is full: try again later";
            return Err(Refusal::closing(ErrorCode::Busy, message));
        }
        self.strangers.remove(&conn);
        self.house.timers.cancel(Timer::Hello(conn));
        self.welcome(conn, stranger.origin, name, known.unwrap_or(stranger.secret));
        Ok(())
    }

    /// A secret outlives its connection, so a welcome that is lost on the way loses nothing.
    fn welcome(&mut self, conn: ConnId, origin: Origin, name: String, secret: Secret) {
        tracing::debug!(%conn, name, "welcomed");
        let seat = match self.holders.get(&secret) {
            Some(&Holder::Seat(game, side)) => Some((game, side)),
            Some(&Holder::Guest(old)) => self.replace(old),
            None => None,
        };
        self.holders.insert(secret, Holder::Guest(conn));
        let table = seat.and_then(|(game, side)| Some((self.tables.get_mut(&game)?, side)));
        let shown = table.as_ref().map_or(name.as_str(), |(table, side)| table.name(*side)).into();
        let welcome = Event::Welcome { version: WIRE_VERSION, name: shown, token: secret.token() };
        self.house.effects.send(conn, welcome);
        if let Some((table, side)) = table {
            table.take_seat(side, conn, &mut self.house);
        }
        let doing = seat.map_or(Doing::Nothing, |(game, side)| Doing::Seated(game, side));
        self.guests.insert(conn, Guest { name, origin, secret, doing, chat: Bucket::default() });
    }

    /// Closes a connection whose token another has shown, and returns the seat that it had.
    fn replace(&mut self, old: ConnId) -> Option<(GameId, Side)> {
        let guest = self.guests.get_mut(&old)?;
        let mut seat = None;
        if let Doing::Seated(game, side) = guest.doing {
            guest.doing = Doing::Nothing;
            seat = Some((game, side));
        }
        let message = "another connection came back with your token, and has taken your place";
        self.refuse(old, Refusal::closing(ErrorCode::Replaced, message));
        seat
    }

    /// Forgets a connection, and holds its seat if it may still want it.
    pub(super) fn part(&mut self, conn: ConnId, departure: Departure) {
        let origin = if let Some(stranger) = self.strangers.remove(&conn) {
            self.house.timers.cancel(Timer::Hello(conn));
            stranger.origin
        } else if let Some(&Guest { origin, secret, doing, .. }) = self.guests.get(&conn) {
            if let Doing::Seated(game, side) = doing
                && let Some(table) = self.tables.get_mut(&game)
                && (table.is_live() || departure == Departure::Lost)
            {
                table.hold_seat(side, &mut self.house);
                self.holders.insert(secret, Holder::Seat(game, side));
            } else {
                self.leave(conn);
                self.holders.remove(&secret);
            }
            self.guests.remove(&conn);
            origin
        } else {
            return;
        };
        tracing::debug!(%conn, ?departure, "closed");
        self.house.tally.sockets -= usize::from(origin == Origin::Socket);
        self.house.effects.actions.push(Action::Close(conn));
    }

    /// Refuses one who is in the middle of a game.
    pub(super) fn check_free(&self, conn: ConnId) -> Verdict {
        if let Some(&Guest { doing: Doing::Seated(game, _), .. }) = self.guests.get(&conn)
            && self.tables.get(&game).is_some_and(|table| table.is_live())
        {
            let message = "you are in a game: finish it or resign first";
            return Err(Refusal::new(ErrorCode::AlreadyPlaying, message));
        }
        Ok(())
    }

    /// Takes a guest out of the lobby, or away from a game that they watch or have finished.
    pub(super) fn leave(&mut self, conn: ConnId) {
        let Some(guest) = self.guests.get_mut(&conn) else { return };
        match std::mem::replace(&mut guest.doing, Doing::Nothing) {
            Doing::Nothing => {}
            Doing::Seeking(ticket) => {
                self.lobby.remove(ticket);
                self.house.timers.cancel(Timer::Bot(conn));
            }
            Doing::Seated(game, side) => {
                self.vacate(game, |table, house| table.give_up_seat(side, house));
            }
            Doing::Watching(game) => self.vacate(game, |table, _| table.remove_spectator(conn)),
        }
    }

    /// The grace period is over.
    pub(super) fn give_up_on(&mut self, game: GameId, side: Side) {
        if let Some(Player::Person(secret)) = self.tables.get(&game).map(|t| t.player(side)) {
            self.holders.remove(&secret);
        }
        self.vacate(game, |table, house| table.give_up_seat(side, house));
    }

    /// Lets someone go from a table, and clears it away after the last.
    fn vacate(&mut self, game: GameId, go: impl FnOnce(&mut Table, &mut super::House)) {
        let Some(table) = self.tables.get_mut(&game) else { return };
        go(table, &mut self.house);
        if table.is_deserted() {
            self.tables.remove(&game);
        }
    }

    pub(super) fn restore(&mut self, saved: SavedGame) {
        for side in Side::BOTH {
            if let Player::Person(secret) = saved.players[side] {
                self.holders.insert(secret, Holder::Seat(saved.id, side));
            }
        }
        self.tables.insert(saved.id, Table::restore(saved, &mut self.house));
    }
}
