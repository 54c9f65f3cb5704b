//! Messages to bytes and back, in bincode frames or JSON lines.

mod binary;
#[cfg(feature = "client")]
mod framed;
mod json;

use std::io;

use bytes::BytesMut;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[cfg(feature = "client")]
pub(crate) use self::framed::EnvelopeCodec;
use crate::packing::{EVENT_ROOM, REQUEST_ROOM};
pub use crate::packing::{MAX_EVENT, MAX_REQUEST};
use crate::v2::{self, Envelope};

/// The two ways of writing the same messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// A big-endian `u32` length, then the message in bincode.
    Bincode,
    /// One JSON object a line.
    Json,
}

impl Encoding {
    /// The encoding of a connection that starts with this byte. A frame's length is far below
    /// 2²⁴, so it starts with a zero, which no text does.
    pub fn of_first_byte(byte: u8) -> Self {
        if byte == 0 { Self::Bincode } else { Self::Json }
    }
}

/// A whole frame or line that is no message. The stream goes on after it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadMessage(String);

impl BadMessage {
    /// Parsers repeat what they were given, which may be long or hold control characters.
    fn new(cause: impl ToString) -> Self {
        const MAX_LENGTH: usize = 300;
        Self(crate::text::printable(&cause.to_string()).chars().take(MAX_LENGTH).collect())
    }
}

/// A fault that ends the stream.
#[derive(Debug, thiserror::Error)]
pub enum WireError {
    /// A frame or line is over the limit.
    #[error("a message is over the limit of {0} bytes")]
    TooLarge(usize),
    /// The connection failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What a frame or line held. One that is no message may still have an id, for the refusal.
pub type Decoded<T> = Envelope<Result<T, BadMessage>>;

/// Takes the next message off a buffer, unless it is longer than a limit.
type Decode<T> = fn(&mut BytesMut, usize) -> Result<Option<Decoded<T>>, WireError>;

/// Reads messages of one type, and writes any. As a codec of tokio's it leaves their ids out.
#[derive(Debug)]
pub struct Codec<Incoming> {
    encoding: Encoding,
    limit: usize,
    /// Chosen where the type is known, so that only this crate compiles the decoders. That is also
    /// why the two constructors are never inlined.
    decode: Decode<Incoming>,
}

impl Codec<v2::Request> {
    /// The server's end of a connection.
    #[inline(never)]
    pub fn v2_server(encoding: Encoding) -> Self {
        let decode = match encoding {
            Encoding::Bincode => binary::decode::<_, REQUEST_ROOM>,
            Encoding::Json => json::decode,
        };
        Self { encoding, limit: MAX_REQUEST, decode }
    }
}

impl Codec<v2::Event> {
    /// The client's end of a connection.
    #[inline(never)]
    pub fn v2_client(encoding: Encoding) -> Self {
        let decode = match encoding {
            Encoding::Bincode => binary::decode::<_, EVENT_ROOM>,
            Encoding::Json => json::decode,
        };
        Self { encoding, limit: MAX_EVENT, decode }
    }
}

impl<Incoming> Codec<Incoming> {
    /// Takes the next message off the buffer, once it is whole.
    pub fn read(&self, buffer: &mut BytesMut) -> Result<Option<Decoded<Incoming>>, WireError>
    where
        Incoming: DeserializeOwned,
    {
        (self.decode)(buffer, self.limit)
    }

    /// Appends a message to the buffer.
    pub fn write(&self, sent: Envelope<impl Serialize>, buffer: &mut BytesMut) -> io::Result<()> {
        match self.encoding {
            Encoding::Bincode => binary::encode(sent.id, &sent.message, buffer),
            Encoding::Json => json::encode(sent.id, &sent.message, buffer),
        }
    }
}
