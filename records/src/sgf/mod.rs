//! SGF's text and trees, as gomoku programs write them. Black is X, and `aa` is the top left cell of
//! the board as it is drawn.

pub(crate) mod charset;
mod meaning;
pub(crate) mod points;
mod source;
pub(crate) mod spelling;
pub(crate) mod syntax;
mod tree;

pub use meaning::Change;
pub(crate) use points::point;
pub use source::Source;
pub use syntax::is_unfinished;
pub(crate) use syntax::{bracketed, escaped, has_start, label};
pub use tree::{Checkpoint, NodeId, Tree};

/// The most nodes in one game tree.
pub(crate) const MAX_NODES: usize = 20_000_000;
pub(crate) const TOO_MANY_NODES: &str = "the tree is over the limit of 20,000,000 nodes";
