//! From an SGF tree's main line to a [`SavedGame`](crate::SavedGame), and back.

mod read;
mod stones;
mod write;

pub(crate) use read::{read, read_text};
pub use write::write;
