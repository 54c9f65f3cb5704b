//! Those who watch a game, and what is said at its table.

use inarow_protocol::Side;
use inarow_protocol::v2::{Chat, ErrorCode};

use super::Table;
use crate::hub::context::Context;
use crate::hub::refusal::{Handled, Refusal};
use crate::hub::{ConnId, names};
use crate::limits::{CROWD_CHAT_RATE, MAX_SPECTATORS};
use crate::rate::{Bucket, Moment};

#[derive(Debug, Default)]
pub(in crate::hub) struct Spectators {
    all: Vec<(ConnId, String)>,
    chat: Bucket,
}

impl Spectators {
    pub(super) fn conns(&self) -> impl Iterator<Item = ConnId> + '_ {
        self.all.iter().map(|&(conn, _)| conn)
    }
}

impl Table {
    pub(in crate::hub) fn check_room_for(&self, conn: ConnId) -> Handled {
        if self.spectators.conns().filter(|&other| other != conn).count() >= MAX_SPECTATORS {
            let message = format!("this game has its {MAX_SPECTATORS} spectators: try again later");
            return Err(Refusal::new(ErrorCode::Crowded, message));
        }
        Ok(())
    }

    /// A spectator who is named like a player gets a number, so as not to speak in their name.
    pub(in crate::hub) fn add_spectator(
        &mut self,
        conn: ConnId,
        name: &str,
        context: &mut Context,
    ) {
        let name = names::apart_from(name, Side::BOTH.map(|side| self.names()[side]).into_iter());
        self.spectators.all.push((conn, name));
        self.catch_up(conn, None, context);
    }

    pub(in crate::hub) fn remove_spectator(&mut self, conn: ConnId) {
        self.spectators.all.retain(|&(other, _)| other != conn);
    }

    /// A line of chat, under the name that its speaker has at this table.
    pub(in crate::hub) fn line_from(
        &mut self,
        conn: ConnId,
        text: String,
        now: Moment,
    ) -> Handled<Chat> {
        if let Some(side) = Side::BOTH.into_iter().find(|&s| self.occupants[s].conn() == Some(conn))
        {
            return Ok(Chat::new(self.names()[side], text));
        }
        if self.spectators.chat.take(CROWD_CHAT_RATE, 1, now).is_err() {
            let message = "the spectators are talking too fast: wait a moment";
            return Err(Refusal::new(ErrorCode::TooFast, message));
        }
        let speaker = self.spectators.all.iter().find(|&&(other, _)| other == conn);
        let from = speaker.map(|(_, name)| name.as_str()).unwrap_or_default();
        Ok(Chat::new(from, text).spectator(true))
    }
}
