//! The page's end of a sealed WebSocket, as `docs/reference/wire.md` describes it.

use data_encoding::HEXLOWER;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};
use ring::agreement::{EphemeralPrivateKey, UnparsedPublicKey, X25519, agree_ephemeral};
use ring::rand::SystemRandom;

pub struct Offer {
    private: EphemeralPrivateKey,
    pub query: String,
}

impl Offer {
    pub fn new() -> Self {
        let private = EphemeralPrivateKey::generate(&X25519, &SystemRandom::new()).unwrap();
        let share = HEXLOWER.encode(private.compute_public_key().unwrap().as_ref());
        Self { private, query: format!("?share={share}") }
    }

    pub fn accept(self, share: &[u8]) -> Seal {
        let stretch = |shared: &[u8]| Seal::new(shared).close([0; 32]);
        let key = agree_ephemeral(self.private, &UnparsedPublicKey::new(&X25519, share), stretch);
        Seal::new(&key.unwrap()[..32])
    }
}

pub struct Seal {
    key: LessSafeKey,
    /// The messages so far, to the server and from it.
    counts: [u128; 2],
}

impl Seal {
    fn new(key: &[u8]) -> Self {
        Self {
            key: LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, key).unwrap()),
            counts: [0; 2],
        }
    }

    fn nonce(&mut self, direction: usize) -> Nonce {
        let bytes = (self.counts[direction] << 32 | direction as u128).to_le_bytes();
        self.counts[direction] += 1;
        Nonce::try_assume_unique_for_key(&bytes[..12]).unwrap()
    }

    pub fn close(&mut self, message: impl Into<Vec<u8>>) -> Vec<u8> {
        let (nonce, mut bytes) = (self.nonce(0), message.into());
        self.key.seal_in_place_append_tag(nonce, Aad::empty(), &mut bytes).unwrap();
        bytes
    }

    pub fn open(&mut self, mut sealed: Vec<u8>) -> Vec<u8> {
        let nonce = self.nonce(1);
        self.key.open_in_place(nonce, Aad::empty(), &mut sealed).expect("a sealed event").into()
    }
}
