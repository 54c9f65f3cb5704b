//! Which way a board's rows are counted.

use std::str::FromStr;

use inarow_protocol::Rules;
use inarow_protocol::text::{folded, quoted};

/// Where row 1 is, on a drawn board and in SGF. A cell's name is the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    /// Row 1 is at the bottom, as in renju programs.
    Up,
    /// Row 1 is at the top.
    Down,
}

impl Rows {
    /// The way that was chosen, or else the custom of these rules: down in freestyle, and up in
    /// the others. With gravity there is no choice.
    pub fn chosen_or_usual(chosen: Option<Self>, rules: Rules) -> Self {
        chosen.filter(|_| !rules.has_gravity()).unwrap_or(if rules.is_freestyle() {
            Self::Down
        } else {
            Self::Up
        })
    }

    /// How far from the top a row is, both counted from 0. It is its own inverse.
    pub fn from_top(self, row: u8, rules: Rules) -> u8 {
        match self {
            Self::Up if row < rules.height() => rules.height() - 1 - row,
            _ => row,
        }
    }
}

impl FromStr for Rows {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match folded(text).as_str() {
            "up" => Ok(Self::Up),
            "down" => Ok(Self::Down),
            _ => Err(format!("{} is not a way to count rows: choose up or down", quoted(text))),
        }
    }
}
