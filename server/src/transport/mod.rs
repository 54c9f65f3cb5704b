//! The ways in which requests reach the hub and events leave it.
//!
//! A transport opens a connection with an [`Outlet`], and passes what it reads through a [`Gate`].
//! The gate holds it to the rate, and the driver to the backlog, so no two transports can differ.

mod dialect;
mod gate;
mod handshakes;
pub(crate) mod http;
mod local;
pub(crate) mod message;
pub(crate) mod seal;
pub(crate) mod tcp;
mod websocket;

use std::fmt::Debug;
use std::io::{self, ErrorKind};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use inarow_protocol::v2::{Envelope, Event};

pub(crate) use self::dialect::{Dialect, SharedEvent};
pub(crate) use self::gate::AddressRates;
use self::gate::{AddressRate, Gate};
pub(crate) use self::handshakes::Handshakes;
pub use self::local::LocalLink;
use self::seal::{Seal, Share};
use crate::hub::Departure;

/// The driver's end of a connection. Nothing here waits, so a slow reader holds up nobody.
pub(crate) trait Outlet: Debug + Send {
    /// Says how events are to be written from now on.
    fn set_dialect(&mut self, _: Dialect) {}

    /// Answers `Message::Sealed`.
    fn seal(&mut self, _: Share, _: Box<Seal>) {}

    fn queue(&mut self, event: Envelope<Event>);

    /// Queues an event that others get too.
    fn queue_shared(&mut self, shared: &mut SharedEvent) {
        self.queue(Envelope::plain(shared.event().clone()));
    }

    /// Writes what can be written at once, and returns the number of bytes that still wait. When
    /// there may be room for those, the transport posts `Message::Writable`.
    fn flush(&mut self) -> io::Result<usize> {
        Ok(0)
    }

    /// Answers `Message::Writable`. A flush follows.
    fn unblock(&mut self) {}

    /// Answers `Message::Pinged`.
    fn queue_pong(&mut self, _: Bytes) {}

    /// Hangs up. The future, if any, delivers the last events within a bounded time.
    fn close(self: Box<Self>) -> Option<BoxFuture<'static, ()>> {
        None
    }
}

/// Whether an error means that the other end hung up, or that it cannot be reached.
pub(crate) fn departure(error: &io::Error) -> Departure {
    match error.kind() {
        ErrorKind::ConnectionReset | ErrorKind::BrokenPipe => Departure::Left,
        _ => Departure::Lost,
    }
}
