//! Chat, and those whom the player does not want to hear.

use inarow_protocol::v2::Chat;

use super::Session;
use crate::drawing::{BOLD, FAINT};

impl Session {
    pub(super) fn on_chat(&mut self, Chat { from, text, spectator, lobby, .. }: Chat) {
        // The mark comes first, where no name can be made to look like it.
        let mark = match (lobby, spectator) {
            (true, _) => format!("{FAINT}[lobby]{FAINT:#} "),
            (_, true) => format!("{FAINT}[spectator]{FAINT:#} "),
            _ => String::new(),
        };
        if !self.ignores(&from) {
            self.notify(format!("{mark}{BOLD}<{from}>{BOLD:#} {text}"));
        }
    }

    pub(super) fn ignores(&self, name: &str) -> bool {
        self.ignored.contains(&name.to_lowercase())
    }

    pub(super) fn ignore(&mut self, name: &str) {
        self.ignored.push(name.to_lowercase());
        self.print(format!(
            "You no longer see chat or challenges from {name}. To undo it: unignore {name}"
        ));
        self.decline_the_ignored();
    }

    pub(super) fn unignore(&mut self, name: &str) {
        self.print(match self.ignores(name) {
            true => format!("You hear {name} again."),
            false => format!("You are not ignoring {name}."),
        });
        self.ignored.retain(|ignored| *ignored != name.to_lowercase());
    }
}
