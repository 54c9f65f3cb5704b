//! Files of games: our own record files, and other programs'.
//!
//! This crate is internal to inarow, and any release may change it. It prints nothing: a reader
//! takes a function, which it calls with each warning.

mod appender;
mod error;
mod eval;
mod import;
mod psq;
mod reader;
mod rows;
mod saved_game;
mod sgf;
mod splitter;
mod tail;
mod text_file;

use inarow_protocol::Record;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use appender::Appender;
pub use error::Error;
pub use eval::{Eval, Score};
pub use import::open;
pub use psq::write as to_psq;
pub use reader::{Reader, can_end, newest_first, read, read_as};
pub use rows::Rows;
pub use saved_game::{Missing, SavedGame, Swap2, TimeUsed};
pub use sgf::write as to_sgf;
pub use splitter::{Line, Splitter};
pub use text_file::{Lines, lines};

/// One line of a record file: a [`Record`], or a struct that adds fields to a flattened one.
pub trait Entry: Serialize + DeserializeOwned {
    /// The part that every game has.
    fn record(&self) -> &Record;
}

impl Entry for Record {
    fn record(&self) -> &Record {
        self
    }
}

impl Entry for SavedGame {
    fn record(&self) -> &Record {
        &self.record
    }
}

#[cfg(test)]
fn sample(game: u64) -> Record {
    Record {
        game,
        rules: inarow_protocol::Rules::TICTACTOE,
        x: "ada".into(),
        o: "bob".into(),
        moves: inarow_protocol::parse_moves("b2 b1 a1 c1 c3").unwrap(),
        result: inarow_protocol::Outcome::X,
        reason: inarow_protocol::Reason::Line,
    }
}
