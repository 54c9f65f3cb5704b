//! The solver and the bot for boards with gravity, such as Connect Four's.

mod answers;
mod bits;
mod board;
mod book;
mod book_recipe;
mod bot;
mod frame;
mod guess;
mod levels;
mod openings;
mod order;
mod prover;
mod table;
#[cfg(test)]
mod tests;
mod threats;
mod worker;
mod zugzwang;

pub(crate) use self::answers::Exact;
pub use self::book_recipe::BookRecipe;
pub(crate) use self::bot::Bot;
pub(crate) use self::openings::{drawn_opening, opening};
pub(crate) use self::threats::threats;
