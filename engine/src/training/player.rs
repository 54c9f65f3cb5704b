//! A player whose weights and tuning can differ from the shipped ones.

use inarow_protocol::{Position, Rules};

use crate::Limits;
use crate::eval::Model;
use crate::eval::network::Network;
use crate::search::{Budget, Search, Transpositions, Tuning, Worker};

/// How a player evaluates and searches.
#[derive(Clone, Copy)]
pub struct Style {
    /// `None` for the shipped one.
    model: Option<Model>,
    pub(super) tuning: Tuning,
    pub(super) nodes: u64,
}

impl Style {
    pub fn new(nodes: u64) -> Self {
        Self { model: None, tuning: Tuning::SHIPPED, nodes }
    }

    /// Takes a network or pattern weights, told apart by their size.
    pub fn set_weights(&mut self, bytes: &[u8]) -> Result<(), &'static str> {
        let network = Network::from_bytes(bytes).map(|network| Model::Network(Box::leak(network)));
        let patterns = bytemuck::try_pod_read_unaligned(bytes).ok();
        let patterns = patterns.map(|weights| Model::Patterns(Box::leak(Box::new(weights))));
        self.model = Some(network.or(patterns).ok_or("the file has the size of no weights")?);
        Ok(())
    }

    /// Sets `nodes`, or one of the search's numbers.
    pub fn set(&mut self, name: &str, value: i32) -> Result<(), &'static str> {
        if name == "nodes" {
            self.nodes = value.unsigned_abs().into();
            return Ok(());
        }
        let knob = self.tuning.knobs().into_iter().find(|knob| knob.0 == name);
        *knob.ok_or("the search has no such number")?.1 = value;
        Ok(())
    }

    pub fn numbers(mut self) -> Vec<(&'static str, i32)> {
        self.tuning.knobs().into_iter().map(|(name, value, _)| (name, *value)).collect()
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
        let mut worker = Worker::new(rules, style.model.unwrap_or_else(|| Model::shipped(rules)));
        worker.tuning = style.tuning;
        let mut table = Transpositions::default();
        table.reset(4 * style.nodes as usize * Transpositions::ENTRY_BYTES);
        Self { worker, table, nodes: style.nodes }
    }

    pub(super) fn search(&mut self, position: &Position, seed: u64) -> Search<'_> {
        self.table.grow_older();
        self.worker.search(position, &self.table, Budget::new(&Limits::nodes(self.nodes)), seed)
    }
}
