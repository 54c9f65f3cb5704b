//! The bot's levels.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::text::{folded, quoted};

/// How well the bot plays, from 1 to 5 in steps of 0.2. The default is 5.
///
/// JSON has the number. In bincode a whole level is its number and any other its tenths.
#[derive(
    Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Display, derive_more::Debug,
)]
#[debug("Level({self})")]
#[display("{}", self.number())]
pub struct Level {
    tenths: u8,
}

/// A level that the bot does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a level: choose from 1, the easiest, to 5, in steps of 0.2")]
pub struct LevelError(String);

impl Level {
    /// A child can beat it.
    pub const MIN: Self = Self { tenths: 10 };
    /// The whole engine.
    pub const MAX: Self = Self { tenths: 50 };

    const STEP: u8 = 2;

    /// Every level, the easiest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        let tenths = Self::MIN.tenths..=Self::MAX.tenths;
        tenths.step_by(Self::STEP.into()).map(|tenths| Self { tenths })
    }

    /// The level that is so many tenths: 24 is level 2.4.
    pub fn from_tenths(tenths: u8) -> Result<Self, LevelError> {
        let level = Self { tenths };
        let known = (Self::MIN..=Self::MAX).contains(&level) && tenths.is_multiple_of(Self::STEP);
        known.then_some(level).ok_or_else(|| LevelError(level.to_string()))
    }

    /// Ten times the level's number.
    pub const fn tenths(self) -> u8 {
        self.tenths
    }

    /// The level's number, without its fraction.
    pub const fn get(self) -> u8 {
        self.tenths / 10
    }

    /// Whether it is 1, 2, 3, 4 or 5.
    pub const fn is_whole(self) -> bool {
        self.tenths.is_multiple_of(10)
    }

    /// The level one step up.
    pub fn harder(self) -> Option<Self> {
        Self::from_tenths(self.tenths + Self::STEP).ok()
    }

    /// The level one step down.
    pub fn easier(self) -> Option<Self> {
        Self::from_tenths(self.tenths - Self::STEP).ok()
    }

    fn number(self) -> f64 {
        f64::from(self.tenths) / 10.0
    }

    fn byte(self) -> u8 {
        if self.is_whole() { self.get() } else { self.tenths }
    }

    fn from_number(number: f64) -> Result<Self, LevelError> {
        // The slack admits a number that has been through a sum, or through single precision.
        let level = Self::all().find(|level| (level.number() - number).abs() < 1e-6);
        level.ok_or_else(|| LevelError(format!("{number:?}").trim_end_matches(".0").into()))
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::MAX
    }
}

impl TryFrom<u8> for Level {
    type Error = LevelError;

    /// The whole level with this number.
    fn try_from(number: u8) -> Result<Self, LevelError> {
        Self::from_number(number.into())
    }
}

impl From<Level> for u8 {
    fn from(level: Level) -> Self {
        level.get()
    }
}

impl FromStr for Level {
    type Err = LevelError;

    /// Reads `2`, `2.4` and `2,4`.
    fn from_str(text: &str) -> Result<Self, LevelError> {
        let number = folded(text).replace(',', ".").parse();
        Self::from_number(number.map_err(|_| LevelError(quoted(text)))?)
    }
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() && !self.is_whole() {
            serializer.serialize_f64(self.number())
        } else {
            serializer.serialize_u8(self.byte())
        }
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let level = if deserializer.is_human_readable() {
            Self::from_number(f64::deserialize(deserializer)?)
        } else {
            let byte = u8::deserialize(deserializer)?;
            let level = Self::all().find(|level| level.byte() == byte);
            level.ok_or_else(|| LevelError(byte.to_string()))
        };
        level.map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_is_read_as_it_is_written() {
        assert_eq!(Level::all().len(), 21);
        for level in Level::all() {
            assert_eq!(level.to_string().parse(), Ok(level));
            assert_eq!(serde_json::to_string(&level).unwrap(), level.to_string());
            assert_eq!(serde_json::from_str::<Level>(&level.to_string()).unwrap(), level);
        }
        for (typed, written) in [("2.4", "2.4"), (" 2,4 ", "2.4"), ("3.0", "3"), ("５", "5")] {
            assert_eq!(typed.parse::<Level>().unwrap().to_string(), written);
        }
    }

    #[test]
    fn what_is_off_the_ladder_is_refused() {
        for typed in ["0", "0.8", "2.5", "2.41", "5.2", "6", "24", "-1", "NaN", "inf", "1e300"] {
            let message = typed.parse::<Level>().unwrap_err().to_string();
            assert!(message.starts_with(&format!("{typed} is not a level")), "{message}");
        }
        assert!(Level::try_from(24).is_err());
    }

    #[test]
    fn the_ladder_has_ends() {
        assert_eq!((Level::MIN.easier(), Level::MAX.harder()), (None, None));
        let level = Level::from_tenths(26).unwrap();
        assert_eq!((level.get(), level.easier().map(Level::tenths)), (2, Some(24)));
    }
}
