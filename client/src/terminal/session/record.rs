//! What a finished game leaves behind: its line in the history, and its step on the ladder.

use inarow_protocol::{Outcome, Reason, Record};

use super::Session;
use super::table::Table;
use crate::sparring::history::{Fate, Played};

pub(super) fn played(table: &Table, result: Outcome, reason: Reason) -> Played {
    let (names, moves) = (table.names.clone(), table.game.moves().to_vec());
    let rules = table.game.rules();
    let is_practice = table.level.is_some();
    Played {
        record: Record { game: table.id.0, rules, x: names.x, o: names.o, moves, result, reason },
        you: table.you,
        level: table.level,
        auto: is_practice && table.terms.auto,
        helped: is_practice && table.terms.helped,
        finished: None,
    }
}

impl Session {
    /// Counts the game, and says what that does to the level.
    pub(super) fn note_on_the_ladder(&mut self, played: &Played) -> Option<String> {
        self.ladder.note(played);
        let next = self.ladder.level(played.record.rules);
        let level = played.level.filter(|_| played.auto)?;
        match played.fate()? {
            _ if next > level => Some(format!("You move up to level {next}.")),
            _ if next < level => Some(format!("The next game is at level {next}, one down.")),
            Fate::Won if played.helped => Some(format!("A win with help keeps level {next}.")),
            _ => None,
        }
    }
}
