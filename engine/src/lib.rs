//! inarow's bot and solver: search and evaluation, with no I/O.

mod limits;
pub mod solver;
pub mod textbook;
mod value;

pub use limits::{Limits, Stop, TimeLeft};
pub use value::{Analysis, Choice, Value};
