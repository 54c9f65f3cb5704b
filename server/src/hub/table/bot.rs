//! The bot's seat: asking it for a move, and what it says to a draw.

use inarow_engine::{TimeLeft, Value};
use inarow_protocol::{Game, GameId, Level, Offer, Outcome, Reason, Side};

use super::Table;
use crate::hub::context::Context;
use crate::hub::refusal::{Handled, Refusal};
use crate::hub::{Answer, Decision, Effect, Question, Task};
use crate::rate::Moment;

/// The bot takes a draw when it expects to score less than this, and late in a game when it
/// expects no more than this much above a half.
const LOSING: f64 = 0.35;
const EVEN_MARGIN: f64 = 0.05;

#[derive(Debug, Default)]
pub(super) struct BotSeat {
    /// The number of the last question.
    serial: u64,
    thinking: bool,
    asked: Moment,
    /// What the bot thought of its last move.
    outlook: Option<Value>,
}

impl BotSeat {
    pub(super) fn forget(&mut self) {
        self.outlook = None;
    }
}

impl Table {
    pub(super) fn ask_bot(&mut self, level: Level, context: &mut Context) {
        self.bot.serial += 1;
        (self.bot.thinking, self.bot.asked) = (true, context.now);
        let is_coached = self.terms.coach && self.moves().len() > self.referee.opening;
        let clock = self.clocks.map(|clocks| TimeLeft {
            left: clocks.left(self.actor(), context.now),
            increment: clocks.increment(),
        });
        context.effects.push(Effect::Ask(Box::new(Question {
            game: self.id,
            serial: self.bot.serial,
            position: *self.referee.game.position(),
            task: self.referee.swap2.map_or(Task::Move, Task::Swap2),
            level,
            // Each move draws its own lot, and draws the same one again after an undo.
            seed: fastrand::Rng::with_seed(self.terms.seed).u64(..) ^ self.moves().len() as u64,
            clock,
            coached: is_coached.then(|| self.referee.game.clone()),
            address: self.occupants[!self.actor()].address,
        })));
    }

    pub(super) fn withdraw_question(&mut self, context: &mut Context) {
        if std::mem::take(&mut self.bot.thinking) {
            context.effects.push(Effect::Withdraw(self.id));
        }
    }

    /// The bot's clock is charged for its search alone: a wait for a thread is the server's fault.
    pub(in crate::hub) fn hear_bot(&mut self, answer: Answer, context: &mut Context) {
        if !self.bot.thinking || answer.serial != self.bot.serial {
            return;
        }
        self.bot.thinking = false;
        let side = self.actor();
        if let Some(remark) = answer.remark {
            self.tell(!side, *remark, context);
        }
        let Some(decision) = answer.decision else {
            return self.finish(Outcome::win_for(!side), Reason::Crash, context);
        };
        // The search's own watch ran on if the server was suspended, and the hub's did not.
        let took = answer.took.min(context.now.saturating_sub(self.bot.asked));
        if self.clocks.as_mut().is_some_and(|clocks| !clocks.charge(side, took)) {
            self.flag(context);
        } else if self.act_on(decision, side, context).is_err() {
            self.finish(Outcome::win_for(!side), Reason::Illegal, context);
        }
    }

    fn act_on(&mut self, decision: Decision, side: Side, context: &mut Context) -> Handled {
        match decision {
            Decision::Choice(choice) => self.choose(side, choice, context),
            Decision::Stones(cells) => {
                cells.into_iter().try_for_each(|cell| self.play(side, cell, None, context))
            }
            Decision::Move(cell, value) => {
                self.bot.outlook = Some(value);
                if self.offers.is_open(Offer::Draw) && self.bot_wants_draw() {
                    self.finish(Outcome::Draw, Reason::Agreement, context);
                    return Ok(());
                }
                self.play(side, cell, None, context)
            }
        }
    }

    /// The game, if this player may have a hint in it now.
    pub(in crate::hub) fn game_to_hint_at(&self, side: Side) -> Handled<(GameId, Game)> {
        self.check_live()?;
        if !self.has_bot() || self.referee.swap2.is_some() {
            return Err(Refusal::not_allowed("hints are for your moves against the bot"));
        }
        self.check_turn(side).map(|()| (self.id, self.referee.game.clone()))
    }

    /// A result with help says nothing for the standings.
    pub(in crate::hub) fn note_help(&mut self, context: &mut Context) {
        if std::mem::take(&mut self.stakes.ranked) {
            self.keep_all(context);
        }
    }

    /// Answers a draw offer, unless the bot has yet to see what the last move did.
    pub(super) fn weigh_draw(&mut self, bot: Side, context: &mut Context) {
        if self.bot.thinking {
            return;
        }
        if self.bot_wants_draw() {
            self.finish(Outcome::Draw, Reason::Agreement, context);
        } else {
            self.refuse_offer(Offer::Draw, bot, context);
        }
    }

    fn bot_wants_draw(&self) -> bool {
        let late = 2 * self.moves().len() >= self.rules().area();
        self.bot.outlook.is_some_and(|value| {
            let score = value.expected_score();
            value == Value::Draw || score < LOSING || (late && score <= 0.5 + EVEN_MARGIN)
        })
    }
}
