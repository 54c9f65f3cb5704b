//! What a line typed in a review means.

use inarow_protocol::text::folded;
use inarow_protocol::{Cell, Rules};

pub(super) const HELP: &str =
    "  next, or Enter   the next move; after a move that you tried, the best answer
  back             the move before, or take back the move that you tried
  12               go to move 12 of the game; 0 is the empty board
  next mistake     go to the next mistake; mistake alone will do
  h8               try a cell, and see the answer; with gravity, a column's letter will do
  why              the better move, and how play goes on
  best             the few best moves in this position
  summary          the first screen again
  done             leave
";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Next,
    Back,
    Go(usize),
    NextMistake,
    Try(Cell),
    /// A column, from 0.
    Drop(u8),
    Why,
    Best,
    Board,
    Summary,
    Help,
    Done,
}

impl Order {
    /// A number is a move's, even on the board where it could be a cell's. With gravity, a
    /// letter that names a column is that column.
    pub(crate) fn parse(line: &str, rules: Rules) -> Option<Self> {
        let line = folded(line);
        let words: Vec<&str> = line.trim_start_matches('/').split_whitespace().collect();
        if let [word] = words[..]
            && let [letter @ b'a'..=b'z'] = *word.as_bytes()
            && rules.has_gravity()
            && letter - b'a' < rules.width()
        {
            return Some(Self::Drop(letter - b'a'));
        }
        Some(match words[..] {
            [] | ["next" | "n"] => Self::Next,
            ["back" | "b" | "previous" | "prev"] => Self::Back,
            ["next" | "n", "mistake" | "blunder" | "m"] | ["mistake" | "m"] => Self::NextMistake,
            ["why" | "line"] => Self::Why,
            ["best" | "hint"] => Self::Best,
            ["board"] => Self::Board,
            ["summary" | "review"] => Self::Summary,
            ["help" | "?"] => Self::Help,
            ["done"] => Self::Done,
            [number] | ["move", number] if number.bytes().all(|byte| byte.is_ascii_digit()) => {
                Self::Go(number.parse().unwrap_or(usize::MAX))
            }
            _ => Self::Try(line.parse().ok()?),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_are_read_as_people_type_them() {
        for (line, order) in [
            ("\u{feff}Next  Mistake\r", Some(Order::NextMistake)),
            ("", Some(Order::Next)),
            ("１２", Some(Order::Go(12))),
            ("B 2", "b2".parse().ok().map(Order::Try)),
            ("b", Some(Order::Back)),
            ("replay 3", None),
        ] {
            assert_eq!(Order::parse(line, Rules::GOMOKU), order, "{line:?}");
        }
        for (line, order) in [("B", Order::Drop(1)), ("n", Order::Next), ("4", Order::Go(4))] {
            assert_eq!(Order::parse(line, Rules::CONNECT4), Some(order));
        }
    }
}
