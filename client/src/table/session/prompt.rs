//! The prompt, which says whose turn it is and shows the clocks.

use std::time::{Duration, Instant};

use inarow_protocol::{Offer, Side};

use super::table::{Rematch, Table};
use super::{Goal, Greeting, Input, Phase, Session, Thinking};
use crate::drawing::{BOLD, FAINT, side_style};

impl Session {
    pub(in crate::table) fn prompt(&self) -> String {
        let words = match (&self.phase, self.thinking) {
            _ if self.is_leaving() => return String::new(),
            _ if self.greeting == Greeting::Lost => "Reconnecting...".into(),
            _ if self.greeting != Greeting::Done => String::new(),
            (_, Some(Thinking::Hint { .. })) => "Looking for a hint...".into(),
            (_, Some(Thinking::Review { done, steps })) if done == steps => {
                "Checking the better moves...".into()
            }
            (_, Some(Thinking::Review { done, steps })) => format!("Reviewing, {done}/{steps}..."),
            (Phase::Lobby, _) if self.wishes.goal == Goal::Play => "Another game? [Y/n]".into(),
            (Phase::Lobby, _) => "Game to watch (Enter lists them again)".into(),
            (Phase::Seeking { is_queued: false, .. }, _) => String::new(),
            (Phase::Seeking { seek, .. }, _) if seek.room.is_some() => "Waiting".into(),
            (Phase::Seeking { .. }, _) => "Waiting (Enter plays the bot now)".into(),
            (Phase::Seated(table), _) => self.table_prompt(table),
        };
        format!("{words} > ").trim_start().into()
    }

    fn table_prompt(&self, table: &Table) -> String {
        let Some(side) = table.turn() else {
            return match table.offer {
                _ if table.you.is_none() => "Game over (Enter lists the games)".into(),
                Some(Offer::Rematch) => "Accept the rematch? [Y/n]".into(),
                _ if table.rematch == Rematch::Asked => format!("Waiting for {}", table.opponent()),
                _ if table.level.is_none() && table.rematch == Rematch::Possible => {
                    "Rematch? [Y/n]".into()
                }
                _ => "Another game? [Y/n]".into(),
            };
        };
        if table.is_found_again {
            return "Resume it? n resigns. [Y/n]".into();
        }
        let stone = format!("({0}{side}{0:#})", side_style(side));
        let turn = match table.you == Some(side) {
            true if table.sent.is_some() => "Sending your move...".into(),
            true => format!("{BOLD}Your move{BOLD:#} {stone}"),
            false => format!("{}'s move {stone}", table.names[side]),
        };
        let mut notes: Vec<String> = table.level.iter().map(|n| format!("level {n}")).collect();
        for side in Side::BOTH {
            let name = if table.you == Some(side) { "you" } else { &table.names[side] };
            let left = table.time_left(side, self.now);
            notes.extend(left.map(|left| format!("{name} {}", minutes(left))));
            let grace = table.away[side].map(|until| until.saturating_duration_since(self.now));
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
        let table = self.table().filter(|_| is_shown)?;
        let graces = [table.away.x, table.away.o].into_iter().flatten();
        (graces.map(|until| until.saturating_duration_since(self.now)))
            .chain(table.time_left(table.turn()?, self.now))
            .filter(|left| !left.is_zero())
            .map(|left| self.now + Duration::new(0, left.subsec_nanos()) + Duration::from_millis(1))
            .min()
    }
}

/// Rounded up, so that 0:00 is shown only when the time is gone.
fn minutes(time: Duration) -> String {
    let seconds = time.as_millis().div_ceil(1000);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
