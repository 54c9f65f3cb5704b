//! What is typed at the prompt.

#[path = "../../../client/src/table/typed.rs"]
mod typed;

use inarow_protocol::Rules;

use crate::assert_printable;

/// A line is understood or refused in printable words, with or without a game on the screen.
pub fn check(line: &str) {
    for rules in [None, Some(Rules::TICTACTOE), Some(Rules::GOMOKU)] {
        typed::parse(line, rules).err().into_iter().for_each(assert_printable);
    }
}
