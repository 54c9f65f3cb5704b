//! The two sides, and a pair of values with one for each.

use std::fmt;
use std::ops::{Index, IndexMut, Not};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::{folded, quoted};

/// A player's stones. `!side` is the other side; it displays as `X` or `O`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Moves first.
    #[serde(alias = "X")]
    X,
    /// Moves second.
    #[serde(alias = "O")]
    O,
}

impl Side {
    /// Both sides, in the order in which they move.
    pub const BOTH: [Self; 2] = [Self::X, Self::O];

    /// The side to move once this many moves have been played.
    pub const fn after(moves: usize) -> Self {
        Self::BOTH[moves % 2]
    }
}

impl Not for Side {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::X => "X",
            Self::O => "O",
        })
    }
}

/// Text that names neither side.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a side: choose x, who moves first, or o")]
pub struct SideError(String);

impl FromStr for Side {
    type Err = SideError;

    fn from_str(text: &str) -> Result<Self, SideError> {
        match folded(text).as_str() {
            "x" => Ok(Self::X),
            "o" => Ok(Self::O),
            _ => Err(SideError(quoted(text))),
        }
    }
}

/// One value for each side, indexed by [`Side`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BySide<T> {
    /// X's value.
    pub x: T,
    /// O's value.
    pub o: T,
}

impl<T> BySide<T> {
    /// Asks for X's value, then for O's.
    pub fn from_fn(mut value_of: impl FnMut(Side) -> T) -> Self {
        Self { x: value_of(Side::X), o: value_of(Side::O) }
    }

    /// Converts both values.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> BySide<U> {
        BySide { x: convert(self.x), o: convert(self.o) }
    }

    /// The pair with its sides exchanged.
    pub fn swapped(self) -> Self {
        Self { x: self.o, o: self.x }
    }
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    #[inline]
    fn index(&self, side: Side) -> &T {
        match side {
            Side::X => &self.x,
            Side::O => &self.o,
        }
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    #[inline]
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::X => &mut self.x,
            Side::O => &mut self.o,
        }
    }
}
