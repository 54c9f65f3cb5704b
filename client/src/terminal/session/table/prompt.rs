//! A table's prompt, which says whose turn it is and shows the clocks.

use std::time::{Duration, Instant};

use inarow_protocol::{Offer, Side};

use super::{Rematch, Table};
use crate::drawing::{BOLD, FAINT, stone};
use crate::terminal::settings::Goal;
use crate::terminal::wording::minutes;

impl Table {
    pub(in crate::terminal::session) fn prompt(&self, goal: Goal, now: Instant) -> String {
        match self.actor() {
            Some(actor) => self.game_prompt(actor, now),
            None => self.ended_prompt(goal),
        }
    }

    fn ended_prompt(&self, goal: Goal) -> String {
        match self.offer() {
            _ if self.you.is_none() => "Game over (Enter lists the games)".into(),
            Some(Offer::Rematch) => "Accept the rematch? [Y/n]".into(),
            _ if self.rematch == Rematch::Asked => format!("Waiting for {}", self.opponent()),
            _ if self.level.is_none() && self.rematch == Rematch::Possible => {
                "Rematch? [Y/n]".into()
            }
            _ if self.level.is_none() && goal == Goal::Lobby => {
                "Game over (Enter goes to the lobby)".into()
            }
            _ => "Another game? [Y/n]".into(),
        }
    }

    fn game_prompt(&self, actor: Side, now: Instant) -> String {
        if self.is_found_again {
            return "Resume it? n resigns. [Y/n]".into();
        }
        let turn = match self.swap2_prompt() {
            _ if self.sent.is_some() => "Sending your move...".into(),
            Some(words) => words,
            None if self.you == Some(actor) => {
                format!("{BOLD}Your move{BOLD:#} ({})", stone(actor))
            }
            None => format!("{}'s move ({})", self.names[actor], stone(actor)),
        };
        let mut notes: Vec<String> = self.level.iter().map(|n| format!("level {n}")).collect();
        for side in Side::BOTH {
            let name = self.name(side);
            let left = self.time_left(side, now);
            notes.extend(left.map(|left| format!("{name} {}", minutes(left))));
            let grace = self.grace_left(side, now).map(|left| format!(" {}", minutes(left)));
            notes.extend(
                self.away[side].map(|_| format!("{name} away{}", grace.unwrap_or_default())),
            );
        }
        if notes.is_empty() {
            return turn;
        }
        let style = if self.clock.is_some() { anstyle::Style::new() } else { FAINT };
        format!("{style}[{}]{style:#} {turn}", notes.join(" | "))
    }

    /// The times in the prompt that are running down.
    pub(in crate::terminal::session) fn countdowns(
        &self,
        now: Instant,
    ) -> impl Iterator<Item = Duration> {
        let graces = Side::BOTH.map(|side| self.grace_left(side, now));
        graces
            .into_iter()
            .chain([self.running().and_then(|side| self.time_left(side, now))])
            .flatten()
    }

    fn time_left(&self, side: Side, now: Instant) -> Option<Duration> {
        let spent = if self.running() == Some(side) { now - self.timed_at } else { Duration::ZERO };
        Some(Duration::from_millis(self.left_ms?[side]).saturating_sub(spent))
    }

    /// The side whose time passes.
    fn running(&self) -> Option<Side> {
        self.actor().filter(|&side| !self.away[side].is_some_and(|away| away.stops_the_clock))
    }

    fn grace_left(&self, side: Side, now: Instant) -> Option<Duration> {
        Some(self.away[side]?.forfeits_at?.saturating_duration_since(now))
    }
}
