//! Short codes that work once, so that no key has to be shown or carried.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::define::{Tidy, messages, without_text};
use crate::base32;
use crate::text::quoted;

/// Eight letters and digits, like `7KQ2-MX9P`, as a person typed them. `Debug` hides them.
#[derive(
    Clone, PartialEq, Eq, Serialize, Deserialize, derive_more::Debug, derive_more::Display,
)]
#[debug("Code(…)")]
pub struct Code(String);

/// Text that is no code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a code, which has eight letters and digits")]
pub struct CodeError(String);

impl Code {
    /// The code that spells these bytes.
    pub fn of(bytes: [u8; 5]) -> Self {
        Self(base32::write(&bytes))
    }

    /// What it spells, in any letter case and with any spaces or dashes.
    pub fn bytes(&self) -> Result<[u8; 5], CodeError> {
        base32::read(&self.0).ok_or_else(|| CodeError(quoted(&self.0)))
    }
}

impl FromStr for Code {
    type Err = CodeError;

    fn from_str(text: &str) -> Result<Self, CodeError> {
        Self(text.into()).bytes().map(Self::of)
    }
}

impl Tidy for Code {
    fn tidy(&mut self, field: &str) {
        self.0.tidy(field);
    }
}

/// What a code does for the key that brings it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CodeUse {
    /// It shares the asker's name.
    Device,
    /// It becomes an organiser. Only an organiser may ask.
    Organiser,
    /// It alone owns a name, whose other keys are shut out. Only an organiser may ask.
    Recovery,
    /// A use of a later release.
    #[serde(other)]
    Unknown,
}

without_text!(CodeUse);

messages! {
    /// Asks for a code, in place of the last for the same use and name.
    AskCode(
        /// What it is to do.
        what: CodeUse,
    ) {
        /// Whose name is to be recovered.
        name: Option<String>,
        /// The page's address for the link, if the asker knows it better than the server.
        page: Option<String>,
    }

    /// A code, for the asker to pass on.
    NewCode(
        /// What it does.
        what: CodeUse,
        /// What a `hello` must carry.
        code: Code,
        /// How long it works.
        left_ms: u64,
    ) {
        /// The name that it gives.
        name: Option<String>,
        /// Opens the page with the code, if there is a page.
        link: Option<String>,
        /// The link's QR code, as rows in which `1` is dark.
        modules: Vec<String>,
    }

    /// The asker's code has been used.
    CodeUsed(
        /// What it did.
        what: CodeUse,
        /// The name of the player who brought it.
        name: String,
    ) {}
}
