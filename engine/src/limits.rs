//! What ends a search: time, nodes, or a signal from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// When a search must end. It ends at the first limit that it reaches; the default has none.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// The most time for this move.
    pub move_time: Option<Duration>,
    /// The mover's clock, of which the engine spends a share.
    pub clock: Option<TimeLeft>,
    /// The most positions to visit. With no time limit, a search then repeats exactly.
    pub nodes: Option<u64>,
    /// Ends the search from outside.
    pub stop: Stop,
}

impl Limits {
    /// A limit on time alone.
    pub fn time(move_time: Duration) -> Self {
        Self { move_time: Some(move_time), ..Self::default() }
    }

    /// A limit on nodes alone.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }
}

/// What is on a player's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLeft {
    /// Time for the rest of the game.
    pub left: Duration,
    /// Time added after each move.
    pub increment: Duration,
}

/// A signal that ends a search. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Asks every search that holds this signal to end.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the signal has been raised.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
