//! Looking on and talking: `list`, `watch` and `chat`.

use inarow_protocol::text::{MAX_CHAT, printable};
use inarow_protocol::{ErrorCode, Event, GameId, SeekListing};

use super::guest::Doing;
use super::io::{Refusal, Verdict};
use super::lobby::Wish;
use super::{ConnId, Hub};
use crate::limits::{CHAT_RATE, MAX_LISTED};

impl Hub {
    /// The newest games, in the order in which they began, and the seeks that have waited longest.
    pub(super) fn listing(&self) -> Event {
        let newest = self.house.listed.iter().rev().take(MAX_LISTED);
        let mut games: Vec<_> =
            newest.filter_map(|game| Some(self.tables.get(game)?.listing())).collect();
        games.reverse();
        let listing = |wish: &Wish| {
            let name = self.guests.get(&wish.conn)?.name.clone();
            Some(SeekListing { name, rules: wish.rules, clock: wish.clock })
        };
        let waiting = self.lobby.public().take(MAX_LISTED).filter_map(listing).collect();
        Event::Games { games, waiting }
    }

    pub(super) fn watch(&mut self, conn: ConnId, game: GameId) -> Verdict {
        self.check_free(conn)?;
        // A private game is refused in the same words as one that never was.
        let Some(table) = self.tables.get(&game).filter(|_| self.house.listed.contains(&game))
        else {
            let message = format!("game {game} is not being played in public: list the games");
            return Err(Refusal::new(ErrorCode::NoSuchGame, message));
        };
        table.check_room_for(conn)?;
        self.leave(conn);
        if let (Some(guest), Some(table)) = (self.guests.get(&conn), self.tables.get_mut(&game)) {
            table.add_spectator(conn, &guest.name, &mut self.house);
            self.set_doing(conn, Doing::Watching(game));
        }
        Ok(())
    }

    pub(super) fn chat(&mut self, conn: ConnId, text: &str) -> Verdict {
        let Some(guest) = self.guests.get_mut(&conn) else { return Ok(()) };
        let (Doing::Seated(game, _) | Doing::Watching(game)) = guest.doing else {
            let message = "there is nobody to hear you: play or watch a game first";
            return Err(Refusal::new(ErrorCode::NotPlaying, message));
        };
        let text = printable(text).trim().to_owned();
        if text.is_empty() || text.chars().count() > MAX_CHAT {
            let message = format!("say 1 to {MAX_CHAT} characters at a time");
            return Err(Refusal::new(ErrorCode::BadMessage, message));
        }
        if guest.chat.take(CHAT_RATE, 1, self.house.now).is_err() {
            return Err(Refusal::new(
                ErrorCode::TooFast,
                "you are talking too fast: wait a moment",
            ));
        }
        self.tables.get_mut(&game).map_or(Ok(()), |table| table.chat(conn, text, &mut self.house))
    }
}
