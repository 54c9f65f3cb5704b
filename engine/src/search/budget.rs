//! Turning limits into deadlines, and watching them.

use std::time::{Duration, Instant};

use crate::{Limits, Stop, TimeLeft};

/// Kept back from every limit, for the answer to travel and the thread to be scheduled.
const RESERVE: Duration = Duration::from_millis(2);
/// Kept on the clock whatever happens, since one slow moment there loses the game.
const CLOCK_RESERVE: Duration = Duration::from_millis(60);
/// The share of the clock that an ordinary move takes.
const MOVES_AHEAD: u32 = 18;

/// When one search must end.
#[derive(Clone)]
pub(crate) struct Budget {
    started: Instant,
    /// No new depth is begun after this.
    soft: Option<Duration>,
    /// The search is abandoned at this.
    hard: Option<Duration>,
    nodes: Option<u64>,
    pub(super) most_plies: i32,
    stop: Stop,
}

impl Budget {
    /// The time starts now.
    pub(crate) fn new(limits: &Limits) -> Self {
        let for_move = limits.move_time.map(|time| (time - time / 32).saturating_sub(RESERVE));
        let share = limits.clock.map(|TimeLeft { left, increment }| {
            let left = left.saturating_sub(CLOCK_RESERVE);
            let share = (left / MOVES_AHEAD).saturating_add(increment / 4 * 3).min(left / 4);
            (share * 2 / 3, share * 2)
        });
        Self {
            started: Instant::now(),
            soft: share.map(|(soft, _)| soft),
            hard: for_move.into_iter().chain(share.map(|(_, hard)| hard)).min(),
            nodes: limits.nodes,
            most_plies: i32::MAX,
            stop: limits.stop.clone(),
        }
    }

    /// Whether the search must give the same answer each time that it is asked.
    pub(crate) fn must_repeat(&self) -> bool {
        self.nodes.is_some()
    }

    /// A budget that only this signal ends.
    pub(crate) fn until(stop: Stop) -> Self {
        Self::new(&Limits { stop, ..Limits::default() })
    }

    /// One part in `parts` of this budget, as limits for another search.
    pub(crate) fn share(&self, parts: u32) -> Limits {
        Limits {
            move_time: self.soft.into_iter().chain(self.hard).min().map(|time| time / parts),
            clock: None,
            nodes: self.nodes.map(|nodes| nodes / u64::from(parts)),
            stop: self.stop.clone(),
        }
    }

    /// About the most nodes that the search will visit, on a quick machine.
    pub(crate) fn expected_nodes(&self) -> u64 {
        const NODES_A_MICROSECOND: u64 = 2;
        let micros = |time: Duration| u64::try_from(time.as_micros()).unwrap_or(u64::MAX);
        let in_time = self.hard.map(|time| micros(time).saturating_mul(NODES_A_MICROSECOND));
        self.nodes.into_iter().chain(in_time).min().unwrap_or(u64::MAX)
    }

    pub(crate) fn is_spent(&self, nodes: u64) -> bool {
        self.nodes.is_some_and(|most| nodes >= most) || self.is_out_of_time()
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.stop.is_raised() || self.hard.is_some_and(|hard| self.started.elapsed() >= hard)
    }

    pub(crate) fn allows_another_depth(&self, nodes: u64) -> bool {
        !self.is_spent(nodes) && self.soft.is_none_or(|soft| self.started.elapsed() < soft)
    }
}
