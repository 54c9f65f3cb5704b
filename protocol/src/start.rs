//! The ways in which a game can begin.

use serde::{Deserialize, Serialize};

/// How a game gets its first stones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Start {
    /// The players move in turn, from the empty board or the opening that they gave.
    #[default]
    Plain,
    /// By [swap2](crate::Swap2Step).
    Swap2,
    /// From an even opening that the server chooses.
    Balanced,
    /// A way of a later release.
    #[serde(other)]
    Unknown,
}

impl Start {
    /// The start as events give it, which leave a plain one out.
    pub fn unless_plain(self) -> Option<Self> {
        (self != Self::Plain).then_some(self)
    }
}
