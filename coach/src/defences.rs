//! Every move that holds against a threat. Each legal move gets a search of its own, and those
//! that are not refuted get a longer one in the next round.

use std::cmp::Reverse;
use std::time::Instant;

use inarow_engine::{Engine, Limits};
use inarow_protocol::{Cell, Position};

use crate::variation::Variation;
use crate::weigher::{Weigher, is_loss, is_win};

const FIRST_NODES: u64 = 2000;
const GROWTH: u64 = 3;

#[derive(Clone, Debug)]
pub(crate) struct Defences {
    position: Position,
    /// For each search of this round.
    nodes: u64,
    threat: Vec<Cell>,
    /// Whether it is proven that there is none.
    is_safe: bool,
    /// The moves that this round has yet to search, and those that it has not refuted.
    untried: Vec<Cell>,
    survivors: Vec<Variation>,
    /// What the last whole round left.
    holding: Option<Vec<Variation>>,
}

impl Defences {
    pub(crate) fn new(position: Position) -> Self {
        let (threat, is_safe, survivors, holding) = Default::default();
        let untried = position.legal_cells().collect();
        Self { position, nodes: FIRST_NODES, threat, is_safe, untried, survivors, holding }
    }

    /// Goes on with the round, and says whether the limits allow another.
    pub(crate) fn search_a_round(&mut self, engine: &mut Engine, limits: &Limits) -> bool {
        let (started, position) = (Instant::now(), self.position);
        let nodes = self.nodes.min(limits.nodes.unwrap_or(u64::MAX));
        let rest = || Limits {
            move_time: limits.move_time.map(|time| time.saturating_sub(started.elapsed())),
            nodes: Some(nodes),
            ..limits.clone()
        };
        // A search ends a little before its time does.
        let is_cut = || {
            limits.stop.is_raised()
                || limits.move_time.is_some_and(|it| started.elapsed() >= it - it / 16)
        };
        if self.threat.is_empty() {
            self.find_threat(&mut Weigher::new(engine, &rest()));
        }
        while let Some(&cell) = self.untried.last().filter(|_| !self.threat.is_empty()) {
            let limits = rest();
            let mut weigher = Weigher::new(engine, &limits);
            let value = weigher.worth(&position, cell);
            if !is_loss(value) && is_cut() {
                return false;
            } else if !is_loss(value) {
                self.survivors.push(Variation::new(
                    &position,
                    weigher.line_from(&position, cell),
                    value,
                ));
            }
            self.untried.pop();
        }
        if !self.threat.is_empty() {
            self.survivors.sort_by_key(|it| (Reverse(it.value), it.moves[0]));
            self.untried = self.survivors.iter().map(|it| it.moves[0]).collect();
            self.holding = Some(std::mem::take(&mut self.survivors));
        } else if is_cut() {
            return false;
        }
        self.nodes = self.nodes.saturating_mul(GROWTH);
        limits.nodes != Some(nodes)
    }

    /// A threat is a win that the other side would have after a pass.
    fn find_threat(&mut self, weigher: &mut Weigher<'_>) {
        let passed =
            Position::set_up(self.position.rules(), self.position.stones(), !self.position.turn());
        let passed = passed.expect("they are the stones of a position");
        match weigher.first_choice(&passed) {
            Some((_, value)) if is_win(value) => self.threat = weigher.expected_line(&passed),
            choice => self.is_safe = choice.is_none_or(|(_, value)| value.is_proven()),
        }
    }

    pub(crate) fn holding(&self) -> &[Variation] {
        self.holding.as_deref().unwrap_or_default()
    }

    pub(crate) fn threat(&self) -> &[Cell] {
        &self.threat
    }

    pub(crate) fn is_done(&self) -> bool {
        self.is_safe
            || self.holding.as_ref().is_some_and(|all| all.iter().all(|it| it.value.is_proven()))
    }

    pub(crate) fn heading(&self) -> String {
        let other = !self.position.turn();
        match self.holding.as_deref() {
            _ if self.is_safe => format!("{other} threatens nothing"),
            _ if self.threat.is_empty() => format!("No threat by {other} has been found"),
            None => format!("{other} threatens to win. Not every answer has been tried"),
            Some([]) => format!("{other} threatens to win, and no move holds"),
            Some(_) if self.is_done() => format!("{other} threatens to win. Only these hold"),
            Some(_) => format!("{other} threatens to win. These hold so far"),
        }
    }
}
