//! What the server says, checked against our own copy of the game and put into words.

use std::time::Duration;

use inarow_protocol::{BySide, Cell, ErrorCode, Event, GameId, Offer, Side};

use super::table::{Rematch, Table};
use super::{Goal, Input, Phase, Session, sentence};
use crate::drawing::{BOLD, side_style};
use crate::table::listings;

/// A bot that answers within this time gets one board for both moves.
const QUICK_ANSWER: Duration = Duration::from_millis(200);
/// A countdown is cut to this, so that no number from a server overflows the time.
const LONGEST_GRACE: Duration = Duration::from_secs(7 * 86_400);

/// Why the sitting cannot go on.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(in crate::table) enum Fault {
    #[error("sent something impossible: {0}")]
    Impossible(String),
    #[error("refused: {0}")]
    Refused(String),
}

impl Fault {
    pub(super) fn impossible(what: impl ToString) -> Self {
        Self::Impossible(what.to_string())
    }
}

impl Session {
    pub(in crate::table) fn on_event(&mut self, event: Event) -> Result<(), Fault> {
        match event {
            Event::Welcome { .. } => return Err(Fault::impossible("a second welcome")),
            Event::Error { code, message } => return self.on_error(code, message),
            Event::Started(started) => return self.on_started(started),
            Event::Moved { game, ply, side, cell, left_ms, .. } => {
                return self.on_moved(game, ply, side, cell, left_ms);
            }
            Event::Undone { game, moves, left_ms, .. } => {
                return self.on_undone(game, &moves, left_ms);
            }
            Event::Ended { game, result, reason, .. } => {
                return self.on_ended(game, result, reason);
            }
            Event::Waiting { bot_after_ms } => self.on_waiting(bot_after_ms),
            Event::Cancelled => {}
            Event::Offered { what, by } => self.on_offered(what, by),
            Event::Declined { what } => self.on_declined(what),
            Event::Away { side, grace_ms } => self.on_away(side, Duration::from_millis(grace_ms)),
            Event::Back { side } => self.on_back(side),
            Event::Chat { from, text } => self.print(format!("{BOLD}<{from}>{BOLD:#} {text}")),
            Event::Games { games, waiting } => self.on_games(&games, &waiting),
            Event::Standings { players } => self.print(listings::standings(&players)),
            Event::Pong => self.on_pong(),
        }
        Ok(())
    }

    /// The table that an event is about. There is none for a game that we have walked away from.
    pub(super) fn table_of(&mut self, game: GameId) -> Result<Option<&mut Table>, Fault> {
        match self.table_mut() {
            Some(table) if table.id != game => {
                Err(Fault::impossible(format!("news of game {game} during game {}", table.id)))
            }
            table => Ok(table),
        }
    }

    /// The server has had our offer, and has not refused it.
    pub(super) fn confirm_offer(&mut self) {
        if let Some(table) = self.table_mut()
            && let Some(what) = table.offering.take()
        {
            let text = format!("You ask {} for {}.", table.opponent(), noun(what));
            self.print(text);
        }
    }

    fn on_error(&mut self, code: ErrorCode, message: String) -> Result<(), Fault> {
        // We stood up just as the game ended, or just as one began.
        let is_crossed = code == ErrorCode::AlreadyPlaying && self.is_playing()
            || code == ErrorCode::NotPlaying && (self.is_seeking() || self.is_leaving());
        let is_all_we_came_for = match &self.phase {
            Phase::Seeking { is_queued, .. } => !is_queued && self.games_sought <= 1,
            Phase::Lobby => matches!(self.wishes.goal, Goal::Watch(Some(_))),
            Phase::Seated(_) => false,
        };
        if is_crossed {
            return Ok(());
        }
        if is_all_we_came_for && code != ErrorCode::Storage {
            return Err(Fault::Refused(message));
        }
        match &mut self.phase {
            // The server has paused, and will still carry out what we asked.
            _ if code == ErrorCode::Storage => {}
            Phase::Seated(table) => {
                (table.sent, table.offering) = (None, None);
                if code == ErrorCode::BadOffer && table.rematch == Rematch::Asked {
                    (table.rematch, table.offer) = (Rematch::Off, None);
                }
            }
            Phase::Seeking { is_queued: false, .. } => self.phase = Phase::Lobby,
            _ => {}
        }
        self.print(sentence(&message));
        Ok(())
    }

    fn on_moved(
        &mut self,
        game: GameId,
        ply: u16,
        side: Side,
        cell: Cell,
        left_ms: Option<BySide<u64>>,
    ) -> Result<(), Fault> {
        let now = self.now;
        let Some(table) = self.table_of(game)? else { return Ok(()) };
        table.play(ply, side, cell)?;
        table.set_times(left_ms, now);
        let is_ours = table.you == Some(side);
        table.offer = None;
        let text = format!("{} {1}{cell}{1:#}.", table.does(side, "play"), side_style(side));
        self.print(text);
        self.draw_unless_the_bot_is_quick();
        if is_ours {
            self.ask_the_coach();
        }
        self.pass_on_remark();
        Ok(())
    }

    pub(super) fn draw_unless_the_bot_is_quick(&mut self) {
        let is_bots_turn = |table: &Table| table.turn().is_some() && table.turn() != table.you;
        if !self.bot_table().is_some_and(is_bots_turn) {
            self.draw();
        } else if self.input == Input::Terminal {
            self.draw_at = Some(self.now + QUICK_ANSWER);
        }
    }

    fn on_undone(
        &mut self,
        game: GameId,
        moves: &[Cell],
        left_ms: Option<BySide<u64>>,
    ) -> Result<(), Fault> {
        let now = self.now;
        let Some(table) = self.table_of(game)? else { return Ok(()) };
        let Some(taken) = table.game.moves().strip_prefix(moves) else {
            return Err(Fault::impossible("a takeback to a position that never was"));
        };
        let text = taken_back(taken);
        table.terms.scored |= table.ending.is_some();
        table.set_moves(moves)?;
        table.set_times(left_ms, now);
        table.terms.helped |= table.level.is_some();
        (table.offer, table.offering) = (None, None);
        self.thinking = None;
        self.print(text);
        self.draw();
        Ok(())
    }

    fn on_offered(&mut self, what: Offer, by: Side) {
        let Some(table) = self.table_mut().filter(|table| table.you != Some(by)) else { return };
        let asks = format!("{} asks for {}.", table.names[by], noun(what));
        let text = match what {
            _ if table.you.is_none() => asks,
            Offer::Draw => format!("{asks} Type {BOLD}draw{BOLD:#} to accept, or play on."),
            Offer::Undo => format!("{asks} Type {BOLD}undo{BOLD:#} to allow it, or play on."),
            Offer::Rematch => format!("{asks} Type {BOLD}rematch{BOLD:#} to accept."),
        };
        table.offer = table.you.map(|_| what);
        self.print(text);
    }

    fn on_declined(&mut self, what: Offer) {
        let Some(table) = self.table_mut() else { return };
        table.offering = None;
        if what == Offer::Rematch {
            table.rematch = Rematch::Off;
        }
        let text = format!("{} does not agree to {}.", table.opponent(), noun(what));
        self.print(text);
    }

    fn on_away(&mut self, side: Side, grace: Duration) {
        let (now, grace) = (self.now, grace.min(LONGEST_GRACE));
        let Some(table) = self.table_mut() else { return };
        table.away[side] = Some(now + grace);
        let (name, seconds) = (&table.names[side], grace.as_secs_f64().ceil());
        let text = format!("{name} has lost the connection, and has {seconds} s to come back.");
        self.print(text);
    }

    fn on_back(&mut self, side: Side) {
        let Some(table) = self.table_mut() else { return };
        if table.away[side].take().is_some() {
            let text = format!("{} is back.", table.names[side]);
            self.print(text);
        }
    }
}

fn noun(offer: Offer) -> &'static str {
    match offer {
        Offer::Draw => "a draw",
        Offer::Undo => "a takeback",
        Offer::Rematch => "a rematch",
    }
}

pub(super) fn taken_back(moves: &[Cell]) -> String {
    format!("Taken back: {}.", inarow_protocol::format_moves(moves))
}
