//! How a connection's events are written.

use bytes::BytesMut;
use inarow_protocol::v2::{Envelope, Event};
use inarow_protocol::wire::{Codec, Encoding};

use super::websocket;

/// Room for a move in JSON, so that its buffer need not grow.
const USUAL_EVENT: usize = 192;

/// What a connection speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Plain(Encoding),
    /// It takes no events: it carries the page's files, or has not spoken. A browser keeps a spare
    /// socket, and would read whatever was written there as the answer to its next request.
    Silent,
    /// JSON, one message in each frame.
    WebSocket,
}

impl Dialect {
    pub(super) fn encoding(self) -> Encoding {
        if let Self::Plain(encoding) = self { encoding } else { Encoding::Json }
    }

    pub(super) fn encode(self, event: Envelope<&Event>, buffer: &mut BytesMut) {
        if self == Self::Silent {
            return;
        }
        let start = buffer.len();
        if let Err(cause) = Codec::v2_server(self.encoding()).write(event, buffer) {
            tracing::error!(%cause, "cannot encode an event");
        }
        if self == Self::WebSocket {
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
            let mut bytes = BytesMut::with_capacity(USUAL_EVENT);
            dialect.encode(Envelope::plain(&self.event), &mut bytes);
            self.encoded.push((dialect, bytes));
            self.encoded.len() - 1
        });
        &self.encoded[place].1
    }
}
