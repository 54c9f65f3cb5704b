//! What the server keeps of a token and of a key.

use inarow_protocol::Token;
use inarow_protocol::v2::Key;
use ring::digest::{SHA256, digest};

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
        let hash = digest(&SHA256, key.as_str().as_bytes());
        Self(std::array::from_fn(|place| hash.as_ref()[place]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_stored_as_its_sha_256() {
        assert_eq!(
            data_encoding::HEXLOWER.encode(&KeyHash::of(&Key::new("abc")).0),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
        );
    }
}
