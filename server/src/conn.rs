//! The number by which every part of the server names a connection.

use std::sync::atomic::{AtomicU64, Ordering};

/// A connection's number. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Display)]
pub(crate) struct ConnId(pub(crate) u64);

pub(crate) fn next_conn() -> ConnId {
    static LAST: AtomicU64 = AtomicU64::new(0);
    ConnId(LAST.fetch_add(1, Ordering::Relaxed) + 1)
}
