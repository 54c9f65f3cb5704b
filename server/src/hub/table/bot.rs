//! The bot's seat: asking it for a move, and what it says to a draw.

use inarow_engine::{TimeLeft, Value};
use inarow_protocol::{Level, Offer, Outcome, Reason, Side};

use super::Table;
use crate::hub::{Action, Answer, House, Question};

/// The bot takes a draw when it expects to score less than this, and late in a game when it
/// expects no more than this much above a half.
const LOSING: f64 = 0.35;
const EVEN_MARGIN: f64 = 0.05;

#[derive(Debug, Default)]
pub(super) struct Mind {
    /// The number of the last question.
    serial: u64,
    thinking: bool,
    /// What the bot thought of its last move.
    outlook: Option<Value>,
}

impl Mind {
    pub(super) fn forget(&mut self) {
        self.outlook = None;
    }
}

impl Table {
    pub(super) fn ask_bot(&mut self, level: Level, house: &mut House) {
        self.mind.serial += 1;
        self.mind.thinking = true;
        let clock = self.clocks.map(|clocks| TimeLeft {
            left: clocks.left(self.turn(), house.now),
            increment: clocks.increment(),
        });
        house.effects.actions.push(Action::Ask(Box::new(Question {
            game: self.id,
            serial: self.mind.serial,
            position: *self.game.position(),
            level,
            // Each move draws its own lot, and draws the same one again after an undo.
            seed: fastrand::Rng::with_seed(self.terms.seed).u64(..)
                ^ self.game.moves().len() as u64,
            clock,
        })));
    }

    pub(super) fn withdraw_question(&mut self, house: &mut House) {
        if std::mem::take(&mut self.mind.thinking) {
            house.effects.actions.push(Action::Withdraw(self.id));
        }
    }

    /// The bot's clock is charged for its search alone: a wait for a thread is the server's fault.
    pub(in crate::hub) fn hear_bot(&mut self, answer: Answer, house: &mut House) {
        if !self.mind.thinking || answer.serial != self.mind.serial {
            return;
        }
        self.mind.thinking = false;
        let side = self.turn();
        let Some(thought) = answer.thought else {
            return self.finish(Outcome::win_for(!side), Reason::Crash, house);
        };
        if self.clocks.as_mut().is_some_and(|clocks| !clocks.charge(side, answer.took)) {
            return self.flag(house);
        }
        self.mind.outlook = Some(thought.value);
        if self.offers.is_open(Offer::Draw) && self.bot_wants_draw() {
            self.finish(Outcome::Draw, Reason::Agreement, house);
        } else if self.play(side, thought.cell, None, house).is_err() {
            self.finish(Outcome::win_for(!side), Reason::Illegal, house);
        }
    }

    /// Answers a draw offer, unless the bot has yet to see what the last move did.
    pub(super) fn weigh_draw(&mut self, bot: Side, house: &mut House) {
        if self.mind.thinking {
            return;
        }
        if self.bot_wants_draw() {
            self.finish(Outcome::Draw, Reason::Agreement, house);
        } else {
            self.lapse_offers(Some(bot), house);
        }
    }

    fn bot_wants_draw(&self) -> bool {
        let late = 2 * self.game.moves().len() >= self.game.rules().area();
        self.mind.outlook.is_some_and(|value| {
            let score = value.expected_score();
            value == Value::Draw || score < LOSING || (late && score <= 0.5 + EVEN_MARGIN)
        })
    }
}
