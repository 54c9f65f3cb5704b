//! What tells one server from every other.

use std::fmt;
use std::str::FromStr;

use ring::digest::{SHA256, digest};

use crate::base32;
use crate::text::quoted;

/// The first 120 bits of the SHA-256 of a server's public key, written as 24 letters and digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint([u8; 15]);

/// Text that is no fingerprint.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a fingerprint, which has 24 letters and digits in groups of four")]
pub struct FingerprintError(String);

impl Fingerprint {
    /// For a public key in the form that a certificate holds it, a DER `SubjectPublicKeyInfo`.
    pub fn of(public_key: &[u8]) -> Self {
        let hash = digest(&SHA256, public_key);
        Self(std::array::from_fn(|place| hash.as_ref()[place]))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&base32::write(&self.0))
    }
}

impl FromStr for Fingerprint {
    type Err = FingerprintError;

    fn from_str(text: &str) -> Result<Self, FingerprintError> {
        base32::read(text).map(Self).ok_or_else(|| FingerprintError(quoted(text)))
    }
}
