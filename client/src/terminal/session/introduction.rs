//! What is said as a game begins: who plays, under which rules, and what to type.

use inarow_protocol::v2::{Start, Started};
use inarow_protocol::{Cell, Level, Side};

use super::table::Table;
use super::{Effect, Session};
use crate::drawing::{BOLD, stone};
use crate::terminal::wording;

const SWAP2: &str =
    "Swap2, for fairness: one player lays out three stones, the other picks a side.";

/// On a smaller board five in a row is a draw.
const LEAST_SIDE_THAT_FAVOURS_X: u8 = 12;

impl Session {
    /// `is_held` says that the game was waiting for us when we came.
    pub(super) fn introduce(&mut self, table: &Table, started: &Started, is_held: bool) {
        let clock = table.clock.map(|clock| {
            let [initial, added] = [clock.initial(), clock.increment()].map(|t| t.as_secs_f64());
            match clock.increment().is_zero() {
                true => format!("Clock: {initial} s each, for the whole game."),
                false => format!("Clock: {initial} s each, and {added} s more with every move."),
            }
        });
        let rated = started.ratings.filter(|_| table.rated).map(|ratings| {
            let [x, o] = Side::BOTH.map(|side| format!("{} {}", table.name(side), ratings[side]));
            format!("A rated game: {x}, {o}.")
        });
        let lines = [
            Some(String::new()),
            table.tournament.map(|id| format!("A game of tournament {id}.")),
            Some(self.players(table, is_held)),
            Some(wording::rules(table.game.rules())),
            clock,
            rated,
            table.swap2.map(|_| SWAP2.into()),
            self.warn_that_x_is_favoured(table),
            self.tips(table),
        ];
        self.print(lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    }

    fn players(&self, table: &Table, is_held: bool) -> String {
        let level = match (table.level, table.practice.auto) {
            (Some(level), true) => format!(", level {level} of 5 (auto)"),
            (Some(level), false) => format!(", level {level} of 5"),
            (None, _) => String::new(),
        };
        let opponent = format!("{BOLD}{}{BOLD:#}{level}", table.opponent());
        let (id, names) = (table.id, &table.names);
        match (table.you, table.swap2) {
            (None, Some(_)) => {
                format!("Watching game {id}: {}, who opens, against {}{level}.", names.x, names.o)
            }
            (None, None) => {
                let [x, o] = Side::BOTH.map(|side| format!("{} ({})", names[side], stone(side)));
                format!("Watching game {id}: {x} against {o}{level}.")
            }
            (Some(_), Some(_)) if is_held => {
                format!("You left a game unfinished, in its opening, against {opponent}.")
            }
            (Some(you), None) if is_held => {
                format!("You left a game unfinished, as {} against {opponent}.", stone(you))
            }
            (Some(Side::X), Some(_)) => format!("You open, against {opponent}."),
            (Some(Side::O), Some(_)) => format!("You play {opponent}, who opens."),
            // The server tells equal names apart.
            (Some(you), None) if names[you] != self.welcome.name => {
                format!("You are {}, named {}, against {opponent}.", stone(you), names[you])
            }
            (Some(you), None) => format!("You are {}, against {opponent}.", stone(you)),
        }
    }

    fn warn_that_x_is_favoured(&mut self, table: &Table) -> Option<String> {
        let rules = table.game.rules();
        let is_gomoku = rules.is_freestyle()
            && rules.run() == 5
            && rules.width().min(rules.height()) >= LEAST_SIDE_THAT_FAVOURS_X;
        let is_plain = table.start == Start::Plain && table.game.moves().is_empty();
        let is_ours_to_change = table.you.is_some() && table.tournament.is_none();
        if !(self.settings.is_new_to_gomoku && is_gomoku && is_plain && is_ours_to_change) {
            return None;
        }
        self.settings.is_new_to_gomoku = false;
        self.effects.push_back(Effect::ToldXIsFavoured);
        Some("These rules favour X, who starts. For a fair game: new swap2, or new renju.".into())
    }

    /// Said before the first game only.
    fn tips(&self, table: &Table) -> Option<String> {
        let rules = table.game.rules();
        let centre = Cell::new(rules.width() / 2, rules.height() / 2)?;
        let commands = match table.level {
            _ if table.you.is_none() || self.score.has_begun() => return None,
            Some(Level::MIN) => "hint, undo, level 2 (harder), help",
            Some(_) => "hint, undo, level 1 (easier), help",
            None => "say TEXT, draw, resign, help",
        };
        Some(format!("Type a cell, like {centre}. Or: {commands}, quit."))
    }
}
