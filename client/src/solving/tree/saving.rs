//! What α-β saves: the nodes that minimax visits where it does not.

use inarow_engine::Limits;
use inarow_engine::textbook::{Algorithm, Textbook};
use inarow_protocol::Position;

/// Counts minimax's nodes, within one budget for all that it is asked.
pub(super) struct Minimax {
    search: Textbook,
    horizon: Option<usize>,
    nodes_left: u64,
}

impl Minimax {
    pub(super) fn new(looks_for_wins: bool, horizon: Option<u16>, nodes: u64) -> Self {
        let search = Textbook { algorithm: Algorithm::Minimax, looks_for_wins };
        Self { search, horizon: horizon.map(usize::from), nodes_left: nodes }
    }

    /// Those of a position so many plies down, itself included. Once the budget [is
    /// spent](Self::is_spent), there may be more.
    pub(super) fn nodes(&mut self, position: &Position, depth: usize) -> u64 {
        let limits = Limits::nodes(self.nodes_left);
        let report = match self.horizon {
            _ if self.is_spent() => None,
            None => self.search.tree(position, &limits, 0, 1).map(|tree| tree.report),
            Some(plies) => self
                .search
                .cut_off_tree(position, plies - depth, &limits, 0, 1)
                .map(|tree| tree.report),
        };
        let nodes = report.map_or(1, |report| report.nodes);
        self.nodes_left = self.nodes_left.saturating_sub(nodes);
        nodes
    }

    pub(super) fn is_spent(&self) -> bool {
        self.nodes_left == 0
    }
}
