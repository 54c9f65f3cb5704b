//! A player whose weights and tuning can differ from the shipped ones.

use inarow_protocol::{Position, Rules};

use crate::Limits;
use crate::eval::Model;
use crate::search::{Budget, Efforts, Search, Transpositions, Tuning, Worker};

/// A file of weights, as it lies in `engine/weights`.
#[derive(Clone, Copy)]
pub struct Weights(pub(super) Model);

impl Weights {
    pub fn shipped(rules: Rules) -> Self {
        Self(Model::shipped(rules))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        Model::from_bytes(bytes).map(Self)
    }

    pub fn to_bytes(self) -> Vec<u8> {
        self.0.to_bytes()
    }
}

/// Which numbers are tuned, and to what end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// The search's, to win the games that start from each position.
    Games,
    /// The prover's, to prove a win in each position soon.
    Proofs,
}

/// How a player evaluates and searches, under one variant and run.
#[derive(Clone, Copy)]
pub struct Style {
    model: Model,
    tuning: Tuning,
    efforts: Efforts,
    pub(super) nodes: u64,
}

impl Style {
    pub fn new(rules: Rules, weights: Weights) -> Result<Self, String> {
        Ok(Self {
            model: weights.0.for_rules(rules)?,
            tuning: Tuning::SHIPPED,
            efforts: Efforts::SHIPPED,
            nodes: 5000,
        })
    }

    /// Sets `nodes`, or one of the search's numbers.
    pub fn set(&mut self, name: &str, value: i32) -> Result<(), String> {
        if name == "nodes" {
            self.nodes = value.unsigned_abs().into();
            return Ok(());
        }
        let knob =
            self.tuning.knobs().into_iter().chain(self.efforts.knobs()).find(|knob| knob.0 == name);
        *knob.ok_or_else(|| format!("the search has no number called {name}"))?.1 = value;
        Ok(())
    }

    pub fn numbers(mut self, aim: Aim) -> Vec<(&'static str, i32)> {
        self.knobs(aim).into_iter().map(|(name, value, _)| (name, *value)).collect()
    }

    pub(super) fn knobs(&mut self, aim: Aim) -> Vec<(&'static str, &mut i32, i32)> {
        match aim {
            Aim::Games => self.tuning.knobs(),
            Aim::Proofs => self.efforts.knobs(),
        }
    }
}

/// It keeps its table through a game, as the bot does when it is limited by time.
pub(super) struct Player {
    worker: Box<Worker>,
    table: Transpositions,
    nodes: u64,
}

impl Player {
    pub(super) fn new(style: Style, rules: Rules) -> Self {
        let mut worker = Worker::new(rules, style.model);
        (worker.tuning, worker.efforts) = (style.tuning, style.efforts);
        let mut table = Transpositions::default();
        table.reset(4 * style.nodes as usize * Transpositions::ENTRY_BYTES);
        worker.proofs.reset(table.bytes() / 2, rules.area());
        Self { worker, table, nodes: style.nodes }
    }

    pub(super) fn search(&mut self, position: &Position, seed: u64) -> Search<'_> {
        self.table.grow_older();
        self.worker.search(position, &self.table, Budget::new(&Limits::nodes(self.nodes)), seed)
    }
}
