//! SGF, as gomoku programs write it. Black is X, and `aa` is the top left cell of the board as it
//! is drawn.

mod charset;
mod meaning;
mod points;
mod read;
mod source;
mod stones;
mod syntax;
mod tree;
mod write;

pub use meaning::Change;
pub(crate) use points::point;
pub(crate) use read::{read, read_text};
pub use source::Source;
pub use syntax::is_unfinished;
pub(crate) use syntax::{bracketed, escaped, has_start, label};
pub use tree::{Checkpoint, NodeId, Tree};
pub use write::write;

const USUAL_RUN: u8 = 5;
/// How `RU` says that the run is not five, after the number.
const IN_A_ROW: &str = " in a row";
const WITH_GRAVITY: &str = " with gravity";
/// In `RU`, what stands between the rules that a reader named and the file's own unknown ones.
const FORMERLY: &str = "; was ";

/// The most nodes in one game tree.
pub(crate) const MAX_NODES: usize = 20_000_000;
pub(crate) const TOO_MANY_NODES: &str = "the tree is over the limit of 20,000,000 nodes";
