//! Getting to a table: asking for a game, waiting, and sitting down.

use std::time::Duration;

use inarow_protocol::v2::{Request, Seek, SeekListing, Start, Started};
use inarow_protocol::{Clock, Opponent};

use super::answers::Then;
use super::table::{Practice, Table};
use super::{Fault, Goal, Greeting, Input, Phase, Session};
use crate::drawing::BOLD;
use crate::terminal::settings::fits_swap2;
use crate::terminal::typed::GameTerms;
use crate::terminal::wording;

/// How often someone who wanted a person, and has none, looks for one who has come since.
const LOOK_EVERY: Duration = Duration::from_secs(3);

impl Session {
    /// Asks for a game that has nothing to do with the last.
    pub(super) fn seek_afresh(&mut self, mut seek: Seek) {
        // A seed repeats the whole sitting, and its games still differ from one another.
        seek.seed = self.settings.seek.seed.map(|seed| seed.wrapping_add(self.games_sought));
        self.games_sought += 1;
        let practice = self.prepare_practice(&mut seek);
        self.seek(seek, practice);
    }

    /// Leaves whatever we are doing, and asks for a game.
    pub(super) fn seek(&mut self, seek: Seek, practice: Practice) {
        self.stand_up();
        self.send(seek.clone());
        self.phase = Phase::Seeking { seek, practice, is_queued: false };
    }

    pub(super) fn stand_up(&mut self) {
        if self.is_playing() {
            self.send(Request::Resign);
        } else if self.challenges.sent.take().is_some() || !self.is_idle() {
            self.send(Request::Cancel);
        }
        (self.phase, self.draw_at) = (Phase::Lobby, None);
        self.coaching.forget();
    }

    /// Also leaves a finished table, so that the lobby hears what we say.
    pub(super) fn go_to_the_lobby(&mut self) {
        let is_at_a_table = self.is_playing() || self.is_idle() && self.table().is_some();
        self.stand_up();
        if is_at_a_table {
            self.send(Request::Cancel);
        }
    }

    pub(super) fn new_game(&mut self, GameTerms { rules, clock, side, start }: GameTerms) {
        let fits = fits_swap2(
            rules.or(self.settings.seek.rules).or(self.welcome.rules).unwrap_or_default(),
        );
        if start == Some(Start::Swap2) && !fits {
            return self.print("Swap2 needs five in a row. Try new standard swap2.");
        }
        self.point_out_slip(clock);
        // Two who asked for the same side would otherwise wait for each other for ever.
        let kept_side = self.settings.seek.side.filter(|_| !self.is_seeking());
        let seek = &mut self.settings.seek;
        let kept_start = seek.start.filter(|_| seek.opening.is_none() && fits);
        (seek.rules, seek.clock) = (rules.or(seek.rules), clock.or(seek.clock));
        (seek.side, seek.start, seek.opening) = (side.or(kept_side), start.or(kept_start), None);
        if self.settings.goal != Goal::Lobby {
            self.settings.goal = Goal::Play;
        }
        self.seek_afresh(self.settings.seek.clone());
    }

    pub(super) fn point_out_slip(&mut self, clock: Option<Clock>) {
        if let Some(note) = wording::minutes_slip(clock) {
            self.print(format!("! {note}."));
        }
    }

    pub(super) fn take_the_bot(&mut self) {
        self.seek_afresh(self.settings.seek.clone().opponent(Opponent::Bot).room(None));
    }

    pub(super) fn on_waiting(&mut self, bot_after_ms: Option<u64>) {
        let Phase::Seeking { seek, is_queued, .. } = &mut self.phase else { return };
        *is_queued = true;
        let text = match (&seek.room, bot_after_ms) {
            (Some(room), _) => format!("Waiting for someone to join room {room}."),
            (None, None) => "Waiting for an opponent.".into(),
            (None, Some(ms)) => {
                let seconds = ms.div_ceil(1000);
                format!("Waiting for an opponent. If nobody comes in {seconds} s, the bot plays.")
            }
        };
        self.tell_of_renaming();
        self.print(text);
        self.look_for_newcomers();
    }

    pub(super) fn on_started(&mut self, started: Started) -> Result<(), Fault> {
        let is_known = self.table().is_some_and(|table| table.id == started.game);
        match self.greeting {
            Greeting::First | Greeting::Again if !is_known => self.held = Some(started),
            _ => self.sit_down(&started)?,
        }
        Ok(())
    }

    pub(super) fn sit_down(&mut self, started: &Started) -> Result<(), Fault> {
        let greeting = std::mem::replace(&mut self.greeting, Greeting::Done);
        let (practice, mut earlier) = match std::mem::replace(&mut self.phase, Phase::Lobby) {
            Phase::Seeking { practice, .. } if started.tournament.is_none() => (practice, None),
            Phase::Seated(table) if table.id == started.game => {
                (table.practice.clone(), Some(table))
            }
            _ => (Practice::default(), None),
        };
        let mut table = Table::new(started, practice, self.now)?;
        let is_held =
            greeting == Greeting::First && table.you.is_some() && table.tournament.is_none();
        table.is_found_again = is_held && !self.settings.resume;
        if table.is_found_again && self.input == Input::Pipe {
            return Err(Fault::HoldsAGame);
        }
        let is_unchanged = earlier.as_ref().is_some_and(|earlier| earlier.game == table.game);
        if let Some(over) = earlier.take_if(|earlier| is_unchanged && earlier.ending.is_some()) {
            self.phase = Phase::Seated(over);
            return Ok(());
        }
        match (&earlier, table.practice.sequel.take()) {
            (Some(_), _) => self.print("This is how the game stands."),
            (None, Some(text)) => self.print(text),
            (None, None) => self.introduce(&table, started, is_held),
        }
        if table.you.is_some() {
            self.challenges = Default::default();
        }
        table.sat_as = earlier.as_ref().map_or(table.sat_as, |earlier| earlier.sat_as);
        self.phase = Phase::Seated(Box::new(table));
        self.coaching.forget();
        self.draw_unless_the_bot_is_quick();
        self.tell_of_renaming();
        self.guide();
        self.look_at = self.wants_company().then(|| self.now + LOOK_EVERY);
        // The link broke under our move: it is sent again unless the server had it.
        if let Some(cell) = earlier.and_then(|earlier| earlier.sent).filter(|_| is_unchanged) {
            self.play(cell);
        }
        Ok(())
    }

    pub(super) fn ask_for_lobby(&mut self) {
        self.request_then(Request::List, Then::ShowGames(String::new()));
    }

    /// Whether the player came for a person, and is waiting or making do with the bot.
    fn wants_company(&self) -> bool {
        let Seek { opponent, room, .. } = &self.settings.seek;
        let is_open = self.input == Input::Terminal && *opponent != Some(Opponent::Bot);
        is_open && room.is_none() && (self.is_seeking() || self.bot_table().is_some())
    }

    pub(super) fn look_for_newcomers(&mut self) {
        self.look_at = self.wants_company().then(|| self.now + LOOK_EVERY);
        if self.look_at.is_some() {
            self.send(Request::List);
        }
    }

    /// Points out someone who has begun to wait, unless the list `is_shown` anyway.
    pub(super) fn notice_newcomers(&mut self, waiting: &[SeekListing], is_shown: bool) {
        let names = waiting.iter().map(|seek| seek.name.clone());
        let noticed = match is_shown || self.wants_company() {
            true => std::mem::replace(&mut self.noticed, names.collect()),
            false => return self.noticed.retain(|name| waiting.iter().any(|it| it.name == *name)),
        };
        let is_new = |SeekListing { name, .. }: &&SeekListing| {
            *name != self.welcome.name && !noticed.contains(name) && !self.ignores(name)
        };
        if let Some(seek) = waiting.iter().find(is_new).filter(|_| !is_shown) {
            let command = format!("new {}", wording::terms(seek.rules, seek.clock, seek.start));
            let (name, command) = (&seek.name, command.trim_end());
            self.notify(format!(
                "{name} is waiting for a game. To play them: {BOLD}{command}{BOLD:#}"
            ));
        }
    }
}
