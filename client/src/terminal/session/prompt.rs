//! The prompt, which says whose turn it is and shows the clocks.

use std::time::{Duration, Instant};

use inarow_protocol::{Offer, Side};

use super::table::{Rematch, Table};
use super::{Goal, Greeting, Input, Phase, Session, swap2};
use crate::drawing::{BOLD, FAINT, stone};
use crate::terminal::wording::minutes;

impl Session {
    pub(in crate::terminal) fn prompt(&self) -> String {
        let words = match self.greeting {
            _ if self.is_leaving() => return String::new(),
            Greeting::Lost => "Reconnecting...".into(),
            Greeting::Done => self.coach_prompt().unwrap_or_else(|| self.own_prompt()),
            _ => String::new(),
        };
        format!("{words} > ").trim_start().into()
    }

    fn own_prompt(&self) -> String {
        if let Some(words) = self.club_prompt().filter(|_| self.is_idle()) {
            return words;
        }
        match (&self.phase, self.settings.goal) {
            (Phase::Lobby, Goal::Play) => "Another game? [Y/n]".into(),
            (Phase::Lobby, Goal::Lobby) => "Lobby".into(),
            (Phase::Lobby, Goal::Watch(_)) => "Game to watch (Enter lists them again)".into(),
            (Phase::Seeking { is_queued: false, .. }, _) => String::new(),
            (Phase::Seeking { seek, .. }, _) if seek.room.is_some() => "Waiting".into(),
            (Phase::Seeking { .. }, _) => "Waiting (Enter plays the bot now)".into(),
            (Phase::Seated(table), _) => match table.actor() {
                Some(actor) => self.game_prompt(table, actor),
                None => self.ended_prompt(table),
            },
        }
    }

    fn club_prompt(&self) -> Option<String> {
        match (self.challenges.received.last(), &self.challenges.sent) {
            (Some(from), _) => Some(format!("Play {from}? [y/n]")),
            (None, Some(to)) => Some(format!("Waiting for {to} (or cancel)")),
            (None, None) => self.tournament_prompt(),
        }
    }

    fn ended_prompt(&self, table: &Table) -> String {
        match table.offer {
            _ if table.you.is_none() => "Game over (Enter lists the games)".into(),
            Some(Offer::Rematch) => "Accept the rematch? [Y/n]".into(),
            _ if table.rematch == Rematch::Asked => format!("Waiting for {}", table.opponent()),
            _ if table.level.is_none() && table.rematch == Rematch::Possible => {
                "Rematch? [Y/n]".into()
            }
            _ if table.level.is_none() && self.settings.goal == Goal::Lobby => {
                "Game over (Enter goes to the lobby)".into()
            }
            _ => "Another game? [Y/n]".into(),
        }
    }

    fn game_prompt(&self, table: &Table, actor: Side) -> String {
        if table.is_found_again {
            return "Resume it? n resigns. [Y/n]".into();
        }
        let turn = match swap2::prompt(table) {
            _ if table.sent.is_some() => "Sending your move...".into(),
            Some(words) => words,
            None if table.you == Some(actor) => {
                format!("{BOLD}Your move{BOLD:#} ({})", stone(actor))
            }
            None => format!("{}'s move ({})", table.names[actor], stone(actor)),
        };
        let mut notes: Vec<String> = table.level.iter().map(|n| format!("level {n}")).collect();
        for side in Side::BOTH {
            let name = table.name(side);
            let left = table.time_left(side, self.now);
            notes.extend(left.map(|left| format!("{name} {}", minutes(left))));
            let grace = table.grace_left(side, self.now);
            notes.extend(grace.map(|grace| format!("{name} away {}", minutes(grace))));
        }
        if notes.is_empty() {
            return turn;
        }
        let style = if table.clock.is_some() { anstyle::Style::new() } else { FAINT };
        format!("{style}[{}]{style:#} {turn}", notes.join(" | "))
    }

    /// When a time in the prompt next changes. With none running, nothing wakes the client.
    pub(super) fn next_tick(&self) -> Option<Instant> {
        let is_shown = self.input == Input::Terminal && self.greeting == Greeting::Done;
        let table = self.table().filter(|table| table.ending.is_none());
        (Side::BOTH.into_iter().filter_map(|side| table?.grace_left(side, self.now)))
            .chain(table.and_then(|table| table.time_left(table.running()?, self.now)))
            .chain(self.until_next_round())
            .filter(|left| is_shown && !left.is_zero())
            .map(|left| self.now + Duration::new(0, left.subsec_nanos()) + Duration::from_millis(1))
            .min()
    }
}
