//! What a line typed in a review or on the analysis board means.

use inarow_protocol::Cell;
use inarow_protocol::text::folded;

pub(super) const HELP: &str =
    "  next, or Enter   the next move; after a move that you tried, the best answer
  back             the move before, or take back the move that you tried
  12               go to move 12 of the game; 0 is the empty board
  next mistake     go to the next mistake; mistake alone will do
  h8               try a cell, and see the answer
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
    Why,
    Best,
    Board,
    Summary,
    Help,
    Done,
}

impl Order {
    /// A number is a move's, even on the board where it could be a cell's.
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let line = folded(line);
        let words: Vec<&str> = line.trim_start_matches('/').split_whitespace().collect();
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
            assert_eq!(Order::parse(line), order, "{line:?}");
        }
    }
}
