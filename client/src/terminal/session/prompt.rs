//! The prompt, which the part that is waiting for the player words.

use std::time::{Duration, Instant};

use super::Session;
use super::place::Place;
use crate::terminal::settings::Goal;

impl Session {
    pub(in crate::terminal) fn prompt(&self) -> String {
        let words = if self.is_leaving() {
            return String::new();
        } else if self.presence.is_lost() {
            "Reconnecting...".into()
        } else if self.is_connected() && self.desk.is_asking() {
            "Go ahead? [y/n]".into()
        } else if self.is_connected() {
            let coach = self.place.table().and_then(|table| table.coach_prompt());
            coach.unwrap_or_else(|| self.own_prompt())
        } else {
            String::new()
        };
        format!("{words} > ").trim_start().into()
    }

    fn own_prompt(&self) -> String {
        let (goal, now, is_idle) = (self.player.settings.goal, self.out.now, self.place.is_idle());
        if let Some(from) = self.lobby.challengers.last().filter(|_| is_idle) {
            return format!("Play {from}? [y/n]");
        }
        match (&self.place, self.entered().map(|it| self.tournaments.prompt(it, now))) {
            (Place::Challenging(to), _) => format!("Waiting for {to} (or cancel)"),
            (_, Some(words)) if is_idle => words,
            (Place::Seated(table), _) => table.prompt(goal, now),
            (Place::Seeking { unanswered: Some(_), .. }, _) => String::new(),
            (Place::Seeking { seek, .. }, _) if seek.room.is_some() => "Waiting".into(),
            (Place::Seeking { .. }, _) => "Waiting (Enter plays the bot now)".into(),
            (Place::Lobby, _) => match goal {
                Goal::Play => "Another game? [Y/n]".into(),
                Goal::Lobby => "Lobby".into(),
                Goal::Watch(_) => "Game to watch (Enter lists them again)".into(),
            },
        }
    }

    /// When a time in the prompt next changes. With none running, nothing wakes the client.
    pub(super) fn next_tick(&self) -> Option<Instant> {
        let (now, is_shown) = (self.out.now, !self.out.is_piped() && self.is_connected());
        (self.place.table().into_iter().flat_map(|table| table.countdowns(now)))
            .chain(self.entered().and_then(|it| self.tournaments.until_next_round(it, now)))
            .filter(|left| is_shown && !left.is_zero())
            .map(|left| now + Duration::new(0, left.subsec_nanos()) + Duration::from_millis(1))
            .min()
    }
}
