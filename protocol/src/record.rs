//! A finished game, as one line of a record file.

use serde::{Deserialize, Serialize};

use crate::spelling::any_case;
use crate::{Cell, Outcome, Reason, Rules};

/// A finished game. A record file is JSON Lines of these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The game's number in its match, history or server, from 1.
    pub game: u64,
    /// The rules that it was played under.
    pub rules: Rules,
    /// X's name.
    pub x: String,
    /// O's name.
    pub o: String,
    /// Every move, the opening included.
    pub moves: Vec<Cell>,
    /// Who won.
    #[serde(deserialize_with = "any_case")]
    pub result: Outcome,
    /// Why.
    #[serde(deserialize_with = "any_case")]
    pub reason: Reason,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letter_case_and_padding_do_not_matter() {
        let read = |moves: &str, result: &str, reason: &str| {
            let line = serde_json::json!({"game": 1, "rules": "3,3,3", "x": "a", "o": "b",
                "moves": [moves], "result": result, "reason": reason});
            serde_json::from_str::<Record>(&line.to_string()).unwrap()
        };
        assert_eq!(read("B2", "X", " Resign "), read("b2", "x", "resign"));
    }
}
