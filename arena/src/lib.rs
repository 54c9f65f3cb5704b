//! Programs as players: matches, their statistics, and both sides of the Gomocup protocol.
//!
//! This crate is internal to inarow, and any release may change it. It prints nothing: a job tells
//! its [`Listener`] of warnings and progress.

mod awake;
pub mod brain;
pub mod check;
mod control;
mod gomocup;
mod hash;
pub mod matches;
mod names;
pub mod online;
pub mod output;
mod player;
mod proof;
pub mod report;
mod results;
mod workers;

pub use self::control::{Control, Listener};
pub use self::player::{LeftOut, Spec, checked_name, millis, parse_players};
use self::player::{Lineup, Patience};
pub use self::player::{read_engine_line, read_script_line, unpack_bytes};
pub use self::proof::prove;
pub use self::results::{Sprt, Summary};

/// An error that is the user's to mend: exit status 2, where any other failure is 1.
pub fn bad_input(message: impl ToString) -> anyhow::Error {
    inarow_records::Error::BadInput(message.to_string()).into()
}
