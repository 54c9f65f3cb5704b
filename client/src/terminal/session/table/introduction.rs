//! What is said as a game begins: who plays, under which rules, and what to type.

use inarow_protocol::v2::{Start, Started};
use inarow_protocol::{Cell, Level, Side};

use super::Table;
use crate::drawing::{BOLD, stone};
use crate::terminal::listings::tournament::called;
use crate::terminal::session::output::{Effect, Output};
use crate::terminal::session::player::Player;
use crate::terminal::wording;

const SWAP2: &str =
    "Swap2, for fairness: one player lays out three stones, the other picks a side.";

/// On a smaller board five in a row is a draw.
const LEAST_SIDE_THAT_FAVOURS_X: u8 = 12;

impl Table {
    /// `is_held` says that the game was waiting for us when we came, and `is_first` that none has
    /// been finished yet.
    pub(in crate::terminal::session) fn introduce(
        &self,
        started: &Started,
        is_held: bool,
        is_first: bool,
        player: &mut Player,
        out: &mut Output,
    ) {
        let clock = self.clock.map(|clock| {
            let [initial, added] = [clock.initial(), clock.increment()].map(|t| t.as_secs_f64());
            if clock.increment().is_zero() {
                format!("Clock: {initial} s each, for the whole game.")
            } else {
                format!("Clock: {initial} s each, and {added} s more with every move.")
            }
        });
        let rated = started.ratings.filter(|_| self.rated).map(|ratings| {
            let [x, o] = Side::BOTH.map(|side| format!("{} {}", self.name(side), ratings[side]));
            format!("A rated game: {x}, {o}.")
        });
        let lines = [
            Some(String::new()),
            self.tournament
                .map(|id| format!("A game of {}.", called(id, started.tournament_name.as_deref()))),
            Some(self.players(&player.welcome.name, is_held)),
            Some(wording::rules(self.game.rules())),
            clock,
            rated,
            self.swap2.map(|_| SWAP2.into()),
            self.warn_that_x_is_favoured(player, out),
            self.tips().filter(|_| is_first),
        ];
        out.print(lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    }

    fn players(&self, own_name: &str, is_held: bool) -> String {
        let level = match (self.level, self.practice.auto) {
            (Some(level), true) => format!(", level {level} of 5 (auto)"),
            (Some(level), false) => format!(", level {level} of 5"),
            (None, _) => String::new(),
        };
        let opponent = format!("{BOLD}{}{BOLD:#}{level}", self.opponent());
        let (id, names) = (self.id, &self.names);
        match (self.you, self.swap2) {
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
            (Some(you), None) if names[you] != own_name => {
                format!("You are {}, named {}, against {opponent}.", stone(you), names[you])
            }
            (Some(you), None) => format!("You are {}, against {opponent}.", stone(you)),
        }
    }

    fn warn_that_x_is_favoured(&self, player: &mut Player, out: &mut Output) -> Option<String> {
        let rules = self.game.rules();
        let is_gomoku = rules.is_freestyle()
            && rules.run() == 5
            && rules.width().min(rules.height()) >= LEAST_SIDE_THAT_FAVOURS_X;
        let is_plain = self.start == Start::Plain && self.game.moves().is_empty();
        let is_ours_to_change = self.you.is_some() && self.tournament.is_none();
        if !(player.settings.is_new_to_gomoku && is_gomoku && is_plain && is_ours_to_change) {
            return None;
        }
        player.settings.is_new_to_gomoku = false;
        out.push(Effect::ToldXIsFavoured);
        Some("These rules favour X, who starts. For a fair game: new swap2, or new renju.".into())
    }

    fn tips(&self) -> Option<String> {
        let rules = self.game.rules();
        let centre = Cell::new(rules.width() / 2, rules.height() / 2)?;
        let commands = match self.level {
            _ if self.you.is_none() => return None,
            Some(Level::MIN) => "hint, undo, level 2 (harder), help",
            Some(_) => "hint, undo, level 1 (easier), help",
            None => "say TEXT, draw, resign, help",
        };
        let what = if rules.has_gravity() {
            format!("a column, like {} or {}", centre.letter(), centre.column() + 1)
        } else {
            format!("a cell, like {centre}")
        };
        Some(format!("Type {what}. Or: {commands}, quit."))
    }
}
