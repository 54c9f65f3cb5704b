//! Talking, at a table or in the lobby.

use inarow_protocol::text::{MAX_CHAT, printable};
use inarow_protocol::v2::{Chat, ErrorCode, Say};

use super::connection::Doing;
use super::refusal::{Handled, Refusal};
use super::{ConnId, Hub};
use crate::limits::{CHAT_RATE, CROWD_CHAT_RATE};

impl Hub {
    pub(super) fn chat(&mut self, conn: ConnId, say: &Say) -> Handled {
        let guest = &self.guests[conn];
        let game = match guest.doing {
            Doing::Seated(game, _) | Doing::Watching(game) if !say.lobby => Some(game),
            _ => None,
        };
        let text = printable(&say.text).trim().to_owned();
        if text.is_empty() || text.chars().count() > MAX_CHAT {
            return Err(Refusal::bad(format!("say 1 to {MAX_CHAT} characters at a time")));
        }
        self.let_talk(conn)?;
        match game.and_then(|game| self.tables.get_mut(&game)) {
            Some(table) => table.chat(conn, text, &mut self.context),
            None => self.chat_in_lobby(conn, text),
        }
    }

    /// Counts a line of chat or a challenge against a guest's rate.
    pub(super) fn let_talk(&mut self, conn: ConnId) -> Handled {
        let Some(guest) = self.guests.get_mut(conn) else { return Ok(()) };
        if guest.muted {
            return Err(Refusal::not_allowed("the organiser has muted you"));
        }
        let too_fast =
            |_| Refusal::new(ErrorCode::TooFast, "you are talking too fast: wait a moment");
        guest.talk.take(CHAT_RATE, 1, self.context.now).map_err(too_fast)
    }

    fn chat_in_lobby(&mut self, conn: ConnId, text: String) -> Handled {
        let speaker = &self.guests[conn];
        if !speaker.organiser
            && self.followers.chat.take(CROWD_CHAT_RATE, 1, self.context.now).is_err()
        {
            let message = "the lobby is talking too fast: wait a moment";
            return Err(Refusal::new(ErrorCode::TooFast, message));
        }
        // Or a spectator could dictate moves from here.
        let may_hear = |&other: &ConnId| match self.guests[other].doing {
            Doing::Seated(game, _) => speaker.organiser || !self.tables[&game].is_serious(),
            _ => true,
        };
        let others = self.followers.conns().filter(|&other| other != conn).filter(may_hear);
        let listeners = others.chain([conn]).collect();
        self.context.broadcast(listeners, Chat::new(&speaker.name, text).lobby(true));
        Ok(())
    }
}
