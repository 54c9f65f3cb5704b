//! A finished game, as one line of a record file.

use serde::{Deserialize, Serialize};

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
    pub result: Outcome,
    /// Why.
    pub reason: Reason,
}
