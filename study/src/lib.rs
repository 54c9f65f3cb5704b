//! The analysis board, with no I/O: games as trees, a place in one of them, and the orders that
//! move or edit it. The terminal and the server pass it orders and show its view.
//!
//! This crate is internal to inarow, and any release may change it.
//!
//! ```
//! use inarow_protocol::Rules;
//! use inarow_study::{Collection, Study};
//!
//! let mut study = Study::new(Rules::RENJU, None);
//! for order in ["h8 h9", "back", "i9", "comment the other opening"] {
//!     study.obey(order, &Collection::default())?;
//! }
//! assert!(study.to_sgf().ends_with(";B[hh]\n(;W[hg])\n(;W[ig]C[the other opening]))\n"));
//! # Ok::<(), String>(())
//! ```

mod collection;
mod edits;
mod order;
mod paste;
pub mod picture;
mod place;
mod review;
mod shelf;
mod stones;
mod study;
mod view;

pub use self::collection::Collection;
pub use self::order::is_paste;
pub use self::paste::MAX_PASTE;
pub use self::review::{annotated, tree_of};
pub use self::study::{Obeyed, Study};
