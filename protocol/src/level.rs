//! The bot's five levels.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::{folded, quoted};

/// How well the bot plays, from 1 to 5. The default is 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct Level(u8);

/// A level that the bot does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a level: choose from 1, the easiest, to 5")]
pub struct LevelError(String);

impl Level {
    /// A child can beat it.
    pub const MIN: Self = Self(1);
    /// The whole engine.
    pub const MAX: Self = Self(5);

    /// The level's number.
    pub const fn get(self) -> u8 {
        self.0
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::MAX
    }
}

impl TryFrom<u8> for Level {
    type Error = LevelError;

    fn try_from(number: u8) -> Result<Self, LevelError> {
        let known = (Self::MIN.0..=Self::MAX.0).contains(&number);
        known.then_some(Self(number)).ok_or_else(|| LevelError(number.to_string()))
    }
}

impl From<Level> for u8 {
    fn from(level: Level) -> Self {
        level.0
    }
}

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, LevelError> {
        folded(text).parse::<u8>().map_err(|_| LevelError(quoted(text)))?.try_into()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
