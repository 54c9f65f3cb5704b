//! Files of games: our own record files, and other programs'.
//!
//! This crate is internal to inarow, and any release may change it. It prints nothing: a reader
//! takes a function, which it calls with each warning.

mod appender;
pub mod csv;
mod decoding;
pub mod durable;
mod error;
mod eval;
mod import;
pub mod markup;
mod move_list;
mod open;
mod pos;
mod position_line;
mod psq;
mod reader;
mod reading;
mod record_line;
mod remarks;
mod renjunet;
mod renlib;
mod rows;
mod rule_names;
mod saved_game;
mod sgf;
mod sgf_game;
mod splitter;
mod tail;
mod text_file;

pub use appender::Appender;
pub use error::Error;
pub use eval::{Eval, Score};
pub use open::{MAX_WHOLE_FILE, open, open_source};
pub use position_line::parse as parse_position;
pub use psq::write as to_psq;
pub use reader::{Entry, Reader, newest_first, read};
pub use reading::{Reading, encoding};
pub use record_line::can_end;
pub use rows::Rows;
pub use saved_game::{Duel, Missing, SavedGame, Swap2, TimeUsed};
pub use sgf::{Change, Checkpoint, NodeId, Source, Tree, is_unfinished as is_unfinished_sgf};
pub use sgf_game::write as to_sgf;
pub use splitter::{Line, Splitter};
pub use text_file::{Lines, lines};

#[cfg(test)]
fn sample(game: u64) -> SavedGame {
    SavedGame::from(inarow_protocol::Record {
        game,
        rules: inarow_protocol::Rules::TICTACTOE,
        x: "ada".into(),
        o: "bob".into(),
        moves: inarow_protocol::parse_moves("b2 b1 a1 c1 c3").unwrap(),
        result: inarow_protocol::Outcome::X,
        reason: inarow_protocol::Reason::Line,
    })
}
