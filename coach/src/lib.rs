//! Explains a game as data, with no I/O: verdicts, hints, reviews, puzzles, and a learner's
//! notebook. The terminal and the server only store and show them.
//!
//! This crate is internal to inarow, and any release may change it.
//!
//! Every job takes a [`Coach`], and makes a few searches. An answer depends on the position alone,
//! so a hint, a remark and a review agree. What a job returns after the stop signal means nothing.
//!
//! ```
//! use inarow_coach::{Coach, Grade, judge};
//! use inarow_protocol::{Position, Rules};
//!
//! let position = Position::new(Rules::TICTACTOE).after("b2".parse()?)?;
//! let verdict = judge(&mut Coach::default(), &position, "b1".parse()?).unwrap();
//! assert_eq!(verdict.grade, Grade::Blunder);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod attempt;
mod board;
mod defences;
mod discs;
mod findings;
mod finish;
mod grade;
mod hint;
pub mod ladder;
mod line;
mod mistake;
mod notebook;
mod puzzle;
mod review;
mod supply;
mod tactics;
#[cfg(test)]
mod testing;
mod variation;
mod verdict;
mod weigher;
pub mod words;

pub use self::analysis::{Analysis, Goal};
pub use self::attempt::Attempt;
pub use self::board::{position_before, winning_line};
pub use self::findings::{Findings, OwnGame};
pub use self::finish::Finish;
pub use self::grade::Grade;
pub use self::hint::{Candidate, Hint, best_moves, hint};
pub use self::line::{Step, line};
pub use self::mistake::Mistake;
pub use self::notebook::{COUNTED_GAMES, Note, Notebook};
pub use self::puzzle::{Maker, Progress, Puzzle, Response, Theme, Training};
pub use self::review::{Review, Summary};
pub use self::supply::{SEARCHED_GAMES, Supplied, Supply};
pub use self::variation::Variation;
pub use self::verdict::{Verdict, judge, remark};
pub use self::weigher::{Coach, NODES};
