//! Both codecs at both ends: how the bytes are cut up does not matter, and a message that was read
//! survives both encodings.

#![no_main]

use std::fmt::Debug;

use bytes::BytesMut;
use inarow_fuzz::assert_printable;
use inarow_protocol::wire::{BadMessage, Codec, Encoding};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::codec::{Decoder, Encoder};

fn decode<T: DeserializeOwned>(
    mut codec: Codec<T>,
    bytes: &[u8],
    piece: usize,
) -> Vec<Result<T, BadMessage>> {
    let (mut buffer, mut messages) = (BytesMut::new(), Vec::new());
    for piece in bytes.chunks(piece) {
        buffer.extend_from_slice(piece);
        while let Some(decoded) = codec.decode(&mut buffer).transpose() {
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
    assert_eq!(messages, decode(end(encoding), bytes, 13));
    messages.iter().filter_map(|message| message.as_ref().err()).for_each(assert_printable);
    for message in messages.into_iter().flatten() {
        for encoding in [Encoding::Bincode, Encoding::Json] {
            let mut written = BytesMut::new();
            end(encoding).encode(&message, &mut written).unwrap();
            // A short frame can be a line that is over the limit.
            if let Ok(read) = end(encoding).decode(&mut written) {
                assert_eq!(read, Some(Ok(message.clone())));
            }
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A mutation seldom keeps a frame's length right, so the input is also given one.
    let framed = [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    for (encoding, bytes) in
        [(Encoding::Json, bytes), (Encoding::Bincode, bytes), (Encoding::Bincode, &framed)]
    {
        check(Codec::server, encoding, bytes);
        check(Codec::client, encoding, bytes);
    }
});
