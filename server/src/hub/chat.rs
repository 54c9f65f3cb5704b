//! Talking, at a table or in the lobby, and telling those who come back what they missed.

use std::collections::VecDeque;

use inarow_protocol::GameId;
use inarow_protocol::text::{MAX_CHAT, printable};
use inarow_protocol::v2::{Chat, ErrorCode, Say};

use super::connection::Doing;
use super::refusal::{Handled, Refusal};
use super::{ConnId, Hub};
use crate::limits::{CHAT_RATE, CROWD_CHAT_RATE, KEPT_CHAT, MAX_MISSED_CHAT};

#[derive(Debug)]
struct Line {
    chat: Chat,
    /// Absent in the lobby.
    game: Option<GameId>,
    /// Whether it comes from a bystander, who could dictate moves.
    is_outside: bool,
}

/// The latest lines of every chat.
#[derive(Debug)]
pub(super) struct ChatLog {
    lines: VecDeque<Line>,
    /// Numbers begin at random, so that one from before a restart is not taken for one of ours.
    first: u64,
    latest: u64,
}

impl ChatLog {
    pub(super) fn new(first: u64) -> Self {
        Self { lines: VecDeque::new(), first, latest: first }
    }

    pub(super) fn latest(&self) -> u64 {
        self.latest
    }

    /// The lines after a number, the newest first.
    fn since(&self, heard: u64) -> impl Iterator<Item = &Line> {
        let heard = if (self.first..=self.latest).contains(&heard) { heard } else { self.first };
        self.lines.iter().rev().take_while(move |line| line.chat.number > heard)
    }

    fn add(&mut self, line: Line) {
        self.latest = line.chat.number;
        self.lines.push_back(line);
        self.lines.drain(..self.lines.len().saturating_sub(KEPT_CHAT));
    }
}

impl Hub {
    pub(super) fn chat(&mut self, conn: ConnId, say: &Say) -> Handled {
        let game = match self.guests[conn].doing {
            Doing::Seated(game, _) | Doing::Watching(game) if !say.lobby => Some(game),
            _ => None,
        };
        let text = printable(&say.text).trim().to_owned();
        if text.is_empty() || text.chars().count() > MAX_CHAT {
            return Err(Refusal::bad(format!("say 1 to {MAX_CHAT} characters at a time")));
        }
        self.let_talk(conn)?;
        let (chat, is_outside, mut listeners): (_, _, Vec<_>) =
            match game.and_then(|game| self.tables.get_mut(&game)) {
                Some(table) => {
                    let chat = table.line_from(conn, text, self.context.now)?;
                    let is_outside = chat.spectator;
                    (chat, is_outside, table.audience().map(|(conn, _)| conn).collect())
                }
                None => {
                    let chat = self.lobby_line_from(conn, text)?;
                    let others = self.followers.conns().filter(|&other| other != conn);
                    (chat, !self.guests[conn].organiser, others.chain([conn]).collect())
                }
            };
        let line = Line { chat: chat.number(self.chat_log.latest + 1), game, is_outside };
        listeners.retain(|&other| other == conn || self.may_hear(other, &line));
        self.context.broadcast(listeners, line.chat.clone());
        self.chat_log.add(line);
        Ok(())
    }

    /// Counts a line of chat or a challenge against a guest's rate.
    pub(super) fn let_talk(&mut self, conn: ConnId) -> Handled {
        self.check_may_take_part(&self.guests[conn])?;
        let Some(guest) = self.guests.get_mut(conn) else { return Ok(()) };
        if guest.muted {
            return Err(Refusal::not_allowed("the organiser has muted you"));
        }
        let too_fast =
            |_| Refusal::new(ErrorCode::TooFast, "you are talking too fast: wait a moment");
        guest.talk.take(CHAT_RATE, 1, self.context.now).map_err(too_fast)
    }

    fn lobby_line_from(&mut self, conn: ConnId, text: String) -> Handled<Chat> {
        let speaker = &self.guests[conn];
        if !speaker.organiser
            && self.followers.chat.take(CROWD_CHAT_RATE, 1, self.context.now).is_err()
        {
            let message = "the lobby is talking too fast: wait a moment";
            return Err(Refusal::new(ErrorCode::TooFast, message));
        }
        Ok(Chat::new(&speaker.name, text).lobby(true))
    }

    fn may_hear(&self, conn: ConnId, line: &Line) -> bool {
        let Doing::Seated(game, _) = self.guests[conn].doing else { return true };
        !line.is_outside || !self.tables[&game].is_serious()
    }

    /// Tells one who is back what was said meanwhile at a game's table, or else in the lobby.
    pub(super) fn repeat_chat(&mut self, conn: ConnId, game: Option<GameId>) {
        let Some(heard) = self.guests[conn].heard else { return };
        let missed =
            self.chat_log.since(heard).filter(|it| it.game == game && self.may_hear(conn, it));
        let missed: Vec<_> = missed.take(MAX_MISSED_CHAT).map(|line| line.chat.clone()).collect();
        missed.into_iter().rev().for_each(|chat| self.context.send(conn, chat));
    }
}
