//! What programs say to the client, and how they are named on its command line.

pub mod brain;
#[path = "../../../client/src/arena/lines.rs"]
mod lines;
pub mod player;
