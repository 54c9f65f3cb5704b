//! Files of games: our own record files, and other programs' SGF and PSQ.

mod appender;
mod psq;
mod reader;
mod saved;
mod sgf;

use inarow_protocol::Record;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use appender::Appender;
pub(crate) use psq::write as to_psq;
pub(crate) use reader::{can_end, read};
pub(crate) use saved::open;
pub(crate) use sgf::write as to_sgf;

/// One line of a record file: a [`Record`], or a struct that adds fields to a flattened one.
pub(crate) trait Entry: Serialize + DeserializeOwned {
    fn record(&self) -> &Record;
}

impl Entry for Record {
    fn record(&self) -> &Record {
        self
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
