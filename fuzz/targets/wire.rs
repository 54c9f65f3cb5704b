//! Both codecs at both ends: how the bytes are cut up does not matter, and a message that was read
//! survives both encodings with its id.

#![no_main]

use std::fmt::Debug;

use bytes::BytesMut;
use inarow_fuzz::assert_printable;
use inarow_protocol::client::Mirror;
use inarow_protocol::v2::{self, Envelope};
use inarow_protocol::wire::{Codec, Decoded, Encoding};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn decode<T: DeserializeOwned>(codec: Codec<T>, bytes: &[u8], piece: usize) -> Vec<Decoded<T>> {
    let (mut buffer, mut messages) = (BytesMut::new(), Vec::new());
    for piece in bytes.chunks(piece) {
        buffer.extend_from_slice(piece);
        while let Some(decoded) = codec.read(&mut buffer).transpose() {
            let Ok(message) = decoded else { return messages };
            messages.push(message);
        }
    }
    messages
}

fn check<T>(end: fn(Encoding) -> Codec<T>, encoding: Encoding, bytes: &[u8])
where
    T: Serialize + DeserializeOwned + Clone + Debug + PartialEq,
{
    let messages = decode(end(encoding), bytes, usize::MAX);
    // Compared as text, since a number that is NaN does not equal itself.
    assert_eq!(format!("{messages:?}"), format!("{:?}", decode(end(encoding), bytes, 13)));
    messages.iter().filter_map(|it| it.message.as_ref().err()).for_each(assert_printable);
    // JSON cannot write a number that is not finite.
    let is_finite =
        |message: &T| !["NaN", "inf"].iter().any(|n| format!("{message:?}").contains(n));
    for Envelope { id, message } in messages {
        let Some(message) = message.ok().filter(is_finite) else { continue };
        for encoding in [Encoding::Bincode, Encoding::Json] {
            let mut written = BytesMut::new();
            end(encoding).write(Envelope { id, message: &message }, &mut written).unwrap();
            // A short frame can be a line that is over the limit.
            if let Ok(read) = end(encoding).read(&mut written) {
                assert_eq!(read, Some(Envelope { id, message: Ok(message.clone()) }));
            }
        }
    }
}

/// A client follows the game through whatever a server says, or finds it impossible.
fn check_mirror(encoding: Encoding, bytes: &[u8]) {
    let mut mirror = None;
    for event in
        decode(Codec::v2_client(encoding), bytes, usize::MAX).into_iter().flat_map(|it| it.message)
    {
        match (event.printable(), &mut mirror) {
            (v2::Event::Started(started), _) => mirror = Mirror::new(&started).ok(),
            (event, Some(game)) => game.apply(&event).err().into_iter().for_each(assert_printable),
            (_, None) => {}
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A mutation seldom keeps a frame's length right, so the input is also given one.
    let framed = [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    for (encoding, bytes) in
        [(Encoding::Json, bytes), (Encoding::Bincode, bytes), (Encoding::Bincode, &framed)]
    {
        check(Codec::v2_server, encoding, bytes);
        check(Codec::v2_client, encoding, bytes);
        check_mirror(encoding, bytes);
    }
});
