//! The memory and the threads that a bot is given.

/// What an engine may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The most bytes for its tables. It takes less when the search is short or the board small.
    pub memory: usize,
    /// The threads of a search that is limited by time.
    pub threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { memory: 64 << 20, threads: 1 }
    }
}
