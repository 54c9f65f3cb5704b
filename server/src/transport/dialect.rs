//! A connection's carrier, encoding and version. This is where version 1 meets the open model.

use bytes::BytesMut;
use inarow_protocol::WIRE_VERSION;
use inarow_protocol::v2::{self, Event, Request};
use inarow_protocol::wire::{BadMessage, Codec, Encoding, WireError};
use tokio_util::codec::{Decoder, Encoder};

use super::websocket;

/// What a connection's messages travel in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Carrier {
    Plain,
    /// It carries the page's files, and no events.
    Http,
    WebSocket,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub(super) carrier: Carrier,
    pub(super) encoding: Encoding,
    /// What the first `hello` gave. Until then both versions read and write the same.
    version: Option<u32>,
}

impl Dialect {
    pub(super) fn new(encoding: Encoding) -> Self {
        Self { carrier: Carrier::Plain, encoding, version: None }
    }

    pub(super) fn carried_by(carrier: Carrier) -> Self {
        Self { carrier, ..Self::new(Encoding::Json) }
    }

    fn is_version_1(self) -> bool {
        self.version == Some(WIRE_VERSION)
    }

    /// The next request in the buffer. The first `hello` settles the version, for any later one too.
    pub(super) fn decode(
        &mut self,
        buffer: &mut BytesMut,
    ) -> Result<Option<Result<Request, BadMessage>>, WireError> {
        let mut request = match self.is_version_1() {
            true => Codec::server(self.encoding).decode(buffer)?.map(|old| old.map(Request::from)),
            false => Codec::v2_server(self.encoding).decode(buffer)?,
        };
        if let Some(Ok(Request::Hello(v2::Hello { version, .. }))) = &mut request {
            *version = *self.version.get_or_insert(*version);
        }
        Ok(request)
    }

    /// Appends the event, unless this version has no word for it.
    pub(super) fn encode(self, event: Event, buffer: &mut BytesMut) {
        if self.carrier == Carrier::Http {
            return;
        }
        let (mut codec, start) = (Codec::server(self.encoding), buffer.len());
        let written = match self.is_version_1() {
            true => event.into_v1().map_or(Ok(()), |old| codec.encode(old, buffer)),
            false => codec.encode(event, buffer),
        };
        if let Err(cause) = written {
            tracing::error!(%cause, "cannot encode an event");
        }
        if self.carrier == Carrier::WebSocket {
            websocket::frame_line(buffer, start);
        }
    }
}

/// An event for many connections, encoded once for each dialect among them.
#[derive(Debug)]
pub(crate) struct SharedEvent {
    event: Event,
    encoded: Vec<(Dialect, BytesMut)>,
}

impl SharedEvent {
    pub(crate) fn new(event: Event) -> Self {
        Self { event, encoded: Vec::new() }
    }

    pub(super) fn event(&self) -> &Event {
        &self.event
    }

    pub(super) fn bytes(&mut self, dialect: Dialect) -> &[u8] {
        let place = self.encoded.iter().position(|(it, _)| *it == dialect).unwrap_or_else(|| {
            let mut bytes = BytesMut::new();
            dialect.encode(self.event.clone(), &mut bytes);
            self.encoded.push((dialect, bytes));
            self.encoded.len() - 1
        });
        &self.encoded[place].1
    }
}
