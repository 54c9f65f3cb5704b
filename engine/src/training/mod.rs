//! Self-play and fitting, for `examples/train`. Nothing here is part of the crate's interface.
//!
//! Every search is limited by nodes and every choice is seeded, so a run repeats exactly.
#![allow(missing_docs)]

mod adam;
mod backprop;
mod fit_network;
mod fit_patterns;
mod games;
mod inherit;
mod muon;
mod parts;
mod player;
mod samples;
mod selfplay;
#[cfg(test)]
mod tests;
mod trials;
mod tune;

pub use fit_network::{Schedule, fit_network};
pub use fit_patterns::fit_patterns;
pub use games::{PlayedGame, read_games};
pub use player::{Aim, Style, Weights};
pub use selfplay::self_play;
pub use trials::{Tally, balanced_openings, duel, first_clear_lead, nodes_to_win};
pub use tune::tune;
