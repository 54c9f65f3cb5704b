//! inarow's bot and solver: search and evaluation, with no I/O.

mod bench;
mod board;
mod bot;
mod eval;
mod gravity;
mod limits;
mod openings;
mod options;
mod search;
mod simd;
pub mod solver;
#[cfg(test)]
mod testing;
pub mod textbook;
mod threat;
mod threats;
#[cfg(any(test, feature = "training"))]
#[doc(hidden)]
pub mod training;
mod value;
mod watch;

pub use bench::bench;
pub use bot::Engine;
pub use gravity::BookRecipe;
pub use limits::{Limits, Stop, TimeLeft};
pub use openings::{book_opening, opening};
pub use options::Options;
pub use threat::Threat;
pub use threats::{threat, threats};
pub use value::{Analysis, Choice, Value};

/// SplitMix64's output function: numbers that are alike give hashes and seeds that are not.
const fn mix(number: u64) -> u64 {
    let mut bits = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
