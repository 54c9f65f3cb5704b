//! Rooms that one player opens and another joins. Seeks that only name a room need none of this.

use std::collections::HashMap;

use inarow_protocol::text::quoted;
use inarow_protocol::v2::ErrorCode;

use super::connection::Doing;
use super::refusal::{Handled, Refusal};
use super::seeks::OpenSeek;
use super::timers::Timer;
use super::{ConnId, Hub, Secret};
use crate::limits::PLACE_KEPT;

/// The rooms whose openers are away, as when they have left the page to tell a friend its name.
#[derive(Debug, Default)]
pub(super) struct KeptRooms {
    by_opener: HashMap<Secret, OpenSeek>,
    openers: HashMap<String, Secret>,
}

impl KeptRooms {
    pub(super) fn is_kept_for(&self, secret: Secret) -> bool {
        self.by_opener.contains_key(&secret)
    }

    fn take(&mut self, secret: Secret) -> Option<OpenSeek> {
        let seek = self.by_opener.remove(&secret)?;
        self.openers.remove(seek.queue.room.as_ref()?);
        Some(seek)
    }
}

impl Hub {
    /// Refuses a seek that opens a room in use, or joins one that is not open. One that joins takes
    /// the room's opening.
    pub(super) fn check_room(&self, seek: &mut OpenSeek) -> Handled {
        let (opens, joins) = (seek.asked.opens, seek.asked.joins);
        let room = match seek.queue.room.clone() {
            _ if !opens && !joins => return Ok(()),
            Some(room) if opens != joins => room,
            _ => return Err(Refusal::bad("name a room, and either open it or join it")),
        };
        let waiting = self.seeks.in_room(&room).find(|other| other.conn != seek.conn);
        let kept = self.rooms.openers.get(&room).map(|secret| &self.rooms.by_opener[secret]);
        let in_use = |advice| {
            let message = format!("the room {} is in use: {advice}", quoted(&room));
            Err(Refusal::new(ErrorCode::RoomInUse, message))
        };
        match waiting.or(kept) {
            None if opens => Ok(()),
            None => Err(no_such_room(&room)),
            Some(_) if opens => in_use("join it, or choose another name"),
            Some(other) if other.asked.joins => in_use("somebody has joined it already"),
            Some(opener) => {
                self.context.readers.check(seek.conn, opener.alone.0, Some(opener.alone.1))?;
                seek.queue.opening = opener.queue.opening.clone();
                if waiting.is_some() && self.seeks.partner(seek).is_none() {
                    let message =
                        "that room is for another game: ask for none, and you get its own";
                    return Err(Refusal::not_allowed(message));
                }
                Ok(())
            }
        }
    }

    pub(super) fn keep_room(&mut self, conn: ConnId) {
        let guest = &self.guests[conn];
        if let Doing::Seeking(ticket) = guest.doing
            && let Some(seek) = self.seeks.get(ticket).filter(|seek| seek.asked.opens)
            && let Some(room) = seek.queue.room.clone()
        {
            self.rooms.openers.insert(room, guest.secret);
            self.rooms.by_opener.insert(guest.secret, seek.clone());
            let until = self.context.now + PLACE_KEPT;
            self.context.timers.set_kept(Timer::Room(guest.secret), until, guest.owner());
        }
    }

    /// Puts the seek of an opener who is back in its place again.
    pub(super) fn reopen_room(&mut self, conn: ConnId) {
        let (secret, knows) = (self.guests[conn].secret, self.context.readers.knows(conn));
        let Some(seek) = self.rooms.by_opener.get(&secret) else { return };
        if self.guests[conn].doing != Doing::Nothing || knows != seek.knows {
            return self.close_room(secret);
        }
        self.context.timers.cancel(Timer::Room(secret));
        if let Some(seek) = self.rooms.take(secret)
            && let Err(refusal) = self.pair_or_wait(OpenSeek { conn, ..seek })
        {
            self.refuse(conn, refusal);
        }
    }

    /// The opener is not coming back, so one who has joined need not wait.
    pub(super) fn close_room(&mut self, secret: Secret) {
        self.context.timers.cancel(Timer::Room(secret));
        let Some(room) = self.rooms.take(secret).and_then(|seek| seek.queue.room) else { return };
        let joiner = self.seeks.in_room(&room).find(|seek| seek.asked.joins).map(|seek| seek.conn);
        if let Some(conn) = joiner {
            self.leave(conn);
            self.refuse(conn, no_such_room(&room));
        }
    }
}

fn no_such_room(room: &str) -> Refusal {
    let message = format!("there is no such room as {}: ask your friend its name", quoted(room));
    Refusal::new(ErrorCode::NoSuchRoom, message)
}
