//! What the server keeps of a token and of a key.

use inarow_protocol::Token;
use inarow_protocol::v2::Key;
use sha2::{Digest, Sha256};

/// The 128 bits behind a token. `Debug` hides them, so that they reach no log.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Debug)]
#[debug("Secret(…)")]
pub(crate) struct Secret(pub(crate) [u8; 16]);

impl Secret {
    pub(crate) fn random() -> Result<Self, getrandom::Error> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map(|()| Self(bytes))
    }

    pub(super) fn of(token: &Token) -> Option<Self> {
        u128::from_str_radix(&token.0, 16).ok().map(|bits| Self(bits.to_be_bytes()))
    }

    pub(crate) fn token(self) -> Token {
        Token(format!("{:032x}", u128::from_be_bytes(self.0)))
    }
}

/// All that the server keeps of a key. Clients make random keys, so a fast hash is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct KeyHash(pub(crate) [u8; 32]);

impl KeyHash {
    pub(crate) fn of(key: &Key) -> Self {
        Self(Sha256::digest(key.as_str()).into())
    }
}
