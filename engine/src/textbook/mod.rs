//! Minimax and α-β as a textbook gives them, with nothing added that would change what they visit.
//!
//! The side to move at the root is MAX, and every [`Score`] is theirs. Cells are tried in reading
//! order, and every position visited counts as a node, the root too.
//!
//! ```
//! use inarow_engine::{Limits, textbook::{Algorithm, Textbook}};
//! use inarow_protocol::{Outcome, Position, Rules};
//!
//! let search = Textbook { algorithm: Algorithm::AlphaBeta, looks_for_wins: false };
//! let report = search.solve(&Position::new(Rules::TICTACTOE), &Limits::default(), &mut ());
//! assert_eq!((report.outcome, report.nodes), (Some(Outcome::Draw), 16_811));
//! ```

mod board;
mod observer;
mod score;
mod searches;
mod solve;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

pub use self::observer::{Exit, Observer};
pub use self::score::{Points, Scale, Score, Window};
pub use self::solve::{Algorithm, Report, Textbook};
pub use self::tree::{Bound, Node, Tree};
