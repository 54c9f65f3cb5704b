//! Those who watch a game, and what is said at its table.

use inarow_protocol::{ErrorCode, Event, Side};

use super::Table;
use crate::hub::io::{Refusal, Verdict};
use crate::hub::{ConnId, House, names};
use crate::limits::{GALLERY_CHAT_RATE, MAX_SPECTATORS};
use crate::rate::Bucket;

#[derive(Debug, Default)]
pub(super) struct Gallery {
    spectators: Vec<(ConnId, String)>,
    chat: Bucket,
}

impl Gallery {
    pub(super) fn conns(&self) -> impl Iterator<Item = ConnId> + '_ {
        self.spectators.iter().map(|&(conn, _)| conn)
    }
}

impl Table {
    pub(in crate::hub) fn check_room_for(&self, conn: ConnId) -> Verdict {
        if self.gallery.conns().filter(|&other| other != conn).count() >= MAX_SPECTATORS {
            let message = format!("this game has its {MAX_SPECTATORS} spectators: try again later");
            return Err(Refusal::new(ErrorCode::Crowded, message));
        }
        Ok(())
    }

    /// A spectator who is named like a player gets a number, so as not to speak in their name.
    pub(in crate::hub) fn add_spectator(&mut self, conn: ConnId, name: &str, house: &mut House) {
        let name = names::apart_from(name, Side::BOTH.map(|side| self.name(side)).into_iter());
        self.gallery.spectators.push((conn, name));
        self.catch_up(conn, None, house);
    }

    pub(in crate::hub) fn remove_spectator(&mut self, conn: ConnId) {
        self.gallery.spectators.retain(|&(other, _)| other != conn);
    }

    pub(in crate::hub) fn chat(
        &mut self,
        conn: ConnId,
        text: String,
        house: &mut House,
    ) -> Verdict {
        let seated = Side::BOTH.into_iter().find(|&side| self.seats[side].conn() == Some(conn));
        let from = if let Some(side) = seated {
            self.name(side).to_owned()
        } else if self.gallery.chat.take(GALLERY_CHAT_RATE, 1, house.now).is_err() {
            let message = "the spectators are talking too fast: wait a moment";
            return Err(Refusal::new(ErrorCode::TooFast, message));
        } else {
            let spectator = self.gallery.spectators.iter().find(|&&(other, _)| other == conn);
            spectator.map(|(_, name)| name.clone()).unwrap_or_default()
        };
        self.tell_all(&Event::Chat { from, text }, house);
        Ok(())
    }
}
