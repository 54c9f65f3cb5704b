//! The searches behind every answer. None uses what a game's later moves showed, which is why a
//! hint, the coach and a review say the same of a position.

use std::collections::HashMap;

use inarow_engine::{Engine, Limits, Options, Value};
use inarow_protocol::{Cell, Level, Position, Rules};

use crate::board::is_forbidden;
use crate::grade::Grade;

/// The nodes of one search.
pub const NODES: u64 = 75_000;
/// Connect Four's searches get so many times as many, which proves its verdicts. Most need far fewer.
const FOR_CONNECT4: u64 = 160;
/// How many other moves are searched when the first choice turns out badly.
const MOST_ALTERNATIVES: usize = 3;
/// The value of a position in which every move that was tried loses, and others were not tried.
const ALL_BUT_LOST: Value = Value::Estimate(-10 * Value::ESTIMATE_SCALE);

/// A move with its value for the side that plays it.
pub(crate) type Weighed = (Cell, Value);

/// The first choice in each position that has been searched, and the line that the search expects.
pub(crate) type Known = HashMap<Position, Option<(Weighed, Vec<Cell>)>>;

/// What every job thinks with. By default its answers are the same on every machine.
pub struct Coach {
    /// It may serve other searches between two jobs.
    pub engine: Engine,
    /// For one search.
    pub limits: Limits,
}

impl Default for Coach {
    fn default() -> Self {
        Self { engine: Engine::new(Options::default()), limits: Limits::nodes(NODES) }
    }
}

impl Coach {
    pub(crate) fn weigher(&mut self) -> Weigher<'_> {
        Weigher::new(&mut self.engine, &self.limits)
    }
}

pub(crate) struct Weigher<'a> {
    engine: &'a mut Engine,
    limits: &'a Limits,
    pub(crate) known: Known,
}

/// What a move is worth when the best reply to it is worth `reply`.
pub(crate) fn worth_before(reply: Value) -> Value {
    match reply {
        Value::Win { plies } => Value::Loss { plies: plies + 1 },
        Value::Draw => Value::Draw,
        Value::Loss { plies } => Value::Win { plies: plies + 1 },
        Value::Estimate(points) => Value::Estimate(-points),
    }
}

impl<'a> Weigher<'a> {
    pub(crate) fn new(engine: &'a mut Engine, limits: &'a Limits) -> Self {
        Self { engine, limits, known: Known::new() }
    }

    /// What one search would play, unless there is no move.
    pub(crate) fn first_choice(&mut self, position: &Position) -> Option<Weighed> {
        self.search(position).map(|&(choice, _)| choice)
    }

    /// The moves that the same search expects, from its choice on.
    pub(crate) fn expected_line(&mut self, position: &Position) -> Vec<Cell> {
        self.search(position).map(|(_, line)| line.clone()).unwrap_or_default()
    }

    /// A legal move, and the moves that are expected after it.
    pub(crate) fn line_from(&mut self, before: &Position, cell: Cell) -> Vec<Cell> {
        let after = before.after(cell).ok().filter(|_| !before.would_win(cell, before.turn()));
        let rest = after.map(|after| self.expected_line(&after));
        [cell].into_iter().chain(rest.unwrap_or_default()).collect()
    }

    fn search(&mut self, position: &Position) -> Option<&(Weighed, Vec<Cell>)> {
        if self.known.contains_key(position) {
            return self.known[position].as_ref();
        }
        // With gravity the bot's own move may be a trap for a person, and not the best.
        let choice = if position.rules().has_gravity() {
            self.engine.best_lines(position, 1, &self.limits_for(position)).pop()
        } else {
            self.engine.choose(position, Level::MAX, 0, self.limits)
        };
        let choice = choice.map(|choice| {
            // The engine plays a forced reply without searching, which would let a four hide a loss.
            let is_unsearched = choice.depth <= 1 && !choice.value.is_proven();
            if is_unsearched && !self.limits.stop.is_raised() {
                let rest = position.after(choice.cell).map(|after| self.expected_line(&after));
                let line = [choice.cell].into_iter().chain(rest.unwrap_or_default()).collect();
                ((choice.cell, self.worth(position, choice.cell)), line)
            } else {
                ((choice.cell, choice.value), choice.line)
            }
        });
        self.known.entry(*position).or_insert(choice).as_ref()
    }

    fn limits_for(&self, position: &Position) -> Limits {
        let factor = if position.rules() == Rules::CONNECT4 { FOR_CONNECT4 } else { 1 };
        Limits {
            nodes: self.limits.nodes.map(|nodes| nodes.saturating_mul(factor)),
            ..self.limits.clone()
        }
    }

    /// What a move on a free cell is worth, after a search of the position that it makes.
    pub(crate) fn worth(&mut self, before: &Position, cell: Cell) -> Value {
        if before.would_win(cell, before.turn()) {
            return Value::Win { plies: 1 };
        }
        match before.after(cell) {
            Ok(after) if !is_forbidden(before, cell) => {
                self.first_choice(&after).map_or(Value::Draw, |(_, reply)| worth_before(reply))
            }
            _ => Value::Loss { plies: 1 },
        }
    }

    /// The move to recommend. One that only looks best may lose just beyond the horizon, so it
    /// gets a search of its own, as a move that was played does.
    pub(crate) fn best(&mut self, position: &Position) -> Option<Weighed> {
        let (first, hoped) = self.first_choice(position)?;
        if hoped.is_proven() {
            return Some((first, hoped));
        }
        let holds = |value, hoped| !is_loss(value) && !Grade::of(value, hoped).is_error();
        let mut best = (first, self.worth(position, first));
        if !holds(best.1, hoped) {
            let others = self.ranking(position).into_iter().filter(|&(cell, _)| cell != first);
            for (cell, hoped) in others.take(MOST_ALTERNATIVES) {
                if hoped <= best.1 {
                    break;
                }
                let value = self.worth(position, cell);
                if value > best.1 {
                    best = (cell, value);
                }
                if holds(value, hoped) {
                    break;
                }
            }
        }
        // That one move draws or loses does not prove that no other does better.
        Some(match best {
            (cell, Value::Draw) => (cell, Value::Estimate(0)),
            (cell, Value::Loss { .. }) => (cell, ALL_BUT_LOST),
            best => best,
        })
    }

    /// The moves near play, best first, from one search that is shared among them.
    pub(crate) fn ranking(&mut self, position: &Position) -> Vec<Weighed> {
        self.engine
            .analyze(position, &self.limits_for(position))
            .map(|it| it.cells)
            .unwrap_or_default()
    }
}

/// Limits that allow so many times the nodes and the time.
pub(crate) fn scaled(limits: &Limits, factor: f64) -> Limits {
    Limits {
        nodes: limits.nodes.map(|nodes| (nodes as f64 * factor) as u64),
        move_time: limits.move_time.map(|time| time.mul_f64(factor)),
        ..limits.clone()
    }
}

pub(crate) fn is_win(value: Value) -> bool {
    matches!(value, Value::Win { .. })
}

/// Whether a move loses, or all but.
pub(crate) fn is_hopeless(value: Value) -> bool {
    value.expected_score() < 0.02
}

pub(crate) fn is_loss(value: Value) -> bool {
    matches!(value, Value::Loss { .. })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::game;

    #[test]
    fn a_four_that_only_puts_off_the_loss_is_worth_a_loss() {
        // After X's four and its block, O's two open threes are still there.
        let game = game("gomoku", "a1 h8 b1 i8 c1 j9 o15 j10 a15 j8");
        let cell = "d1".parse().unwrap();
        let worth = Coach::default().weigher().worth(game.position(), cell);
        assert!(is_loss(worth), "{worth:?}");
    }
}
