//! The coach at the table: hints, remarks, and the review once the game is over.

use std::collections::VecDeque;

use inarow_protocol::Game;
use inarow_protocol::text::folded;

use super::commands::NO_GAME;
use super::record::played;
use super::{Effect, Input, Session};
use crate::drawing::BOLD;
use crate::sparring::{Answer, Order, Question, Walk};

/// What the engine is working on for us.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Thinking {
    Hint,
    /// The ranking of the second hint, or the answer to `why`.
    Help,
    Remark,
    /// A review or its next screen, with the prompt to show meanwhile.
    Review(String),
}

#[derive(Default)]
pub(super) struct Coaching {
    thinking: Option<Thinking>,
    /// Lines that wait for the answer.
    queued: VecDeque<String>,
    /// Whether this position has had its first hint.
    is_hinted: bool,
    /// The review, and whether typed lines go to it.
    walk: Option<(Box<Walk>, bool)>,
    /// The game at the move that the coach judged last, which may since have been taken back.
    judged: Option<Game>,
}

impl Coaching {
    /// The position is no longer the one that we were thinking about.
    pub(super) fn forget(&mut self) {
        *self = Self { judged: self.judged.take(), ..Self::default() };
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.thinking.is_some()
    }

    /// Whether lines, events and the board wait, so that a remark comes straight after its move.
    pub(super) fn holds_play(&self) -> bool {
        self.thinking == Some(Thinking::Remark)
    }

    /// The move that the review stands at.
    pub(super) fn ply_to_replay(&self) -> Option<usize> {
        self.walk.as_ref().map(|(walk, _)| walk.ply_to_replay()).filter(|&ply| ply > 0)
    }
}

impl Session {
    /// Whether the line was for the coach or the review.
    pub(super) fn coach_takes(&mut self, line: &str) -> bool {
        let word = folded(line);
        let word = word.trim_start_matches('/');
        if matches!(self.coaching.thinking, Some(Thinking::Review(_))) && word != "quit" {
            self.coaching.queued.push_back(line.into());
            return true;
        }
        let order = match &self.coaching.walk {
            Some((_, true)) if word.is_empty() && self.input == Input::Pipe => None,
            Some((walk, true)) if word == "undo" && walk.is_trying() => Some(Order::Back),
            Some((_, true)) => Order::parse(line),
            _ if word == "why" => {
                self.why();
                return true;
            }
            _ => None,
        };
        order.map(|order| self.order_the_review(order)).is_some()
    }

    pub(super) fn coach_prompt(&self) -> Option<String> {
        match (&self.coaching.thinking, &self.coaching.walk) {
            (Some(Thinking::Hint), _) => Some("Looking for a hint...".into()),
            (Some(Thinking::Help | Thinking::Remark), _) => Some("Thinking...".into()),
            (Some(Thinking::Review(prompt)), _) => Some(prompt.clone()),
            (None, Some((walk, true))) => Some(walk.prompt()),
            (None, _) => None,
        }
    }

    /// A stone was placed. `is_our_move` does not hold for those of swap2.
    pub(super) fn after_a_move(&mut self, is_our_move: bool) {
        let Some(game) = self.bot_table().map(|table| table.game.clone()) else { return };
        if is_our_move && self.settings.coach {
            self.ask(Thinking::Remark, Question::Remark(game.clone()));
        }
        if is_our_move {
            self.coaching.judged = Some(game);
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
            Some(_) if self.is_thinking() => return self.coaching.queued.push_back("hint".into()),
            Some(table) if self.coaching.is_hinted => {
                let question = Question::Ranking(table.game.clone(), self.rows(table.game.rules()));
                return self.ask(Thinking::Help, question);
            }
            Some(table) => return self.ask(Thinking::Hint, Question::Hint(table.game.clone())),
        };
        self.print(refusal);
    }

    fn why(&mut self) {
        let Some(table) = self.bot_table() else {
            return self.print("The coach explains your moves in a game against the bot.");
        };
        let is_of_this_game = |game: &&Game| {
            let before = game.moves().split_last().map(|(_, before)| before);
            game.rules() == table.game.rules()
                && before.is_some_and(|before| table.game.moves().starts_with(before))
        };
        match self.coaching.judged.as_ref().filter(is_of_this_game) {
            Some(_) if self.is_thinking() => self.coaching.queued.push_back("why".into()),
            Some(game) => {
                self.ask(Thinking::Help, Question::Why(game.clone(), self.rows(game.rules())));
            }
            None => self.print("Play a move first, and then why explains it."),
        }
    }

    pub(super) fn review(&mut self) {
        if self.coaching.walk.is_some() {
            return self.order_the_review(Order::Summary);
        }
        match self.table().map(|table| (table, &table.ending)) {
            Some((table, Some(ending))) => {
                let game = Box::new(played(table, ending.result, ending.reason));
                let question = Question::Review(game, self.rows(table.game.rules()));
                self.ask(Thinking::Review("Reviewing...".into()), question);
            }
            Some(_) => self.print("A game can be reviewed once it is over."),
            None => {
                self.print("There is no game here to review. `inarow games` lists earlier ones.")
            }
        }
    }

    fn order_the_review(&mut self, order: Order) {
        let Some((walk, _)) = self.coaching.walk.take() else { return };
        match order {
            Order::Done => self.coaching.walk = Some((walk, false)),
            order => self.ask(Thinking::Review("Thinking...".into()), Question::Walk(walk, order)),
        }
    }

    fn ask(&mut self, thinking: Thinking, question: Question) {
        self.coaching.thinking = Some(thinking);
        self.effects.push_back(Effect::Ask(question));
    }

    pub(in crate::terminal) fn on_answer(&mut self, answer: Answer) {
        let Some(thinking) = self.coaching.thinking.take() else { return };
        if matches!(thinking, Thinking::Hint | Thinking::Help)
            && let Some(table) = self.table_mut()
        {
            table.practice.helped = true;
        }
        match answer {
            Answer::Progress(prompt) => self.coaching.thinking = Some(Thinking::Review(prompt)),
            Answer::Text(text) if thinking == Thinking::Hint => {
                self.coaching.is_hinted = true;
                self.print(format!("{text}\nType hint again to see the best few moves."));
            }
            Answer::Text(text) if thinking == Thinking::Remark => {
                // One board after the bot's reply leaves the remark on the screen.
                self.draw_at = None;
                self.print(format!(
                    "{text} Type {BOLD}why{BOLD:#}, {BOLD}undo{BOLD:#}, or play on."
                ));
            }
            Answer::Text(text) => self.print(text.trim_end()),
            Answer::Nothing => {}
            Answer::Walk(walk, screen) => {
                self.coaching.walk = Some((walk, true));
                self.print(screen.trim_end());
            }
        }
        while !self.is_thinking()
            && let Some(line) = self.coaching.queued.pop_front()
        {
            self.on_line(&line);
        }
    }
}
