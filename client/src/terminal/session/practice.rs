//! What a game against the bot adds: takebacks, levels, balanced openings and replays.
//!
//! The server knows nothing of going back into an opening or of changing the level. Both are a
//! new game that opens with the moves that stand.

use inarow_coach::ladder::Beginning;
use inarow_protocol::v2::{Request, Seek, Start};
use inarow_protocol::{Level, Opponent, Rules, Side};

use super::Session;
use super::events::taken_back;
use super::table::{Practice, Table};
use crate::sparring::LevelChoice;

impl Session {
    /// Fills in what matters should the bot take the other seat.
    pub(super) fn prepare_practice(&mut self, seek: &mut Seek) -> Practice {
        let (rules, beginning) = self.conditions(seek);
        let auto = self.settings.level == LevelChoice::Auto;
        seek.level = Some(self.level_for(self.settings.level, rules, beginning));
        if seek.start != Some(Start::Balanced) || seek.opponent != Some(Opponent::Bot) {
            return Practice { auto, helped: seek.opening.is_some(), ..Practice::default() };
        }
        // Chosen here, an opening can be had on any board and at any server, and had again.
        let is_first = seek.opening.is_none();
        let seed = seek.seed.unwrap_or_else(|| fastrand::u64(..));
        let moves = seek.opening.take().unwrap_or_else(|| inarow_engine::opening(rules, seed, 0));
        seek.side = seek.side.or(Some(Side::after(moves.len())));
        (seek.rules, seek.start) = (Some(rules), Some(Start::Plain));
        seek.opening = Some(moves.clone()).filter(|moves| !moves.is_empty());
        Practice { auto, to_return: is_first.then_some(moves), ..Practice::default() }
    }

    /// What decides the level that auto chooses for a seek.
    fn conditions(&self, seek: &Seek) -> (Rules, Beginning) {
        let rules = seek.rules.or(self.welcome.rules).unwrap_or_default();
        let is_plain = seek.opening.is_none() && seek.start.is_none_or(|it| it == Start::Plain);
        (
            rules,
            if is_plain { Beginning::As(seek.side.unwrap_or(Side::X)) } else { Beginning::Even },
        )
    }

    /// A seek for the bot, from the table's position after `plies` moves.
    fn seek_from(&self, table: &Table, plies: usize) -> Seek {
        let opening = table.game.moves().get(..plies).filter(|_| plies > 0).map(Vec::from);
        let seek = Seek::new().rules(table.game.rules()).opponent(Opponent::Bot).level(table.level);
        let seek = seek.side(table.you).clock(table.clock).opening(opening).start(Start::Plain);
        seek.seed(self.settings.seek.seed)
    }

    pub(super) fn undo_against_the_bot(&mut self) {
        let Some(table) = self.bot_table() else { return };
        let Some(plies) = table.our_last_turn() else {
            return self.print("You have no move to take back.");
        };
        if plies >= table.opening {
            return self.request(Request::Undo);
        }
        let practice = Practice {
            helped: true,
            sequel: Some(taken_back(&table.game.moves()[plies..])),
            scored: table.practice.scored || table.ending.is_some(),
            given: Some(plies.min(table.given())),
            ..table.practice.clone()
        };
        self.seek(self.seek_from(table, plies), practice);
    }

    /// Sides are swapped, except that a set position is practised from the same side. A balanced
    /// opening is played once from each.
    pub(super) fn rematch_the_bot(&mut self) {
        let Some(table) = self.bot_table() else { return };
        let mut seek = self.seek_from(table, 0);
        seek.opening = self.settings.seek.opening.clone();
        seek.start = self.settings.seek.start.or(Some(table.start));
        if seek.opening.is_none() {
            seek.side = table.sat_as.map(|side| !side);
        }
        if seek.start == Some(Start::Balanced) {
            let servers =
                (table.start == Start::Balanced).then(|| &table.game.moves()[..table.opening]);
            seek.opening = table.practice.to_return.as_deref().or(servers).map(Vec::from);
        }
        self.seek_afresh(seek);
    }

    fn level_for(&mut self, choice: LevelChoice, rules: Rules, beginning: Beginning) -> Level {
        match choice {
            LevelChoice::Fixed(level) => level,
            LevelChoice::Auto => self.ladder.level(rules, beginning),
        }
    }

    pub(super) fn level(&mut self, choice: Option<LevelChoice>) {
        let live = self.bot_table().filter(|table| table.ending.is_none());
        let facing = live.and_then(|table| table.level);
        let (rules, beginning) = match live {
            Some(table) if table.given() > 0 => (table.game.rules(), Beginning::Even),
            Some(table) => self.conditions(&self.seek_from(table, 0)),
            None => self.conditions(&self.settings.seek),
        };
        let Some(choice) = choice else {
            let level =
                facing.unwrap_or_else(|| self.level_for(self.settings.level, rules, beginning));
            let now = named(level, self.settings.level);
            return self.print(format!(
                "The bot plays at {now}. To change it: level 1 (easiest), level 1.2 and so on to level 5, or level auto."
            ));
        };
        let level = self.level_for(choice, rules, beginning);
        let text = format!("The bot now plays at {}.", named(level, choice));
        let live = self.bot_table().filter(|table| table.ending.is_none());
        let restart = live.map(|table| {
            let practice = Practice {
                auto: choice == LevelChoice::Auto,
                helped: table.practice.helped
                    || facing != Some(level) && table.our_last_turn().is_some(),
                sequel: Some(text.clone()),
                given: Some(table.given()),
                ..table.practice.clone()
            };
            (self.seek_from(table, table.game.moves().len()).level(level), practice)
        });
        self.settings.level = choice;
        match restart {
            Some((seek, practice)) => self.seek(seek, practice),
            None if self.is_seeking() => self.seek_afresh(self.settings.seek.clone()),
            None => self.print(text),
        }
    }

    pub(super) fn replay(&mut self, ply: Option<usize>) {
        let Some(table) = self.table().filter(|table| table.ending.is_some()) else {
            return self.print("A game can be replayed once it is over.");
        };
        let Some(ply) = ply.or(self.coaching.ply_to_replay()) else {
            return self.print("Name the move, as in replay 3, or let review find a mistake.");
        };
        let moves = table.game.moves().len();
        if !(1..=moves).contains(&ply) {
            return self.print(format!("There is no move {ply}: the game has {moves}."));
        }
        let mut seek = self.seek_from(table, ply - 1);
        (seek.side, seek.clock) = (Some(Side::after(ply - 1)), None);
        let sequel = Some(format!("Back at move {ply}, against the bot."));
        self.seek(seek, Practice { helped: true, sequel, scored: true, ..Practice::default() });
    }
}

fn named(level: Level, choice: LevelChoice) -> String {
    format!("level {level}{}", if choice == LevelChoice::Auto { " (auto)" } else { "" })
}
