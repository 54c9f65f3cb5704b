//! The code behind the `inarow` and `pbrain-inarow` programs. It offers nothing to other projects.

mod arena;
mod cli;
mod data;
mod drawing;
mod exploring;
mod failure;
mod keys;
mod memory;
mod menu;
mod position;
mod progress;
mod prompt;
mod saving;
mod screen;
mod solving;
mod sparring;
mod stack;
mod terminal;
mod words;

#[doc(hidden)]
pub use arena::brain::main as brain_main;
#[doc(hidden)]
pub use cli::{main, main_with};
#[doc(hidden)]
pub use drawing::plain as draw;
#[doc(hidden)]
pub use keys::parse_line as parse_key_line;
#[doc(hidden)]
pub use terminal::parse_prompt_line;
