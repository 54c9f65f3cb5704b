//! Arriving at a server, losing the link to it, coming back, and leaving.

use std::time::Duration;

use inarow_protocol::v2::{AboutGame, AboutTournament, Event, Follow, Request, Welcome};

use super::answers::Then;
use super::ending::end;
use super::table::{Practice, Table};
use super::{Effect, Fault, Goal, Phase, Session, sentence};
use crate::drawing::Drawing;
use crate::terminal::settings::ServerKind;
use crate::terminal::wording;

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
    pub(in crate::terminal) fn greeted(&mut self, welcome: Welcome) {
        if self.greeting == Greeting::Lost {
            self.greeting = if self.has_arrived { Greeting::Again } else { Greeting::First };
            self.print("Connected again.");
        }
        self.welcome = welcome;
        if self.settings.server != ServerKind::Private {
            self.send(Follow::new().lists(true));
        }
        self.ping(Then::FinishGreeting);
    }

    /// Acts on the game that the server held for us, now that `next` shows whether it is over.
    /// Says whether that used the event up.
    pub(super) fn settle_held_game(&mut self, next: &Event) -> Result<bool, Fault> {
        let Some(started) = self.held.take() else { return Ok(false) };
        let Event::Ended(ended) = next else { return self.sit_down(&started).map(|()| false) };
        if self.last_ended.replace(started.game) == Some(started.game) {
            return Ok(true);
        }
        let mut table = Table::new(&started, Practice::default(), self.now)?;
        let (result, played) = end(&mut table, ended.clone(), self.now)?;
        let board = Drawing::of(&table.game).with_rows(self.rows(started.rules));
        let opponent = table.opponent();
        self.print(format!(
            "Your game against {opponent} ended in your absence.\n\n{board}\n{result}"
        ));
        self.effects.push_back(Effect::Keep(played.into()));
        self.settings.expects_seat = false;
        Ok(true)
    }

    pub(in crate::terminal) fn link_lost(&mut self, cause: &str) {
        self.print(sentence(cause));
        // A move is sent again by itself, but chat or an offer may be stale by then.
        if self.is_connected() && !self.pongs_due.is_empty() {
            self.print("Your last command may not have arrived.");
        }
        if let Some(name) = std::mem::take(&mut self.challenges).sent {
            self.print(format!("Your challenge to {name} no longer stands."));
        }
        self.has_arrived |= self.is_connected();
        (self.greeting, self.held, self.look_at) = (Greeting::Lost, None, None);
        self.pongs_due.clear();
        let held = if self.is_playing() { " Your seat is held for a while." } else { "" };
        self.print(format!("Trying to connect again.{held}"));
    }

    /// What leaving would do to a tournament.
    pub(in crate::terminal) fn cost_of_leaving(&self) -> Option<String> {
        if self.settings.server == ServerKind::Hosted {
            let id = self.tournaments.running()?.tournament;
            return Some(format!(
                "You are the host, and tournament {id} waits until you host again."
            ));
        }
        let id = self.entered().filter(|_| self.is_connected())?.tournament;
        let game = if self.is_playing() { "resigns this game and " } else { "" };
        Some(format!("Leaving {game}withdraws you from tournament {id}."))
    }

    /// Gives up a game and a tournament, so that nobody need wait for us, and then exits.
    pub(in crate::terminal) fn leave(&mut self) {
        let entered = self.entered().filter(|_| self.settings.server != ServerKind::Hosted);
        let entered = entered.map(|it| AboutTournament::new(it.tournament));
        if self.is_leaving() || !self.is_playing() && entered.is_none() {
            return self.effects.push_back(Effect::Exit);
        }
        if self.greeting == Greeting::Lost {
            if self.is_playing() {
                self.print(
                    "The same command resumes the game, for as long as the server holds it.",
                );
            }
            return self.effects.push_back(Effect::Exit);
        }
        // In this order, or the end of our game could pair us again.
        entered.into_iter().for_each(|it| self.send(Request::Withdraw(it)));
        if self.is_playing() {
            self.send(Request::Resign);
        }
        if self.bot_table().is_some() {
            // A game walked away from is no result against the bot.
            self.phase = Phase::Lobby;
        }
        self.ping(Then::Nothing);
        self.exit_at = Some(self.now + FAREWELL);
        self.coaching.forget();
    }

    pub(in crate::terminal) fn is_connected(&self) -> bool {
        self.greeting == Greeting::Done
    }

    pub(in crate::terminal) fn is_leaving(&self) -> bool {
        self.exit_at.is_some()
    }

    /// The `pong` after our `hello` has come, and with it any game that the server held for us.
    pub(super) fn finish_greeting(&mut self) {
        let greeting = std::mem::replace(&mut self.greeting, Greeting::Done);
        match (std::mem::replace(&mut self.phase, Phase::Lobby), self.settings.goal) {
            (Phase::Seeking { seek, practice, .. }, _) => self.seek(seek, practice),
            (Phase::Seated(table), _) if table.ending.is_some() => {
                self.phase = Phase::Seated(table)
            }
            (Phase::Seated(table), _) if table.you.is_none() => {
                self.request(Request::Watch(AboutGame::new(table.id)));
            }
            (Phase::Seated(_), _) => self.print(
                "The server no longer holds your game: the seat was given up, or the game ended \
                 meanwhile.",
            ),
            (Phase::Lobby, _) if greeting == Greeting::Again => {}
            (Phase::Lobby, goal) => self.arrive(goal),
        }
    }

    fn arrive(&mut self, goal: Goal) {
        if self.settings.expects_seat {
            self.print("The server no longer holds the game that you left unfinished.");
        }
        if goal != Goal::Play {
            self.tell_of_renaming();
        }
        match goal {
            Goal::Play => self.seek_afresh(self.settings.seek.clone()),
            Goal::Watch(Some(game)) => self.send(Request::Watch(AboutGame::new(game))),
            Goal::Watch(None) => self.ask_for_lobby(),
            Goal::Lobby if self.entered().is_some() => {}
            Goal::Lobby => self.introduce_the_lobby(),
        }
    }

    pub(super) fn introduce_the_lobby(&mut self) {
        let Welcome { name, rules, clock, start, organiser, .. } = &self.welcome;
        let mut text = format!("You are in the lobby, as {name}.");
        let house = wording::terms(*rules, *clock, *start);
        text.extend((!house.is_empty()).then(|| format!(" The house plays {house}.")));
        text += match organiser {
            true => {
                "\nType: who, say TEXT, create swiss (a tournament), new (a game), help organiser."
            }
            false => "\nType: who, say TEXT, challenge NAME, new (any opponent), help club.",
        };
        self.print(text);
    }
}
