//! The two secrets: a key owns a name, and a token takes a seat back.

use std::io;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The secret that takes a seat back. `Debug` hides it, so that it reaches no log.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize, derive_more::Debug)]
#[debug("Token(…)")]
pub struct Token(pub String);

/// The secret that owns a name. The client makes and keeps it. `Debug` hides it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, derive_more::Debug)]
#[debug("Key(…)")]
pub struct Key(String);

/// Text that is not a key. It is not repeated, since it may be most of one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a key is one line of {} to {} characters", Key::LENGTHS.start(), Key::LENGTHS.end())]
#[non_exhaustive]
pub struct KeyError;

impl Key {
    const LENGTHS: RangeInclusive<usize> = 16..=64;

    /// The key with exactly this text, unchecked.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// A new key, of 128 bits from the operating system.
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
        Ok(Self(format!("{:032x}", u128::from_be_bytes(bytes))))
    }

    /// The secret itself.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether a server accepts it: one line of 16 to 64 characters.
    pub fn check(&self) -> Result<(), KeyError> {
        let fits = Self::LENGTHS.contains(&self.0.chars().count());
        (fits && !self.0.contains(char::is_control)).then_some(()).ok_or(KeyError)
    }
}

impl FromStr for Key {
    type Err = KeyError;

    /// Reads a key as it is pasted, or as an editor saves it.
    fn from_str(text: &str) -> Result<Self, KeyError> {
        let key = Self::new(text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
        key.check().map(|()| key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_one_line_whatever_surrounds_it() {
        let key = Key::random().unwrap();
        assert_ne!(key, Key::random().unwrap());
        // A saved key that is pasted after a space brings its byte order mark along.
        for (before, after) in [("\u{feff} ", "\r\n\r\n"), (" \u{feff}", ""), ("", "\n\u{feff}")] {
            assert_eq!(format!("{before}{}{after}", key.as_str()).parse(), Ok(key.clone()));
        }
        for text in ["", "short", "two lines that are\nlong enough", &"k".repeat(65)] {
            assert_eq!(text.parse::<Key>(), Err(KeyError), "{text:?}");
        }
    }
}
