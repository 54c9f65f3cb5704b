//! Getting to a table: asking for a game, waiting, and sitting down.

use std::time::Duration;

use inarow_protocol::{
    Clock, GameListing, Level, Opponent, Request, Rules, Seek, SeekListing, Side, Started,
};

use super::table::{Table, Terms};
use super::{Effect, Fault, Goal, Greeting, Input, Phase, Session};
use crate::drawing::{BOLD, side_style};
use crate::sparring::{LevelChoice, words};
use crate::table::listings;

/// How often someone who wanted a person, and has none, looks for one who has come since.
const LOOK_EVERY: Duration = Duration::from_secs(3);

impl Session {
    /// Asks for a game that has nothing to do with the last.
    pub(super) fn seek_afresh(&mut self, mut seek: Seek) {
        seek.level = Some(self.level_for(self.wishes.level, seek.rules));
        // A seed repeats the whole sitting, and its games still differ from one another.
        seek.seed = self.wishes.seek.seed.map(|seed| seed.wrapping_add(self.games_sought));
        self.games_sought += 1;
        let auto = self.wishes.level == LevelChoice::Auto;
        let terms = Terms { auto, helped: seek.opening.is_some(), ..Terms::default() };
        self.seek(seek, terms);
    }

    /// Leaves whatever we are doing, and asks for a game.
    pub(super) fn seek(&mut self, seek: Seek, terms: Terms) {
        self.stand_up();
        self.send(Request::Seek(seek.clone()));
        self.phase = Phase::Seeking { seek, terms, is_queued: false };
    }

    pub(super) fn stand_up(&mut self) {
        if self.is_playing() {
            self.send(Request::Resign);
        } else if !self.is_idle() {
            self.send(Request::Cancel);
        }
        (self.phase, self.thinking, self.draw_at) = (Phase::Lobby, None, None);
    }

    pub(super) fn new_game(&mut self, rules: Option<Rules>, clock: Option<Clock>) {
        // Two who asked for the same side would otherwise wait for each other for ever.
        if self.is_seeking() {
            self.wishes.seek.side = None;
        }
        let seek = &mut self.wishes.seek;
        (seek.rules, seek.clock, seek.opening) = (rules.or(seek.rules), clock.or(seek.clock), None);
        self.wishes.goal = Goal::Play;
        self.seek_afresh(self.wishes.seek.clone());
    }

    pub(super) fn take_the_bot(&mut self) {
        let seek = Seek { opponent: Some(Opponent::Bot), room: None, ..self.wishes.seek.clone() };
        self.seek_afresh(seek);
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
        self.print(text);
        self.look_for_newcomers();
    }

    pub(super) fn on_started(&mut self, started: Started) -> Result<(), Fault> {
        let greeting = std::mem::replace(&mut self.greeting, Greeting::Done);
        let (terms, earlier) = match std::mem::replace(&mut self.phase, Phase::Lobby) {
            Phase::Seeking { terms, .. } => (terms, None),
            Phase::Seated(table) if table.id == started.game => (table.terms.clone(), Some(table)),
            _ => (Terms::default(), None),
        };
        let mut table = Table::new(started, terms, self.now)?;
        let is_held = greeting == Greeting::First && table.you.is_some();
        table.is_found_again = is_held && !self.wishes.resume && table.game.ending().is_none();
        let sequel = table.terms.sequel.take();
        let (text, tips) = match (&earlier, sequel) {
            (Some(_), _) => ("This is how the game stands.".into(), None),
            (None, Some(text)) => (text, None),
            (None, None) => (self.introduction(&table, is_held), self.tips(&table)),
        };
        // The link broke under our move: it is sent again unless the server had it.
        let unchanged = earlier.filter(|earlier| earlier.game == table.game);
        let unanswered = unchanged.as_ref().and_then(|earlier| earlier.sent);
        table.ending = unchanged.and_then(|earlier| earlier.ending);
        if table.ending.is_some() {
            self.phase = Phase::Seated(Box::new(table));
            return Ok(());
        }
        (self.phase, self.thinking) = (Phase::Seated(Box::new(table)), None);
        self.print(text);
        self.effects.extend(tips.map(Effect::Print));
        self.draw_unless_the_bot_is_quick();
        self.look_at = self.wants_company().then(|| self.now + LOOK_EVERY);
        if let Some(cell) = unanswered {
            self.play(cell);
        }
        Ok(())
    }

    fn introduction(&self, table: &Table, is_held: bool) -> String {
        let stone = |side: Side| format!("{0}{side}{0:#}", side_style(side));
        let level = match (table.level, table.terms.auto) {
            (Some(level), true) => format!(", level {level} of 5 (auto)"),
            (Some(level), false) => format!(", level {level} of 5"),
            (None, _) => String::new(),
        };
        let opponent = format!("{BOLD}{}{BOLD:#}{level}", table.opponent());
        let players = match table.you {
            Some(you) if is_held => {
                format!("You left a game unfinished, as {} against {opponent}.", stone(you))
            }
            // The server tells equal names apart.
            Some(you) if table.names[you] != self.name => {
                format!("You are {}, named {}, against {opponent}.", stone(you), table.names[you])
            }
            Some(you) => format!("You are {}, against {opponent}.", stone(you)),
            None => {
                let [x, o] =
                    Side::BOTH.map(|side| format!("{} ({})", table.names[side], stone(side)));
                format!("Watching game {}: {x} against {o}{level}.", table.id)
            }
        };
        let clock = table.clock.map(|clock| {
            let [initial, added] = [clock.initial(), clock.increment()].map(|t| t.as_secs_f64());
            match clock.increment().is_zero() {
                true => format!("\nClock: {initial} s each, for the whole game."),
                false => format!("\nClock: {initial} s each, and {added} s more with every move."),
            }
        });
        format!("\n{players}\n{}{}", words::rules(table.game.rules()), clock.unwrap_or_default())
    }

    /// Said before the first game only.
    fn tips(&self, table: &Table) -> Option<String> {
        let rules = table.game.rules();
        let centre = inarow_protocol::Cell::new(rules.width() / 2, rules.height() / 2)?;
        let commands = match table.level {
            _ if table.you.is_none() || self.score.has_begun() => return None,
            Some(Level::MIN) => "hint, undo, level 2 (harder), help",
            Some(_) => "hint, undo, level 1 (easier), help",
            None => "say TEXT, draw, resign, help",
        };
        Some(format!("Type a cell, like {centre}. Or: {commands}, quit."))
    }

    pub(super) fn ask_for_lobby(&mut self) {
        self.show_lobby = true;
        self.request(Request::List);
    }

    /// Whether the player came for a person, and is waiting or making do with the bot.
    fn wants_company(&self) -> bool {
        let Seek { opponent, room, .. } = &self.wishes.seek;
        let is_open = self.input == Input::Terminal && *opponent != Some(Opponent::Bot);
        is_open && room.is_none() && (self.is_seeking() || self.bot_table().is_some())
    }

    pub(super) fn look_for_newcomers(&mut self) {
        self.look_at = self.wants_company().then(|| self.now + LOOK_EVERY);
        if self.look_at.is_some() {
            self.send(Request::List);
        }
    }

    pub(super) fn on_games(&mut self, games: &[GameListing], waiting: &[SeekListing]) {
        let names = waiting.iter().map(|seek| seek.name.clone()).collect();
        let noticed = std::mem::replace(&mut self.noticed, names);
        if std::mem::take(&mut self.show_lobby) {
            self.print(listings::lobby(games, waiting));
            if self.input == Input::Pipe && self.wishes.goal != Goal::Play {
                self.effects.push(Effect::Exit);
            }
            return;
        }
        let is_new = |seek: &&SeekListing| seek.name != self.name && !noticed.contains(&seek.name);
        if let Some(seek) = waiting.iter().find(is_new).filter(|_| self.wants_company()) {
            let mut command = String::from("new");
            command.extend(seek.rules.map(|rules| format!(" {rules}")));
            command.extend(seek.clock.map(|clock| format!(" {clock}")));
            let name = &seek.name;
            self.print(format!(
                "{name} is waiting for a game. To play them: {BOLD}{command}{BOLD:#}"
            ));
        }
    }
}
