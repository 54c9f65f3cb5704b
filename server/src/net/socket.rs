//! The driver's end of a socket. It writes without waiting, so a slow reader holds up nobody.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use bytes::{Buf, BytesMut};
use inarow_protocol::Event;
use inarow_protocol::wire::{Codec, Encoding};
use socket2::SockRef;
use tokio::net::TcpStream;
use tokio::net::tcp::OwnedWriteHalf;
use tokio::time::timeout;
use tokio_util::codec::Encoder;
use tokio_util::task::AbortOnDropHandle;

use super::reader;
use crate::hub::ConnId;
use crate::limits::MAX_OUTBOX;
use crate::message::{Inbox, Message};

/// How long a socket that is being closed has to take its last events.
const LINGER: Duration = Duration::from_millis(500);

/// An outbox that has grown past this is freed when it is empty.
const KEPT_CAPACITY: usize = 256;

#[derive(Debug)]
pub(crate) enum WriteError {
    Overflow,
    Io(io::Error),
}

#[derive(Debug)]
pub(crate) struct Socket {
    writer: Arc<OwnedWriteHalf>,
    encoding: Encoding,
    outbox: BytesMut,
    /// Whether the outbox has grown since the last flush.
    queued: bool,
    reader: AbortOnDropHandle<()>,
    /// Waits for room, while the system's buffer is full.
    blocked: Option<AbortOnDropHandle<()>>,
}

impl Socket {
    pub(crate) fn open(conn: ConnId, stream: TcpStream, inbox: Inbox) -> Self {
        tracing::debug!(%conn, peer = ?stream.peer_addr().ok(), "connected");
        let (reader, writer) = stream.into_split();
        Self {
            writer: Arc::new(writer),
            // One who never says a word is told why in the encoding that people can read.
            encoding: Encoding::Json,
            outbox: BytesMut::new(),
            queued: false,
            reader: AbortOnDropHandle::new(tokio::spawn(reader::read(conn, reader, inbox))),
            blocked: None,
        }
    }

    pub(crate) fn set_encoding(&mut self, encoding: Encoding) {
        self.encoding = encoding;
    }

    /// Adds an event to the outbox, and says whether it is the first since the last flush.
    pub(crate) fn queue(&mut self, event: &Event) -> bool {
        if let Err(cause) = Codec::server(self.encoding).encode(event, &mut self.outbox) {
            tracing::error!(%cause, "cannot encode an event");
        }
        !std::mem::replace(&mut self.queued, true)
    }

    pub(crate) fn unblock(&mut self) {
        self.blocked = None;
    }

    pub(crate) fn flush(&mut self, conn: ConnId, inbox: &Inbox) -> Result<(), WriteError> {
        self.queued = false;
        if self.blocked.is_none() && !self.write().map_err(WriteError::Io)? {
            let (writer, inbox) = (Arc::clone(&self.writer), inbox.clone());
            self.blocked = Some(AbortOnDropHandle::new(tokio::spawn(async move {
                // A fault shows again in the write that follows.
                let _ = writer.writable().await;
                let _ = inbox.send(Message::Writable(conn)).await;
            })));
        }
        if self.outbox.len() > MAX_OUTBOX { Err(WriteError::Overflow) } else { Ok(()) }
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
        Ok(true)
    }

    /// Writes the last events, and gives the other end a moment to read them and hang up.
    pub(crate) async fn close(mut self) {
        let farewell = async {
            while !self.write()? {
                self.writer.writable().await?;
            }
            SockRef::from(self.writer.as_ref().as_ref()).shutdown(std::net::Shutdown::Write)?;
            (&mut self.reader).await.map_err(io::Error::other)
        };
        // However that ends, the socket is closed now.
        let _ = timeout(LINGER, farewell).await;
    }
}
