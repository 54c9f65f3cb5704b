//! One person's visit to a server, with no I/O: it is handed lines, events and the time, and
//! leaves [`Effect`]s for the game loop to carry out.
//!
//! The [`Session`] only hands each line and event to the parts that it concerns. Each part owns its
//! state, and its commands are given the few others that they need.

mod codes;
mod commands;
mod desk;
mod events;
mod fault;
mod lobby;
mod output;
mod place;
mod player;
mod presence;
mod prompt;
mod score;
mod sparring;
mod table;
#[cfg(test)]
mod tests;
mod tournaments;

use std::time::Instant;

use inarow_protocol::GameId;
use inarow_protocol::v2::{Stage, Tournament, Welcome};

use self::desk::Desk;
use self::lobby::Lobby;
pub(super) use self::output::Effect;
use self::output::Output;
use self::place::Place;
use self::player::Player;
use self::presence::Presence;
use self::score::RunningScore;
use self::sparring::Sparring;
use self::table::Table;
use self::tournaments::Tournaments;
use super::console::Input;
use super::saved_seat::Help;
use super::settings::{Goal, Settings};
use super::window::Window;
use crate::sparring::Ladder;

pub(super) struct Session {
    player: Player,
    presence: Presence,
    place: Place,
    lobby: Lobby,
    tournaments: Tournaments,
    desk: Desk,
    sparring: Sparring,
    score: RunningScore,
    out: Output,
}

impl Session {
    pub(super) fn new(
        settings: Settings,
        input: Input,
        ladder: Ladder,
        welcome: Welcome,
        now: Instant,
    ) -> Self {
        let player = Player { settings, welcome: welcome.clone() };
        let mut session = Self {
            presence: Presence::default(),
            place: Place::Lobby,
            lobby: Lobby::default(),
            tournaments: Tournaments::default(),
            desk: Desk::default(),
            sparring: Sparring::new(ladder, &player),
            score: RunningScore::default(),
            out: Output::new(input, player.settings.rows, now),
            player,
        };
        session.greeted(welcome);
        session
    }

    pub(super) fn next_effect(&mut self) -> Option<Effect> {
        self.out.pop()
    }

    pub(super) fn set_window(&mut self, window: Window) {
        self.out.window = window;
    }

    /// Sets the time, and does what has fallen due.
    pub(super) fn advance(&mut self, now: Instant) {
        self.out.now = now;
        let is_due = |time: Option<Instant>| time.is_some_and(|time| time <= now);
        if is_due(self.out.draw_at) && !self.holds_play() {
            self.out.draw();
        }
        if is_due(self.lobby.look_at) {
            self.lobby.look_now(self.is_looking_for_company(), &mut self.out);
        }
        if is_due(self.presence.exit_at) {
            self.out.push(Effect::Exit);
        }
    }

    /// When [`Session::advance`] next has something to do, or the prompt will change.
    pub(super) fn next_wake(&self) -> Option<Instant> {
        let draw_at = self.out.draw_at.filter(|_| !self.holds_play());
        let times = [draw_at, self.lobby.look_at, self.presence.exit_at, self.next_tick()];
        times.into_iter().flatten().min()
    }

    /// Whether we have a seat in a game that is not over.
    pub(super) fn is_playing(&self) -> bool {
        self.place.is_playing()
    }

    /// What a resumed game must know of how this one has been played.
    pub(super) fn help(&self) -> Help {
        self.place.table().map(|table| (&table.practice).into()).unwrap_or_default()
    }

    /// Takes the number under which the history has kept the game that has just ended.
    pub(super) fn note_kept(&mut self, game: GameId, number: u64) {
        if let Some(table) = self.place.table_mut().filter(|table| table.id == game) {
            table.practice.kept_as = Some(number);
        }
    }

    pub(super) fn is_playing_a_person(&self) -> bool {
        self.place.is_playing_a_person()
    }

    /// Whether there is no game to lose or to wait for, should the server go away.
    pub(super) fn awaits_nothing(&self) -> bool {
        self.place.is_idle() && self.entered().is_none() && !self.place.is_challenging()
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.place.table().is_some_and(Table::is_thinking)
    }

    /// Whether lines and events must wait for the coach.
    pub(super) fn holds_play(&self) -> bool {
        self.place.table().is_some_and(Table::holds_play)
    }

    /// Whether to take a line now. A script's next line waits until its last has been answered.
    pub(super) fn wants_line(&self) -> bool {
        if !self.out.is_piped() {
            return true;
        }
        let is_settled = self.is_connected() && self.out.awaited.is_empty();
        let is_turn = match &self.place {
            Place::Lobby if matches!(self.player.settings.goal, Goal::Watch(_)) => false,
            Place::Seated(table) if table.ending.is_none() => {
                table.awaits_our_move() || table.awaits_our_choice()
            }
            place => {
                let is_ours_to_start = |it: &Tournament| it.state == Stage::Open || it.waiting;
                let may_start =
                    self.player.welcome.organiser && self.entered().is_some_and(is_ours_to_start);
                self.awaits_nothing() || place.is_idle() && may_start
            }
        };
        is_settled && is_turn && !self.is_thinking() && !self.is_leaving()
    }

    /// The tournament whose games we wait for. One that may rest for a week does not count while
    /// we are busy with other games.
    fn entered(&self) -> Option<&Tournament> {
        let has_other_plans = match &self.place {
            Place::Lobby => self.player.settings.goal != Goal::Lobby,
            place => place.table().is_none_or(|table| table.tournament.is_none()),
        };
        let entered = self.tournaments.entered(&self.player.welcome);
        entered.filter(|it| !has_other_plans || !tournaments::is_at_rest(it))
    }

    /// Whether a person at the keyboard came for another, and waits or makes do with the bot.
    fn is_looking_for_company(&self) -> bool {
        let is_alone = self.place.is_seeking() || self.place.bot_table().is_some();
        is_alone && self.player.wants_company() && !self.out.is_piped()
    }
}
