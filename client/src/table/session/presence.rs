//! Arriving at a server, losing the link to it, coming back, and leaving.

use std::time::Duration;

use inarow_protocol::Request;

use super::{Effect, Goal, Phase, Session, sentence};

/// How long a leaving player waits for the server to take the resignation.
const FAREWELL: Duration = Duration::from_secs(2);

/// How far the server has got with our `hello`. The `pong` after it shows that no seat is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Greeting {
    First,
    Again,
    /// The link is down.
    Lost,
    Done,
}

impl Session {
    /// The server has answered `hello`, for the first time or after a lost link.
    pub(in crate::table) fn greeted(&mut self, name: String) {
        if self.greeting == Greeting::Lost {
            self.greeting = Greeting::Again;
            self.print("Connected again.");
        }
        self.name = name;
        self.ping();
    }

    pub(in crate::table) fn link_lost(&mut self, cause: &str) {
        self.print(sentence(cause));
        // A move is sent again by itself, but chat or an offer may be stale by then.
        if self.is_connected() && self.pongs_due > 0 {
            self.print("Your last command may not have arrived.");
        }
        (self.greeting, self.pongs_due, self.look_at) = (Greeting::Lost, 0, None);
        let held = if self.is_playing() { " Your seat is held for a while." } else { "" };
        self.print(format!("Trying to connect again.{held}"));
    }

    /// Gives up a game in progress, so that the opponent need not wait, and then exits.
    pub(in crate::table) fn leave(&mut self) {
        if self.is_leaving() || !self.is_playing() {
            return self.effects.push(Effect::Exit);
        }
        if self.greeting == Greeting::Lost {
            self.print("The same command resumes the game, for as long as the server holds it.");
            return self.effects.push(Effect::Exit);
        }
        self.send(Request::Resign);
        if self.bot_table().is_some() {
            // A game walked away from is no result against the bot.
            self.phase = Phase::Lobby;
        }
        self.ping();
        (self.exit_at, self.thinking) = (Some(self.now + FAREWELL), None);
    }

    pub(in crate::table) fn is_connected(&self) -> bool {
        self.greeting == Greeting::Done
    }

    pub(in crate::table) fn is_leaving(&self) -> bool {
        self.exit_at.is_some()
    }

    pub(super) fn on_pong(&mut self) {
        self.pongs_due = self.pongs_due.saturating_sub(1);
        if self.pongs_due > 0 {
            return;
        }
        if self.is_leaving() {
            self.effects.push(Effect::Exit);
        } else if self.greeting != Greeting::Done {
            self.finish_greeting();
        } else {
            self.confirm_offer();
        }
    }

    /// The `pong` after our `hello` has come, and with it any game that the server held for us.
    fn finish_greeting(&mut self) {
        let greeting = std::mem::replace(&mut self.greeting, Greeting::Done);
        match (std::mem::replace(&mut self.phase, Phase::Lobby), self.wishes.goal) {
            (Phase::Seeking { seek, terms, .. }, _) => self.seek(seek, terms),
            (Phase::Seated(table), _) if table.ending.is_some() => {
                self.phase = Phase::Seated(table)
            }
            (Phase::Seated(table), _) if table.you.is_none() => {
                self.request(Request::Watch { game: table.id });
            }
            (Phase::Seated(_), _) => self.print(
                "The server no longer holds your game: the seat was given up, or the game ended \
                 meanwhile.",
            ),
            (Phase::Lobby, _) if greeting == Greeting::Again => {}
            (Phase::Lobby, Goal::Play) => {
                if self.wishes.expects_seat {
                    self.print("The server no longer holds the game that you left unfinished.");
                }
                self.seek_afresh(self.wishes.seek.clone());
            }
            (Phase::Lobby, Goal::Watch(Some(game))) => self.send(Request::Watch { game }),
            (Phase::Lobby, Goal::Watch(None)) => self.ask_for_lobby(),
        }
    }
}
