//! What a game against the bot adds: takebacks, levels, hints, the coach, review and replay.
//!
//! The server knows nothing of going back into an opening or of changing the level. Both are a
//! new game that opens with the moves that stand.

use inarow_protocol::{Level, Opponent, Request, Rules, Seek, Side};

use super::commands::NO_GAME;
use super::events::taken_back;
use super::table::{Table, Terms};
use super::{Effect, Session, Thinking};
use crate::drawing::BOLD;
use crate::sparring::{Answer, LevelChoice, Question};

impl Session {
    /// A seek for the bot, from the table's position after `plies` moves.
    fn seek_from(&self, table: &Table, plies: usize) -> Seek {
        Seek {
            rules: Some(table.game.rules()),
            opponent: Some(Opponent::Bot),
            level: table.level,
            side: table.you,
            room: None,
            clock: table.clock,
            opening: table.game.moves().get(..plies).filter(|_| plies > 0).map(Vec::from),
            seed: self.wishes.seek.seed,
        }
    }

    pub(super) fn undo_against_the_bot(&mut self) {
        let Some(table) = self.bot_table() else { return };
        let Some(plies) = table.our_last_turn() else {
            return self.print("You have no move to take back.");
        };
        if plies >= table.opening {
            return self.request(Request::Undo);
        }
        let terms = Terms {
            helped: true,
            sequel: Some(taken_back(&table.game.moves()[plies..])),
            scored: table.terms.scored || table.ending.is_some(),
            ..table.terms
        };
        self.seek(self.seek_from(table, plies), terms);
    }

    /// Sides are swapped, except that a set position is practised from the same side.
    pub(super) fn rematch_the_bot(&mut self) {
        let Some(table) = self.bot_table() else { return };
        let mut seek = self.seek_from(table, 0);
        seek.opening = self.wishes.seek.opening.clone();
        if seek.opening.is_none() {
            seek.side = seek.side.map(|side| !side);
        }
        self.seek_afresh(seek);
    }

    pub(super) fn level_for(&self, choice: LevelChoice, rules: Option<Rules>) -> Level {
        match choice {
            LevelChoice::Fixed(level) => level,
            LevelChoice::Auto => self.ladder.level(rules.unwrap_or_default()),
        }
    }

    pub(super) fn level(&mut self, choice: Option<LevelChoice>) {
        let rules = self.table().map(|table| table.game.rules()).or(self.wishes.seek.rules);
        let live = self.bot_table().filter(|table| table.ending.is_none());
        let facing = live.and_then(|table| table.level);
        let Some(choice) = choice else {
            let level = facing.unwrap_or_else(|| self.level_for(self.wishes.level, rules));
            let now = named(level, self.wishes.level);
            return self.print(format!(
                "The bot plays at {now}. To change it: level 1 (easiest) to level 5, or level auto."
            ));
        };
        let level = self.level_for(choice, rules);
        let text = format!("The bot now plays at {}.", named(level, choice));
        let restart = live.map(|table| {
            let terms = Terms {
                auto: choice == LevelChoice::Auto,
                helped: table.terms.helped
                    || facing != Some(level) && table.our_last_turn().is_some(),
                sequel: Some(text.clone()),
                ..table.terms
            };
            (Seek { level: Some(level), ..self.seek_from(table, table.game.moves().len()) }, terms)
        });
        self.wishes.level = choice;
        match restart {
            Some((seek, terms)) => self.seek(seek, terms),
            None if self.is_seeking() => self.seek_afresh(self.wishes.seek.clone()),
            None => self.print(text),
        }
    }

    pub(super) fn hint(&mut self) {
        let refusal = match self.table() {
            None => NO_GAME,
            Some(table) if table.ending.is_some() => "The game is over. Type review to study it.",
            Some(table) if table.you.is_none() => "There are no hints for spectators.",
            Some(table) if table.level.is_none() => {
                "There are no hints in a game against a person."
            }
            Some(table) if !table.awaits_our_move() => "Ask again when it is your turn.",
            Some(Table { hinted: Some(hint), .. }) => return self.print(hint.values.clone()),
            Some(_) if matches!(self.thinking, Some(Thinking::Hint { .. })) => {
                self.thinking = Some(Thinking::Hint { wants_values: true });
                return;
            }
            Some(table) => {
                let thinking = Thinking::Hint { wants_values: false };
                return self.ask(thinking, Question::Hint(table.game.clone()));
            }
        };
        self.print(refusal);
    }

    pub(super) fn ask_the_coach(&mut self) {
        if let Some(table) = self.bot_table().filter(|_| self.wishes.coach) {
            self.ask(Thinking::Coach, Question::Coach(table.game.clone()));
        }
    }

    /// The remark waits for the bot's answer, so that it stands under the board and by the prompt.
    pub(super) fn pass_on_remark(&mut self) {
        let is_ready = |table: &&mut Table| table.awaits_our_move() || table.ending.is_some();
        if let Some(remark) = self.table_mut().filter(is_ready).and_then(|t| t.remark.take()) {
            self.print(format!("{remark} Type {BOLD}undo{BOLD:#} to take it back, or play on."));
        }
    }

    pub(super) fn review(&mut self) {
        match self.table() {
            Some(table) if table.ending.is_some() => {
                let thinking = Thinking::Review { done: 0, steps: table.game.moves().len() };
                self.ask(thinking, Question::Review(table.subject()));
            }
            Some(_) => self.print("A game can be reviewed once it is over."),
            None => {
                self.print("There is no game here to review. `inarow games` lists earlier ones.")
            }
        }
    }

    pub(super) fn replay(&mut self, ply: Option<usize>) {
        let Some(table) = self.table().filter(|table| table.ending.is_some()) else {
            return self.print("A game can be replayed once it is over.");
        };
        let Some(ply) = ply.or(table.turning_ply) else {
            return self.print(match self.is_thinking() {
                true => "Wait for the review, or name the move: replay 3.",
                false => "Name the move, as in replay 3, or let review find a mistake.",
            });
        };
        let moves = table.game.moves().len();
        if !(1..=moves).contains(&ply) {
            return self.print(format!("There is no move {ply}: the game has {moves}."));
        }
        let mut seek = self.seek_from(table, ply - 1);
        (seek.side, seek.clock) = (Some(Side::after(ply - 1)), None);
        let sequel = Some(format!("Back at move {ply}, against the bot."));
        self.seek(seek, Terms { auto: false, helped: true, sequel, scored: true });
    }

    fn ask(&mut self, thinking: Thinking, question: Question) {
        self.thinking = Some(thinking);
        self.effects.push(Effect::Ask(question));
    }

    pub(in crate::table) fn on_answer(&mut self, answer: Answer) {
        let Some(thinking) = self.thinking.take() else { return };
        let Some(table) = self.table_mut() else { return };
        match answer {
            Answer::Progress { done, steps } => {
                self.thinking = Some(Thinking::Review { done, steps })
            }
            Answer::Hint(hint) => {
                let more = match thinking {
                    Thinking::Hint { wants_values: true } => &hint.values,
                    _ => "Type hint again to see the value of every cell.",
                };
                let text = format!("{}\n{more}", hint.reason);
                (table.hinted, table.terms.helped) = (Some(hint), true);
                self.print(text);
            }
            Answer::Coach(remark) => {
                table.remark = remark;
                self.pass_on_remark();
            }
            Answer::Review { mut text, turning_ply } => {
                table.turning_ply = turning_ply;
                text.extend(turning_ply.map(|ply| {
                    format!("\nType {BOLD}replay{BOLD:#} to try move {ply} again, against the bot.")
                }));
                self.print(text.trim_end());
            }
        }
    }
}

fn named(level: Level, choice: LevelChoice) -> String {
    format!("level {level}{}", if choice == LevelChoice::Auto { " (auto)" } else { "" })
}
