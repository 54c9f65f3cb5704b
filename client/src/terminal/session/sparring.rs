//! What games against the bot add: levels, takebacks, balanced openings and replays.
//!
//! The server knows nothing of going back into an opening or of changing the level. Both are a
//! new game that opens with the moves that stand.

use inarow_coach::ladder::Beginning;
use inarow_protocol::v2::{Request, Seek, Start};
use inarow_protocol::{Level, Opponent, Rules, Side};

use super::output::{Output, Purpose};
use super::place::Place;
use super::player::Player;
use super::table::{Practice, Table, taken_back};
use crate::sparring::{Ladder, LevelChoice, even_opening};

pub(super) struct Sparring {
    pub(super) ladder: Ladder,
    level: LevelChoice,
    /// A seed repeats the whole sitting, and its games still differ from one another.
    seed: Option<u64>,
    pub(super) games_sought: u64,
}

impl Sparring {
    pub(super) fn new(ladder: Ladder, player: &Player) -> Self {
        let (level, seed) = (player.settings.level, player.settings.seek.seed);
        Self { ladder, level, seed, games_sought: 0 }
    }

    /// Asks for a game that has nothing to do with the last, with all that matters should the bot
    /// take the other seat.
    pub(super) fn seek_afresh(
        &mut self,
        mut seek: Seek,
        player: &Player,
        place: &mut Place,
        out: &mut Output,
    ) {
        seek.seed = self.seed.map(|seed| seed.wrapping_add(self.games_sought));
        self.games_sought += 1;
        let (rules, auto) = (player.rules_for(seek.rules), self.level == LevelChoice::Auto);
        seek.level = Some(self.level_for(self.level, rules, beginning_of(&seek)));
        if seek.start != Some(Start::Balanced) || seek.opponent != Some(Opponent::Bot) {
            let helped = seek.opening.is_some();
            return place.seek(seek, Practice { auto, helped, ..Practice::default() }, out);
        }
        // Chosen here, an opening can be had on any board and at any server, and had again.
        let is_first = seek.opening.is_none();
        let moves = seek.opening.take().unwrap_or_else(|| even_opening(rules, seek.seed));
        seek.side = seek.side.or(Some(Side::after(moves.len())));
        (seek.rules, seek.start) = (Some(rules), Some(Start::Plain));
        seek.opening = Some(moves.clone()).filter(|moves| !moves.is_empty());
        let to_return = is_first.then_some(moves);
        place.seek(seek, Practice { auto, to_return, ..Practice::default() }, out);
    }

    /// A seek for the bot, from the table's position after `plies` moves.
    fn seek_from(&self, table: &Table, plies: usize) -> Seek {
        let opening = table.game.moves().get(..plies).filter(|_| plies > 0).map(Vec::from);
        let seek = Seek::new().rules(table.game.rules()).opponent(Opponent::Bot).level(table.level);
        let seek = seek.side(table.you).clock(table.clock).opening(opening).start(Start::Plain);
        seek.seed(self.seed)
    }

    pub(super) fn undo(&self, place: &mut Place, out: &mut Output) {
        let Some(table) = place.bot_table() else { return };
        let Some(plies) = table.our_last_turn() else {
            return out.print("You have no move to take back.");
        };
        if plies >= table.opening {
            out.send(Request::Undo, Purpose::Command);
            return;
        }
        let practice = Practice {
            helped: true,
            sequel: Some(taken_back(&table.game.moves()[plies..])),
            scored: table.practice.scored || table.ending.is_some(),
            given: Some(plies.min(table.given())),
            ..table.practice.clone()
        };
        place.seek(self.seek_from(table, plies), practice, out);
    }

    /// Sides are swapped, except that a set position is practised from the same side. A balanced
    /// opening is played once from each.
    pub(super) fn rematch(&mut self, player: &Player, place: &mut Place, out: &mut Output) {
        let Some(table) = place.bot_table() else { return };
        let mut seek = self.seek_from(table, 0);
        seek.opening = player.settings.seek.opening.clone();
        seek.start = player.settings.seek.start.or(Some(table.start));
        if seek.opening.is_none() {
            seek.side = table.sat_as.map(|side| !side);
        }
        if seek.start == Some(Start::Balanced) {
            let servers =
                (table.start == Start::Balanced).then(|| &table.game.moves()[..table.opening]);
            seek.opening = table.practice.to_return.as_deref().or(servers).map(Vec::from);
        }
        self.seek_afresh(seek, player, place, out);
    }

    fn level_for(&mut self, choice: LevelChoice, rules: Rules, beginning: Beginning) -> Level {
        match choice {
            LevelChoice::Fixed(level) => level,
            LevelChoice::Auto => self.ladder.level(rules, beginning),
        }
    }

    /// Changes the level, in the middle of a game too, or with no `choice` says what it is.
    pub(super) fn level(
        &mut self,
        choice: Option<LevelChoice>,
        player: &Player,
        place: &mut Place,
        out: &mut Output,
    ) {
        let live = place.bot_table().filter(|table| table.ending.is_none());
        let (facing, wanted) = (live.and_then(|table| table.level), &player.settings.seek);
        let (rules, beginning) = match live {
            Some(table) => {
                (table.game.rules(), Beginning::of(table.you.unwrap_or(Side::X), table.given() > 0))
            }
            None => (player.rules_for(wanted.rules), beginning_of(wanted)),
        };
        let Some(choice) = choice else {
            let level = facing.unwrap_or_else(|| self.level_for(self.level, rules, beginning));
            return out.print(format!(
                "The bot plays at {}. To change it: level 1 (easiest), level 1.2 and so on to \
                 level 5, or level auto.",
                named(level, self.level)
            ));
        };
        self.level = choice;
        let level = self.level_for(choice, rules, beginning);
        let text = format!("The bot now plays at {}.", named(level, choice));
        if let Some(table) = live {
            let is_changed_in_play = facing != Some(level) && table.our_last_turn().is_some();
            let practice = Practice {
                auto: choice == LevelChoice::Auto,
                helped: table.practice.helped || is_changed_in_play,
                sequel: Some(text),
                given: Some(table.given()),
                ..table.practice.clone()
            };
            place.seek(self.seek_from(table, table.game.moves().len()).level(level), practice, out);
        } else if place.is_seeking() {
            self.seek_afresh(wanted.clone(), player, place, out);
        } else {
            out.print(text);
        }
    }

    pub(super) fn replay(&self, ply: Option<usize>, place: &mut Place, out: &mut Output) {
        let Some(table) = place.table().filter(|table| table.ending.is_some()) else {
            return out.print("A game can be replayed once it is over.");
        };
        let Some(ply) = ply.or(table.ply_to_replay()) else {
            return out.print("Name the move, as in replay 3, or let review find a mistake.");
        };
        let moves = table.game.moves().len();
        if !(1..=moves).contains(&ply) {
            return out.print(format!("There is no move {ply}: the game has {moves}."));
        }
        let mut seek = self.seek_from(table, ply - 1);
        (seek.side, seek.clock) = (Some(Side::after(ply - 1)), None);
        let sequel = Some(format!("Back at move {ply}, against the bot."));
        let judged = table.practice.judged.clone();
        let practice =
            Practice { helped: true, sequel, scored: true, judged, ..Practice::default() };
        place.seek(seek, practice, out);
    }
}

fn beginning_of(seek: &Seek) -> Beginning {
    let is_opened = seek.opening.is_some() || seek.start.is_some_and(|it| it != Start::Plain);
    Beginning::of(seek.side.unwrap_or(Side::X), is_opened)
}

fn named(level: Level, choice: LevelChoice) -> String {
    format!("level {level}{}", if choice == LevelChoice::Auto { " (auto)" } else { "" })
}
