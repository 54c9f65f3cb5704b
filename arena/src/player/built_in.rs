//! The players that run inside this process.

use inarow_engine::{Choice, Engine, Limits, Stop, TimeLeft, Value};
use inarow_protocol::{Action, Cell, Level};
use inarow_records::{Eval, Score};

use super::{Spec, Turn};
use crate::hash::mix;

/// Our own engine. It blocks the thread while it thinks.
pub(super) struct Bot {
    engine: Engine,
    level: Level,
    nodes: Option<u64>,
    stop: Stop,
    /// The stones that it has yet to place in swap2, the next one last.
    planned: Vec<Cell>,
}

impl Bot {
    pub(super) fn new(spec: &Spec, stop: Stop) -> Self {
        let engine = Engine::for_games(spec.engine_options());
        Self { engine, level: spec.level, nodes: spec.nodes, stop, planned: Vec::new() }
    }

    pub(super) fn prepare(&mut self) {
        self.planned.clear();
    }

    pub(super) fn reply(&mut self, turn: &Turn<'_>) -> (Option<Action>, Eval) {
        let clock = turn.time.clock.zip(turn.left());
        let limits = Limits {
            move_time: turn.time.move_time,
            clock: clock.map(|(clock, left)| TimeLeft { left, increment: clock.increment() }),
            nodes: self.nodes,
            stop: self.stop.clone(),
        };
        let (position, seed) = (turn.state.referee.game.position(), seed_of(turn));
        let action = match turn.state.referee.swap2 {
            None => match self.engine.choose(position, self.level, seed, &limits) {
                Some(choice) => return (Some(Action::Place(choice.cell)), eval_of(&choice)),
                None => None,
            },
            Some(step) if step.takes_stones() => {
                if self.planned.is_empty() {
                    self.planned = self.engine.swap2_stones(position, seed, &limits);
                    self.planned.reverse();
                }
                self.planned.pop().map(Action::Place)
            }
            Some(step) => Some(Action::Choose(
                self.engine.swap2_choice(position, step, self.level, seed, &limits),
            )),
        };
        (action, Eval::default())
    }
}

pub(crate) fn score_of(value: Value) -> Score {
    match value {
        Value::Win { plies } => Score::Win(plies),
        Value::Loss { plies } => Score::Loss(plies),
        Value::Draw => Score::Points(0.0),
        Value::Estimate(points) => Score::Points(points.into()),
    }
}

fn eval_of(choice: &Choice) -> Eval {
    let (depth, nodes) = (Some(choice.depth.into()), Some(choice.nodes));
    Eval {
        value: choice.has_value.then(|| score_of(choice.value)),
        depth,
        nodes,
        ..Eval::default()
    }
}

/// Any legal action.
pub(super) fn at_random(turn: &Turn<'_>) -> Option<Action> {
    let legal: Vec<_> = turn.state.referee.legal_actions().collect();
    legal.get((seed_of(turn) % legal.len().max(1) as u64) as usize).copied()
}

fn seed_of(turn: &Turn<'_>) -> u64 {
    mix(turn.seed, turn.state.referee.game.moves().len() as u64)
}
