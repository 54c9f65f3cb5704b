//! What ties a search to the outside: its deadline, its stop signal and its count of nodes.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use crate::{Limits, Stop};

/// How far a search has come, for another thread to show. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<AtomicU64>);

impl Progress {
    /// The positions that the current search has visited, or the last one if none is running.
    pub fn nodes(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub(crate) fn set_nodes(&self, nodes: u64) {
        self.0.store(nodes, Relaxed);
    }

    #[inline]
    pub(crate) fn add_nodes(&self, nodes: u64) {
        self.0.fetch_add(nodes, Relaxed);
    }
}

pub(crate) struct Watch<'a> {
    deadline: Option<Instant>,
    stop: &'a Stop,
    pub(crate) most_nodes: u64,
    pub(crate) progress: &'a Progress,
}

impl<'a> Watch<'a> {
    pub(crate) fn start(limits: &'a Limits, progress: &'a Progress) -> Self {
        progress.set_nodes(0);
        Self {
            deadline: limits.move_time.and_then(|time| Instant::now().checked_add(time)),
            stop: &limits.stop,
            most_nodes: limits.nodes.unwrap_or(u64::MAX),
            progress,
        }
    }

    #[inline]
    pub(crate) fn is_up(&self) -> bool {
        self.stop.is_raised() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
