//! A [`Codec`] as tokio's framed streams want it.

use bytes::BytesMut;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::codec::{Decoder, Encoder};

use super::{BadMessage, Codec, Decoded, WireError};
use crate::v2::Envelope;

impl<Incoming: DeserializeOwned> Decoder for Codec<Incoming> {
    /// A bad message is an item, since an error would end a `Framed` stream.
    type Item = Result<Incoming, BadMessage>;
    type Error = WireError;

    fn decode(&mut self, buffer: &mut BytesMut) -> Result<Option<Self::Item>, WireError> {
        Ok(self.read(buffer)?.map(|decoded| decoded.message))
    }
}

impl<Incoming, Outgoing: Serialize> Encoder<Outgoing> for Codec<Incoming> {
    type Error = WireError;

    fn encode(&mut self, message: Outgoing, buffer: &mut BytesMut) -> Result<(), WireError> {
        Ok(self.write(Envelope { id: None, message }, buffer)?)
    }
}

/// A codec for tokio that keeps each message's id, which a bare [`Codec`] leaves out.
pub(crate) struct EnvelopeCodec<Incoming>(pub(crate) Codec<Incoming>);

impl<Incoming: DeserializeOwned> Decoder for EnvelopeCodec<Incoming> {
    type Item = Decoded<Incoming>;
    type Error = WireError;

    fn decode(&mut self, buffer: &mut BytesMut) -> Result<Option<Self::Item>, WireError> {
        self.0.read(buffer)
    }
}

impl<Incoming, Outgoing: Serialize> Encoder<Envelope<Outgoing>> for EnvelopeCodec<Incoming> {
    type Error = WireError;

    fn encode(&mut self, sent: Envelope<Outgoing>, buffer: &mut BytesMut) -> Result<(), WireError> {
        Ok(self.0.write(sent, buffer)?)
    }
}
