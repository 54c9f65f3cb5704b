//! The coach at the table: hints, remarks, and the review once the game is over.

use std::collections::VecDeque;

use inarow_protocol::Game;
use inarow_protocol::text::folded;

use super::Table;
use crate::drawing::BOLD;
use crate::sparring::{Answer, Order, Question, Walk};
use crate::terminal::session::output::{Effect, Output};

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
}

impl Table {
    /// The position is no longer the one that the coach was thinking about.
    pub(in crate::terminal::session) fn stop_coaching(&mut self) {
        self.coaching = Coaching::default();
    }

    pub(in crate::terminal::session) fn is_thinking(&self) -> bool {
        self.coaching.thinking.is_some()
    }

    /// Whether lines, events and the board wait, so that a remark comes straight after its move.
    pub(in crate::terminal::session) fn holds_play(&self) -> bool {
        self.coaching.thinking == Some(Thinking::Remark)
    }

    /// The move that the review stands at.
    pub(in crate::terminal::session) fn ply_to_replay(&self) -> Option<usize> {
        self.coaching.walk.as_ref().map(|(walk, _)| walk.ply_to_replay()).filter(|&ply| ply > 0)
    }

    /// Whether the line was for the coach or the review.
    pub(in crate::terminal::session) fn coach_takes(
        &mut self,
        line: &str,
        out: &mut Output,
    ) -> bool {
        let word = folded(line);
        let word = word.trim_start_matches('/');
        if matches!(self.coaching.thinking, Some(Thinking::Review(_))) && word != "quit" {
            self.coaching.queued.push_back(line.into());
            return true;
        }
        let order = match &self.coaching.walk {
            Some((_, true)) if word.is_empty() && out.is_piped() => None,
            Some((walk, true)) if word == "undo" && walk.is_trying() => Some(Order::Back),
            Some((walk, true)) => walk.read_order(line),
            _ => None,
        };
        order.map(|order| self.order_the_review(order, out)).is_some()
    }

    pub(in crate::terminal::session) fn coach_prompt(&self) -> Option<String> {
        match (&self.coaching.thinking, &self.coaching.walk) {
            (Some(Thinking::Hint), _) => Some("Looking for a hint...".into()),
            (Some(Thinking::Help | Thinking::Remark), _) => Some("Thinking...".into()),
            (Some(Thinking::Review(prompt)), _) => Some(prompt.clone()),
            (None, Some((walk, true))) => Some(walk.prompt()),
            (None, _) => None,
        }
    }

    pub(super) fn judge_our_move(&mut self, is_coached: bool, out: &mut Output) {
        if is_coached {
            self.ask(Thinking::Remark, Question::Remark(self.game.clone()), out);
        }
        self.practice.judged = Some(self.game.clone());
    }

    pub(in crate::terminal::session) fn hint(&mut self, out: &mut Output) {
        let (game, rows) = (self.game.clone(), out.rows(self.game.rules()));
        if self.ending.is_some() {
            out.print("The game is over. Type review to study it.");
        } else if self.you.is_none() {
            out.print("There are no hints for spectators.");
        } else if self.level.is_none() {
            out.print("There are no hints in a game against a person.");
        } else if !self.awaits_our_move() {
            out.print("Ask again when it is your turn.");
        } else if self.is_thinking() {
            self.coaching.queued.push_back("hint".into());
        } else if self.coaching.is_hinted {
            self.ask(Thinking::Help, Question::Ranking(game, rows), out);
        } else {
            self.ask(Thinking::Hint, Question::Hint(game), out);
        }
    }

    pub(in crate::terminal::session) fn why(&mut self, out: &mut Output) {
        let is_of_this_game = |game: &Game| {
            let before = game.moves().split_last().map(|(_, before)| before);
            before.is_some_and(|before| self.game.moves().starts_with(before))
        };
        match self.practice.judged.clone().filter(is_of_this_game) {
            Some(_) if self.is_thinking() => self.coaching.queued.push_back("why".into()),
            Some(game) => {
                self.ask(Thinking::Help, Question::Why(game, out.rows(self.game.rules())), out);
            }
            None => out.print("Play a move first, and then why explains it."),
        }
    }

    pub(in crate::terminal::session) fn review(&mut self, out: &mut Output) {
        if self.coaching.walk.is_some() {
            return self.order_the_review(Order::Summary, out);
        }
        let Some(ending) = &self.ending else {
            return out.print("A game can be reviewed once it is over.");
        };
        let game = Box::new(self.played(ending.result, ending.reason));
        let question = Question::Review(game, out.rows(self.game.rules()));
        self.ask(Thinking::Review("Reviewing...".into()), question, out);
    }

    fn order_the_review(&mut self, order: Order, out: &mut Output) {
        let Some((walk, _)) = self.coaching.walk.take() else { return };
        match order {
            Order::Done => self.coaching.walk = Some((walk, false)),
            order => {
                self.ask(Thinking::Review("Thinking...".into()), Question::Walk(walk, order), out)
            }
        }
    }

    fn ask(&mut self, thinking: Thinking, question: Question, out: &mut Output) {
        self.coaching.thinking = Some(thinking);
        out.push(Effect::Ask(question));
    }

    pub(in crate::terminal::session) fn on_answer(&mut self, answer: Answer, out: &mut Output) {
        let Some(thinking) = self.coaching.thinking.take() else { return };
        self.practice.helped |= matches!(thinking, Thinking::Hint | Thinking::Help);
        match answer {
            Answer::Progress(prompt) => self.coaching.thinking = Some(Thinking::Review(prompt)),
            Answer::Text(text) if thinking == Thinking::Hint => {
                self.coaching.is_hinted = true;
                out.print(format!("{text}\nType hint again to see the best few moves."));
            }
            Answer::Text(text) if thinking == Thinking::Remark => {
                // One board after the bot's reply leaves the remark on the screen.
                out.draw_at = None;
                out.print(format!(
                    "{text} Type {BOLD}why{BOLD:#}, {BOLD}undo{BOLD:#}, or play on."
                ));
            }
            Answer::Text(text) => out.print(text.trim_end()),
            Answer::Nothing => {}
            Answer::Walk(walk, screen) => {
                self.coaching.walk = Some((walk, true));
                out.print(screen.trim_end());
            }
        }
    }

    /// A line that was typed while the coach thought, once it has finished.
    pub(in crate::terminal::session) fn next_queued_line(&mut self) -> Option<String> {
        if self.is_thinking() { None } else { self.coaching.queued.pop_front() }
    }
}
