//! Why a file could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

/// Why a file could not be read or written. The message names the file.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file is missing or unreadable, or does not hold what it should.
    #[error("{0}")]
    BadInput(String),
    /// The file is empty, or of another kind, or none of its games can be read.
    #[error("{0}")]
    NoGame(String),
    /// The system refused a write.
    #[error("cannot write to {}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

impl Error {
    /// Whether the fault is in what the user gave.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::BadInput(_) | Self::NoGame(_))
    }

    pub(crate) fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::BadInput(format!("cannot read {}: {cause}", path.display()))
    }
}
