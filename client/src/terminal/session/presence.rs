//! Arriving at a server and at a table, losing the link, coming back, and leaving.

use std::time::{Duration, Instant};

use inarow_protocol::GameId;
use inarow_protocol::v2::{
    AboutGame, AboutTournament, Event, Follow, Request, Started, Tournament, Welcome,
};

use super::Session;
use super::fault::Fault;
use super::output::{Effect, Purpose, sentence};
use super::place::Place;
use super::table::{Practice, Table};
use crate::terminal::listings::tournament::title;
use crate::terminal::settings::{Goal, ServerKind};

/// How long a leaving player waits for the server to take the resignation.
const FAREWELL: Duration = Duration::from_secs(2);

/// How far the server has got with our `hello`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Greeting {
    #[default]
    First,
    Again,
    /// The link is down.
    Lost,
    Done,
}

#[derive(Default)]
pub(super) struct Presence {
    greeting: Greeting,
    /// Whether a link that has since been lost got past its greeting.
    has_arrived: bool,
    /// The game that the server held for us, until the next event shows whether it is over.
    held: Option<Started>,
    /// A server that could not tell whether we heard of this game's end will tell of it again.
    pub(super) last_ended: Option<GameId>,
    /// When to stop waiting for the server, once the player is leaving.
    pub(super) exit_at: Option<Instant>,
}

impl Presence {
    pub(super) fn is_lost(&self) -> bool {
        self.greeting == Greeting::Lost
    }
}

impl Session {
    pub(in crate::terminal) fn is_connected(&self) -> bool {
        self.presence.greeting == Greeting::Done
    }

    pub(in crate::terminal) fn is_leaving(&self) -> bool {
        self.presence.exit_at.is_some()
    }

    /// The server has answered `hello`, for the first time or after a lost link.
    pub(in crate::terminal) fn greeted(&mut self, welcome: Welcome) {
        let presence = &mut self.presence;
        if presence.is_lost() {
            presence.greeting =
                if presence.has_arrived { Greeting::Again } else { Greeting::First };
            self.out.print("Connected again.");
        }
        self.player.welcome = welcome;
        let has_company = self.player.settings.server != ServerKind::Private;
        self.out.send(Follow::new().lists(has_company), Purpose::Greeting);
    }

    /// The server has sent all that it holds for us. Unless that was a seat, we go on as we were.
    pub(super) fn finish_greeting(&mut self) {
        let greeting = std::mem::replace(&mut self.presence.greeting, Greeting::Done);
        if greeting == Greeting::Done {
            return;
        }
        if let Some(table) = self.place.table_mut().filter(|table| table.ending.is_some()) {
            return table.recall_rematch(None);
        }
        match self.place.take(&mut self.out) {
            Place::Seeking { seek, practice, .. } => {
                self.place.seek(seek, *practice, &mut self.out)
            }
            Place::Seated(table) if table.you.is_none() => {
                self.out.send(Request::Watch(AboutGame::new(table.id)), Purpose::Watch);
            }
            Place::Seated(_) => self.out.print(
                "The server no longer holds your game: the seat was given up, or the game ended \
                 meanwhile.",
            ),
            Place::Challenging(_) => {
                if let Some(challenge) = self.lobby.sent.clone() {
                    self.out.send(challenge.again(true), Purpose::Command);
                }
            }
            _ if greeting == Greeting::Again => {}
            _ => self.arrive(),
        }
    }

    fn arrive(&mut self) {
        let (goal, is_entered) = (self.player.settings.goal, self.entered().is_some());
        let Self { player, out, .. } = self;
        if player.settings.expects_seat {
            out.print("The server no longer holds the game that you left unfinished.");
        }
        if goal != Goal::Play {
            player.tell_of_renaming(out);
        }
        match goal {
            Goal::Play => self.seek(self.player.settings.seek.clone()),
            Goal::Watch(Some(game)) => {
                _ = out.send(Request::Watch(AboutGame::new(game)), Purpose::Watch)
            }
            Goal::Watch(None) => _ = out.send(Request::List, Purpose::List),
            Goal::Lobby if is_entered => {}
            Goal::Lobby => player.introduce_the_lobby(out),
        }
    }

    pub(super) fn on_started(&mut self, started: &Started) -> Result<(), Fault> {
        let is_known = self.place.table().is_some_and(|table| table.id == started.game);
        match self.presence.greeting {
            Greeting::First | Greeting::Again if !is_known => {
                self.presence.held = Some(started.clone())
            }
            _ => self.sit_down(started)?,
        }
        Ok(())
    }

    /// Acts on the game that the server held for us, now that `next` shows whether it is over.
    /// Says whether that used the event up.
    pub(super) fn settle_held_game(&mut self, next: &Event) -> Result<bool, Fault> {
        let Some(started) = self.presence.held.take() else { return Ok(false) };
        let Event::Ended(ended) = next else { return self.sit_down(&started).map(|()| false) };
        if self.presence.last_ended.replace(started.game) == Some(started.game) {
            return Ok(true);
        }
        let mut table = Table::new(&started, self.practice_of(&started), self.out.now)?;
        let (result, played) = table.end(ended, self.out.now)?;
        let (opponent, board) = (table.opponent(), self.out.drawing(&table.game));
        self.out.print(format!(
            "Your game against {opponent} ended in your absence.\n\n{board}\n{result}"
        ));
        self.out.push(Effect::Keep(played.into(), table.practice.kept_as));
        self.player.settings.expects_seat = false;
        Ok(true)
    }

    /// What was known of a game that has ended in our absence.
    fn practice_of(&self, started: &Started) -> Practice {
        match self.place.table().filter(|table| table.id == started.game) {
            Some(table) => table.practice.clone(),
            None if self.presence.greeting == Greeting::First => self.player.settings.help.into(),
            None => Practice::default(),
        }
    }

    fn sit_down(&mut self, started: &Started) -> Result<(), Fault> {
        let Self { player, place, out, .. } = self;
        let greeting = std::mem::replace(&mut self.presence.greeting, Greeting::Done);
        let (practice, mut earlier) = match std::mem::replace(place, Place::Lobby) {
            Place::Seeking { practice, .. } if started.tournament.is_none() => (*practice, None),
            Place::Seated(table) if table.id == started.game => {
                (table.practice.clone(), Some(table))
            }
            _ if greeting == Greeting::First => (player.settings.help.into(), None),
            _ => (Practice::default(), None),
        };
        let mut table = Table::new(started, practice, out.now)?;
        let is_held =
            greeting == Greeting::First && table.you.is_some() && table.tournament.is_none();
        table.is_found_again = is_held && !player.settings.resume;
        if table.is_found_again && out.is_piped() {
            return Err(Fault::HoldsAGame);
        }
        let is_unchanged = earlier.as_ref().is_some_and(|earlier| earlier.game == table.game);
        if let Some(mut over) = earlier.take_if(|it| is_unchanged && it.ending.is_some()) {
            over.recall_rematch((!started.vacated).then_some(&started.asked));
            *place = Place::Seated(over);
            return Ok(());
        }
        match (&earlier, table.practice.sequel.take()) {
            (Some(_), _) => out.print("This is how the game stands."),
            (None, Some(text)) => out.print(text),
            (None, None) => table.introduce(started, is_held, !self.score.has_begun(), player, out),
        }
        if table.you.is_some() {
            self.lobby.challengers.clear();
        }
        table.sat_as = earlier.as_ref().map_or(table.sat_as, |earlier| earlier.sat_as);
        table.show(out);
        player.tell_of_renaming(out);
        table.guide(out);
        // The link broke under our move: it is sent again unless the server had it.
        if let Some(cell) = earlier.and_then(|earlier| earlier.sent).filter(|_| is_unchanged) {
            table.play(cell, out);
        }
        *place = Place::Seated(Box::new(table));
        self.lobby.look_later(self.is_looking_for_company(), self.out.now);
        Ok(())
    }

    pub(in crate::terminal) fn link_lost(&mut self, cause: &str) {
        let (was_connected, out) = (self.is_connected(), &mut self.out);
        out.print(sentence(cause));
        // A move or a seek is sent again by itself, but chat or an offer may be stale by then.
        if std::mem::take(&mut out.awaited).into_values().any(|(_, purpose)| purpose.is_command()) {
            out.print("Your last command may not have arrived.");
        }
        (self.lobby.challengers, self.lobby.look_at) = Default::default();
        self.presence.has_arrived |= was_connected;
        (self.presence.greeting, self.presence.held) = (Greeting::Lost, None);
        let held = if self.place.is_playing() { " Your seat is held." } else { "" };
        out.print(format!("Trying to connect again.{held}"));
    }

    /// What leaving would do to a tournament.
    pub(in crate::terminal) fn cost_of_leaving(&self) -> Option<String> {
        if self.player.settings.server == ServerKind::Hosted {
            let title = title(self.tournaments.running()?);
            return Some(format!("You are the host, and {title} waits until you host again."));
        }
        let title = title(self.left_by_leaving().filter(|_| self.is_connected())?);
        let game = if self.is_playing() { "resigns this game and " } else { "" };
        Some(format!("Leaving {game}withdraws you from {title}."))
    }

    /// A league, or a tournament that is held, is still there next time.
    fn left_by_leaving(&self) -> Option<&Tournament> {
        let is_guest = self.player.settings.server != ServerKind::Hosted;
        self.entered().filter(|it| is_guest && !it.manual && !it.held)
    }

    /// Gives up a game and a tournament, so that nobody need wait for us, and then exits.
    pub(in crate::terminal) fn leave(&mut self) {
        let entered = self.left_by_leaving().map(|it| AboutTournament::new(it.tournament));
        if self.is_leaving() || !self.is_playing() && entered.is_none() {
            return self.out.push(Effect::Exit);
        }
        if self.presence.is_lost() {
            if self.is_playing() {
                self.out.print(
                    "The same command resumes the game, for as long as the server holds it.",
                );
            }
            return self.out.push(Effect::Exit);
        }
        // In this order, or the end of our game could pair us again.
        if let Some(about) = entered {
            self.out.send(Request::Withdraw(about), Purpose::Quiet);
        }
        if self.is_playing() {
            self.out.send(Request::Resign, Purpose::Quiet);
        }
        if self.place.bot_table().is_some() {
            // A game walked away from is no result against the bot.
            self.place.take(&mut self.out);
        } else if let Some(table) = self.place.table_mut() {
            table.stop_coaching();
        }
        self.presence.exit_at = Some(self.out.now + FAREWELL);
    }
}
