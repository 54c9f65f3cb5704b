//! A WebSocket whose messages a listener cannot read or replay, for a page that has no HTTPS.
//!
//! The two ends agree on a key for this one connection by X25519, and seal each message with
//! ChaCha20-Poly1305. Nothing proves who the other end is: whoever can alter plain HTTP can alter
//! the page itself. `web/seal.js` is the other end.

use data_encoding::HEXLOWER;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, Tag, UnboundKey};
use ring::agreement::{EphemeralPrivateKey, UnparsedPublicKey, X25519, agree_ephemeral};
use ring::rand::SystemRandom;

/// What a sealed message is longer by.
pub(super) const TAG: usize = 16;

/// One end's public key.
pub(crate) type Share = [u8; 32];

/// The share in a query like `share=HEX`.
pub(crate) fn share_in(query: &str) -> Option<Share> {
    HEXLOWER.decode(query.strip_prefix("share=")?.as_bytes()).ok()?.try_into().ok()
}

/// One direction of a connection. Its nonce counts the messages, so none can be repeated or left out.
#[derive(Debug)]
pub(crate) struct Seal {
    key: LessSafeKey,
    direction: u8,
    count: u64,
}

/// The server's share, and its seals for reading and for writing. A worthless share gets none.
pub(super) fn agree(theirs: Share) -> Option<(Share, [Box<Seal>; 2])> {
    let private = EphemeralPrivateKey::generate(&X25519, &SystemRandom::new()).ok()?;
    let ours = private.compute_public_key().ok()?.as_ref().try_into().ok()?;
    // The shared point is not uniformly random, and the page has no hash function. So the key is
    // the cipher's first 32 bytes under that point.
    let stretch = |shared: &[u8]| {
        let mut key = [0; 32];
        let _tag = Seal::new(shared, 0)?.close(&mut key);
        Some(key)
    };
    let key =
        agree_ephemeral(private, &UnparsedPublicKey::new(&X25519, theirs), stretch).ok()??;
    Some((ours, [Box::new(Seal::new(&key, 0)?), Box::new(Seal::new(&key, 1)?)]))
}

impl Seal {
    fn new(key: &[u8], direction: u8) -> Option<Self> {
        let key = LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, key).ok()?);
        Some(Self { key, direction, count: 0 })
    }

    fn next_nonce(&mut self) -> Nonce {
        let mut nonce = [self.direction, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        nonce[4..].copy_from_slice(&self.count.to_le_bytes());
        self.count += 1;
        Nonce::assume_unique_for_key(nonce)
    }

    /// Encrypts a message in place. The tag is to follow it.
    pub(super) fn close(&mut self, message: &mut [u8]) -> Tag {
        let nonce = self.next_nonce();
        let sealed = self.key.seal_in_place_separate_tag(nonce, Aad::empty(), message);
        sealed.expect("no message has 256 GB")
    }

    pub(super) fn open<'a>(&mut self, sealed: &'a mut [u8]) -> Option<&'a [u8]> {
        let nonce = self.next_nonce();
        self.key.open_in_place(nonce, Aad::empty(), sealed).ok().map(|message| &*message)
    }
}
