//! The driver's end of a socket. It writes without waiting, so a slow reader holds up nobody.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use bytes::{Buf, Bytes, BytesMut};
use futures_util::future::BoxFuture;
use inarow_protocol::v2::{Envelope, Event};
use inarow_protocol::wire::Encoding;
use tokio::net::TcpStream;
use tokio::sync::mpsc::error::SendError;
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;
use tungstenite::protocol::frame::coding::CloseCode;

use super::writer::Writer;
use super::{Port, reader};
use crate::conn::next_conn;
use crate::hub::{ConnId, Origin};
use crate::transport::message::{Inbox, Message};
use crate::transport::seal::{Seal, Share};
use crate::transport::{AddressRates, Dialect, Outlet, SharedEvent, websocket};

/// How long a socket that is being closed has to take its last events.
const LINGER: Duration = Duration::from_millis(500);

/// An outbox that has grown past this is freed when it is empty.
const KEPT_CAPACITY: usize = 256;

#[derive(Debug)]
pub(super) struct Socket {
    conn: ConnId,
    inbox: Inbox,
    writer: Arc<Writer>,
    dialect: Dialect,
    seal: Option<Box<Seal>>,
    /// What its last event would close a WebSocket with.
    status: CloseCode,
    outbox: BytesMut,
    reader: AbortOnDropHandle<()>,
    /// Waits for room, while the system's buffer is full.
    blocked: Option<AbortOnDropHandle<()>>,
}

impl Socket {
    /// Hands the driver a new connection, and starts to read from it. It fails if the driver has
    /// stopped.
    pub(super) async fn open(
        stream: TcpStream,
        inbox: &Inbox,
        port: Arc<Port>,
        rates: &mut AddressRates,
    ) -> Result<(), SendError<()>> {
        // One that is gone already has no address.
        let Ok(peer) = stream.peer_addr() else { return Ok(()) };
        let (conn, permit) = (next_conn(), inbox.reserve().await?);
        tracing::debug!(%conn, %peer, "connected");
        let origin = Origin::Socket(peer.ip());
        let rate = origin.address().map(|address| rates.of(address));
        let (reader, writer) = stream.into_split();
        let writer = Arc::new(Writer::new(writer));
        let shared = Arc::clone(&writer);
        let ((announce, announced), requests) = (oneshot::channel::<()>(), inbox.clone());
        let reader = tokio::spawn(async move {
            let _ = announced.await;
            reader::read(conn, reader, requests, rate, &port, &shared).await;
        });
        let socket = Self {
            conn,
            inbox: inbox.clone(),
            writer,
            dialect: Dialect::Silent,
            seal: None,
            status: CloseCode::Normal,
            outbox: BytesMut::new(),
            reader: AbortOnDropHandle::new(reader),
            blocked: None,
        };
        permit.send(Message::Opened(conn, origin, Box::new(socket)));
        drop(announce);
        Ok(())
    }

    fn put(&mut self, encode: impl FnOnce(Dialect, &mut BytesMut)) {
        let Some(seal) = &mut self.seal else { return encode(self.dialect, &mut self.outbox) };
        let start = self.outbox.len();
        encode(Dialect::Plain(Encoding::Json), &mut self.outbox);
        websocket::frame_sealed(&mut self.outbox, start, seal);
    }

    /// Writes what the system takes, and says whether that was all.
    fn write(&mut self) -> io::Result<bool> {
        let large = self.outbox.capacity() > KEPT_CAPACITY;
        while !self.outbox.is_empty() {
            match self.writer.try_write(&self.outbox) {
                Ok(length) if length == self.outbox.len() => self.outbox.clear(),
                Ok(length) => self.outbox.advance(length),
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => return Ok(false),
                Err(cause) => return Err(cause),
            }
        }
        if large {
            self.outbox = BytesMut::new();
        }
        match self.writer.try_flush() {
            Err(cause) if cause.kind() == ErrorKind::WouldBlock => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }
}

impl Outlet for Socket {
    fn set_dialect(&mut self, dialect: Dialect) {
        self.dialect = dialect;
    }

    fn seal(&mut self, share: Share, seal: Box<Seal>) {
        websocket::put_share(share, &mut self.outbox);
        self.seal = Some(seal);
    }

    fn queue(&mut self, event: Envelope<Event>) {
        self.status = websocket::status_after(&event.message);
        self.put(|dialect, outbox| dialect.encode(Envelope::new(event.id, &event.message), outbox));
    }

    fn queue_shared(&mut self, shared: &mut SharedEvent) {
        self.status = websocket::status_after(shared.event());
        self.put(|dialect, outbox| outbox.extend_from_slice(shared.bytes(dialect)));
    }

    fn queue_pong(&mut self, payload: Bytes) {
        websocket::put_pong(payload, &mut self.outbox);
    }

    fn flush(&mut self) -> io::Result<usize> {
        if self.blocked.is_none() && !self.write()? {
            let (conn, writer, inbox) = (self.conn, Arc::clone(&self.writer), self.inbox.clone());
            self.blocked = Some(AbortOnDropHandle::new(tokio::spawn(async move {
                // A fault shows again in the write that follows.
                let _ = writer.writable().await;
                let _ = inbox.send(Message::Writable(conn)).await;
            })));
        }
        Ok(self.outbox.len())
    }

    fn unblock(&mut self) {
        self.blocked = None;
    }

    /// Writes the last events, and gives the other end a moment to read them and hang up.
    fn close(mut self: Box<Self>) -> Option<BoxFuture<'static, ()>> {
        if self.dialect == Dialect::WebSocket {
            websocket::put_close(
                *self.writer.status.get().unwrap_or(&self.status),
                &mut self.outbox,
            );
        }
        let farewell = async move {
            while !self.write()? {
                self.writer.writable().await?;
            }
            self.writer.shut_down()?;
            (&mut self.reader).await.map_err(io::Error::other)
        };
        // However that ends, the socket is closed then.
        Some(Box::pin(async move { drop(timeout(LINGER, farewell).await) }))
    }
}
