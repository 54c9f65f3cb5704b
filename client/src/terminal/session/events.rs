//! What the server says, checked against our own copy of the game and put into words.

use std::time::Duration;

use inarow_protocol::v2::{Away, Event, Moved, Undone};
use inarow_protocol::{Cell, GameId, Offer, Side};

use super::table::{Absence, Rematch, Table};
use super::{Input, Session};
use crate::drawing::{BOLD, side_style, stone};
use crate::terminal::listings;

/// A bot that answers within this time gets one board for both moves.
const QUICK_ANSWER: Duration = Duration::from_millis(200);
/// A countdown is cut to this, so that no number from a server overflows the time.
pub(super) const LONGEST_COUNTDOWN: Duration = Duration::from_secs(7 * 86_400);

/// Why the session cannot go on.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(in crate::terminal) enum Fault {
    #[error("sent something impossible: {0}")]
    Impossible(String),
    #[error("refused: {0}")]
    Refused(String),
    #[error("holds a game that you left unfinished; --resume goes on with it")]
    HoldsAGame,
}

impl Fault {
    pub(super) fn impossible(what: impl ToString) -> Self {
        Self::Impossible(what.to_string())
    }
}

impl Session {
    pub(in crate::terminal) fn on_event(&mut self, event: Event) -> Result<(), Fault> {
        if self.settle_held_game(&event)? {
            return Ok(());
        }
        let is_answer = self.take_answer(&event);
        match event {
            Event::Welcome(_) => return Err(Fault::impossible("a second welcome")),
            Event::Error(refusal) => self.on_error(refusal)?,
            Event::Started(started) => self.on_started(started)?,
            Event::Moved(moved) => self.on_moved(moved)?,
            Event::Chosen(chosen) => self.on_chosen(chosen)?,
            Event::Undone(undone) => self.on_undone(undone)?,
            Event::Ended(ended) => self.on_ended(ended)?,
            Event::Aborted(aborted) => self.on_aborted(aborted),
            Event::Rated(rated) => self.on_rated(&rated),
            Event::Waiting(waiting) => self.on_waiting(waiting.bot_after_ms),
            Event::Offered(offered) => self.on_offered(offered.what, offered.by),
            Event::Declined(declined) => self.on_declined(declined.what),
            Event::Away(away) => self.on_away(&away),
            Event::Back(back) => self.on_back(back.side),
            Event::Chat(chat) => self.on_chat(chat),
            Event::Games(games) => self.notice_newcomers(&games.waiting, is_answer),
            Event::Standings(standings) => self.print(listings::standings(&standings.players)),
            Event::Ratings(ratings) => self.print(listings::ratings(&ratings)),
            Event::ChallengeSent(sent) => self.on_challenge_sent(sent.to),
            Event::ChallengeDeclined(declined) => self.on_challenge_declined(&declined.by),
            Event::Challenged(challenged) => self.on_challenged(challenged),
            Event::ChallengeWithdrawn(withdrawn) => self.on_challenge_withdrawn(&withdrawn.from),
            Event::Tournament(tournament) => self.on_tournament(tournament),
            Event::Tournaments(list) => self.on_tournament_list(&list.tournaments),
            Event::Pong => self.on_pong(),
            _ => {}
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

    fn on_moved(&mut self, moved: Moved) -> Result<(), Fault> {
        let (now, Moved { side, cell, .. }) = (self.now, &moved);
        let Some(table) = self.table_of(moved.game)? else { return Ok(()) };
        let shown = format!("{0}{cell}{0:#}", side_style(*side));
        let text = match table.swap2 {
            Some(step) => {
                format!("{} {} at {shown}.", table.does(step.actor(), "place"), stone(*side))
            }
            None => format!("{} {shown}.", table.does(*side, "play")),
        };
        let is_our_move = table.swap2.is_none() && table.you == Some(*side);
        table.apply(moved, now)?;
        self.print(text);
        self.draw_unless_the_bot_is_quick();
        self.guide();
        self.after_a_move(is_our_move);
        Ok(())
    }

    pub(super) fn draw_unless_the_bot_is_quick(&mut self) {
        let is_bots_turn = |table: &Table| table.actor().is_some() && table.actor() != table.you;
        if !self.bot_table().is_some_and(is_bots_turn) {
            self.draw();
        } else if self.input == Input::Terminal {
            self.draw_at = Some(self.now + QUICK_ANSWER);
        }
    }

    fn on_undone(&mut self, undone: Undone) -> Result<(), Fault> {
        let now = self.now;
        let Some(table) = self.table_of(undone.game)? else { return Ok(()) };
        let mut text = taken_back(table.game.moves().get(undone.moves.len()..).unwrap_or_default());
        text.extend(table.rated.then_some(" The game is no longer rated."));
        table.practice.scored |= table.ending.is_some();
        table.practice.helped |= table.level.is_some();
        table.apply(undone, now)?;
        self.coaching.forget();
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
        self.notify(text);
    }

    fn on_declined(&mut self, what: Offer) {
        let Some(table) = self.table_mut() else { return };
        if what == Offer::Rematch {
            table.rematch = Rematch::Off;
        }
        let text = format!("{} does not agree to {}.", table.opponent(), noun(what));
        self.notify(text);
    }

    fn on_away(&mut self, &Away { side, grace_ms, awaited, .. }: &Away) {
        let (now, grace) = (self.now, Duration::from_millis(grace_ms).min(LONGEST_COUNTDOWN));
        let Some(table) = self.table_mut() else { return };
        table.away[side] = Some(Absence { forfeits_at: now + grace, stops_the_clock: awaited });
        let (name, seconds) = (&table.names[side], grace.as_secs_f64().ceil());
        let text = match awaited {
            true => format!("{name} is not at the board yet, and has {seconds} s to come."),
            false => format!("{name} has lost the connection, and has {seconds} s to come back."),
        };
        self.notify(text);
    }

    fn on_back(&mut self, side: Side) {
        let now = self.now;
        let Some(table) = self.table_mut() else { return };
        if table.welcome_back(side, now) {
            let text = format!("{} is back.", table.names[side]);
            self.notify(text);
        }
    }
}

pub(super) fn noun(offer: Offer) -> &'static str {
    match offer {
        Offer::Draw => "a draw",
        Offer::Undo => "a takeback",
        Offer::Rematch => "a rematch",
    }
}

pub(super) fn taken_back(moves: &[Cell]) -> String {
    format!("Taken back: {}.", inarow_protocol::format_moves(moves))
}
