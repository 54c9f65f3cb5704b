//! What a game against the bot adds: takebacks, levels, hints, the coach, review and replay.
//!
//! The server knows nothing of going back into an opening or of changing the level. Both are a
//! new game that opens with the moves that stand.

use inarow_protocol::v2::{Request, Seek, Start};
use inarow_protocol::{Level, Opponent, Rules, Side};

use super::commands::NO_GAME;
use super::events::taken_back;
use super::table::{Table, Terms};
use super::{Effect, Session};
use crate::drawing::BOLD;
use crate::sparring::{Answer, Hint, LevelChoice, Question};

/// What the engine is working on for us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Thinking {
    Hint { wants_values: bool },
    Coach,
    Review { done: usize, steps: usize },
}

#[derive(Default)]
pub(super) struct Practice {
    thinking: Option<Thinking>,
    /// The last hint, while the position stands.
    hinted: Option<Hint>,
    /// The coach's remark, kept until the bot has answered.
    remark: Option<String>,
    turning_ply: Option<usize>,
}

impl Practice {
    /// The position is no longer the one that we were thinking about.
    pub(super) fn forget(&mut self) {
        *self = Self::default();
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.thinking.is_some()
    }

    /// Whether lines, events and the board wait for the coach.
    pub(super) fn holds_play(&self) -> bool {
        false
    }
}

impl Session {
    /// Whether the line was one of practice's own words.
    pub(super) fn practice_takes(&mut self, _line: &str) -> bool {
        false
    }

    pub(super) fn practice_prompt(&self) -> Option<String> {
        Some(match self.practice.thinking? {
            Thinking::Hint { .. } => "Looking for a hint...".into(),
            Thinking::Review { done, steps } if done == steps => {
                "Checking the better moves...".into()
            }
            Thinking::Review { done, steps } => format!("Reviewing, {done}/{steps}..."),
            Thinking::Coach => return None,
        })
    }

    /// Fills in what matters should the bot take the other seat.
    pub(super) fn prepare_practice(&mut self, seek: &mut Seek) -> Terms {
        seek.level = Some(self.level_for(self.settings.level, seek.rules));
        let auto = self.settings.level == LevelChoice::Auto;
        Terms { auto, helped: seek.opening.is_some(), ..Terms::default() }
    }

    /// A stone was placed. `is_our_move` does not hold for those of swap2.
    pub(super) fn after_a_move(&mut self, is_our_move: bool) {
        if is_our_move {
            self.ask_the_coach();
        }
        self.pass_on_remark();
    }

    /// Our game has ended, and the result has been told.
    pub(super) fn after_the_end(&mut self) {
        self.practice.thinking.take_if(|thinking| matches!(thinking, Thinking::Hint { .. }));
        self.pass_on_remark();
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
        seek.opening = self.settings.seek.opening.clone();
        seek.start = Some(table.start);
        if seek.opening.is_none() {
            seek.side = table.sat_as.map(|side| !side);
        }
        self.seek_afresh(seek);
    }

    pub(super) fn level_for(&self, choice: LevelChoice, rules: Option<Rules>) -> Level {
        match choice {
            LevelChoice::Fixed(level) => level,
            LevelChoice::Auto => {
                self.ladder.level(rules.or(self.welcome.rules).unwrap_or_default())
            }
        }
    }

    pub(super) fn level(&mut self, choice: Option<LevelChoice>) {
        let rules = self.table().map(|table| table.game.rules()).or(self.settings.seek.rules);
        let live = self.bot_table().filter(|table| table.ending.is_none());
        let facing = live.and_then(|table| table.level);
        let Some(choice) = choice else {
            let level = facing.unwrap_or_else(|| self.level_for(self.settings.level, rules));
            let now = named(level, self.settings.level);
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
            (self.seek_from(table, table.game.moves().len()).level(level), terms)
        });
        self.settings.level = choice;
        match restart {
            Some((seek, terms)) => self.seek(seek, terms),
            None if self.is_seeking() => self.seek_afresh(self.settings.seek.clone()),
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
            Some(_) if let Some(hint) = &self.practice.hinted => {
                return self.print(hint.values.clone());
            }
            Some(_) if matches!(self.practice.thinking, Some(Thinking::Hint { .. })) => {
                self.practice.thinking = Some(Thinking::Hint { wants_values: true });
                return;
            }
            Some(table) => {
                let thinking = Thinking::Hint { wants_values: false };
                return self.ask(thinking, Question::Hint(table.game.clone()));
            }
        };
        self.print(refusal);
    }

    fn ask_the_coach(&mut self) {
        if let Some(table) = self.bot_table().filter(|_| self.settings.coach) {
            self.ask(Thinking::Coach, Question::Coach(table.game.clone()));
        }
    }

    /// The remark waits for the bot's answer, so that it stands under the board and by the prompt.
    fn pass_on_remark(&mut self) {
        let is_ready = self.table().is_some_and(|it| it.awaits_our_move() || it.ending.is_some());
        if let Some(remark) = self.practice.remark.take_if(|_| is_ready) {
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
        let Some(ply) = ply.or(self.practice.turning_ply) else {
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
        self.practice.thinking = Some(thinking);
        self.effects.push_back(Effect::Ask(question));
    }

    pub(in crate::terminal) fn on_answer(&mut self, answer: Answer) {
        let Some(thinking) = self.practice.thinking.take() else { return };
        let Some(table) = self.table_mut() else { return };
        match answer {
            Answer::Progress { done, steps } => {
                self.practice.thinking = Some(Thinking::Review { done, steps })
            }
            Answer::Hint(hint) => {
                let more = match thinking {
                    Thinking::Hint { wants_values: true } => &hint.values,
                    _ => "Type hint again to see the value of every cell.",
                };
                let text = format!("{}\n{more}", hint.reason);
                table.terms.helped = true;
                self.practice.hinted = Some(hint);
                self.print(text);
            }
            Answer::Coach(remark) => {
                self.practice.remark = remark;
                self.pass_on_remark();
            }
            Answer::Review { mut text, turning_ply } => {
                self.practice.turning_ply = turning_ply;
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
