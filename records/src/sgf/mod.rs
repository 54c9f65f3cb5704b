//! SGF, as gomoku programs write it. Black is X, and `aa` is the top left cell of the board as it
//! is drawn.

mod charset;
mod read;
mod stones;
mod syntax;
mod write;

pub(crate) use read::read;
pub(crate) use syntax::has_start;
pub use write::write;

const USUAL_RUN: u8 = 5;
/// How `RU` says that the run is not five, after the number.
const IN_A_ROW: &str = " in a row";
const WITH_GRAVITY: &str = " with gravity";
