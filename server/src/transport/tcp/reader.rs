//! The task that turns a socket's bytes into requests, no faster than its rate allows.

use std::io::Cursor;
use std::panic::AssertUnwindSafe;

use bytes::BytesMut;
use futures_util::FutureExt;
use inarow_protocol::v2::ErrorCode;
use inarow_protocol::wire::{Codec, Encoding};
use tokio::io::{self, AsyncRead, AsyncReadExt};
use tokio::time::sleep;

use super::Port;
use super::tls::{self, Decrypted};
use super::writer::Writer;
use crate::hub::{ConnId, Departure, Input};
use crate::limits::MAX_HTTP_REQUESTS;
use crate::transport::http::Routes;
use crate::transport::message::{Inbox, Message};
use crate::transport::{AddressRate, Dialect, Gate, Handshakes, departure, http, seal, websocket};

/// Room for any usual request. The buffer grows for a long one, and shrinks again.
const BUFFER: usize = 256;

const FOREIGN: &str = r#"this is an inarow server: use `inarow join`, or send a line like {"type":"hello","version":2,"name":"ada"}"#;

/// Reads until the other end stops. A panic closes this connection and no other.
pub(super) async fn read(
    conn: ConnId,
    stream: impl AsyncRead + Unpin + Send,
    inbox: Inbox,
    rate: Option<AddressRate>,
    port: &Port,
    writer: &Writer,
) {
    let mut reader = Reader::new(conn, stream, inbox, Gate::new(conn, rate));
    let how = match AssertUnwindSafe(reader.forward(port, writer)).catch_unwind().await {
        Ok(Ok(())) => Departure::Left,
        Ok(Err(cause)) => departure(&cause),
        Err(_) => Departure::Lost,
    };
    reader.post(Message::Input(Input::Closed(conn, how))).await;
}

struct Reader<Stream> {
    conn: ConnId,
    stream: Stream,
    inbox: Inbox,
    buffer: BytesMut,
    gate: Gate,
}

impl<Stream: AsyncRead + Unpin + Send> Reader<Stream> {
    fn new(conn: ConnId, stream: Stream, inbox: Inbox, gate: Gate) -> Self {
        Self { conn, stream, inbox, buffer: BytesMut::new(), gate }
    }

    async fn forward(&mut self, port: &Port, writer: &Writer) -> io::Result<()> {
        self.fill().await?;
        if self.buffer.first() == Some(&tls::FIRST_BYTE) {
            return Box::pin(self.forward_tls(port, writer)).await;
        }
        self.serve(port, writer).await
    }

    async fn forward_tls(&mut self, port: &Port, writer: &Writer) -> io::Result<()> {
        let first = Cursor::new(std::mem::take(&mut self.buffer));
        let mut stream = Decrypted::new(first.chain(&mut self.stream), writer, self.gate.clone());
        Box::pin(stream.shake_hands(&port.handshakes)).await?;
        let mut reader = Reader::new(self.conn, stream, self.inbox.clone(), self.gate.clone());
        reader.fill().await?;
        reader.serve(port, writer).await
    }

    /// Goes by the first bytes, which have been read.
    async fn serve(&mut self, port: &Port, writer: &Writer) -> io::Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        if let Some(page) = port.page.as_ref().filter(|_| http::may_open_a_request(&self.buffer)) {
            return Box::pin(self.serve_browser(page, &port.handshakes, writer)).await;
        }
        if !may_open_a_message(self.buffer[0]) {
            self.post(Message::Speaks(self.conn, Dialect::Plain(Encoding::Json))).await;
            let refusal = Input::Unusable(self.conn, None, ErrorCode::BadMessage, FOREIGN.into());
            return Box::pin(self.give_up(refusal)).await;
        }
        self.relay(Dialect::Plain(Encoding::of_first_byte(self.buffer[0]))).await
    }

    /// Until it is a WebSocket, the hub counts it as a connection that has yet to say hello. So the
    /// limits on connections, and on the time for a `hello`, hold for HTTP too.
    async fn serve_browser(
        &mut self,
        routes: &Routes,
        handshakes: &Handshakes,
        writer: &Writer,
    ) -> io::Result<()> {
        let conn = self.conn;
        let first = Cursor::new(std::mem::take(&mut self.buffer));
        let mut stream = io::join(first.chain(&mut self.stream), writer);
        let answer = move |request| std::future::ready(routes(&request)).boxed();
        // Boxed, so that its buffers are gone while the player stays.
        let switched = Box::pin(http::serve(&mut stream, &answer, MAX_HTTP_REQUESTS)).await;
        drop(stream);
        let Some((query, early)) = switched else {
            return Box::pin(self.give_up(Input::Closed(conn, Departure::Left))).await;
        };
        let mut incoming = None;
        if let Some(theirs) = seal::share_in(&query) {
            let agreed = Box::pin(handshakes.aside(move || seal::agree(theirs))).await?;
            let (share, [reading, writing]) = agreed.ok_or(io::ErrorKind::InvalidData)?;
            self.post(Message::Sealed(conn, share, writing)).await;
            incoming = Some(reading);
        }
        let inbox = self.inbox.clone();
        // A driver that is too far behind to hear of a ping has no time to answer it.
        let on_ping = move |payload| drop(inbox.try_send(Message::Pinged(conn, payload)));
        let lines =
            websocket::Lines::new(Cursor::new(early).chain(&mut self.stream), incoming, on_ping);
        let mut reader = Reader::new(conn, lines, self.inbox.clone(), self.gate.clone());
        let outcome = reader.relay(Dialect::WebSocket).await;
        if let Some(status) = reader.stream.status {
            writer.status.get_or_init(|| status);
        }
        match outcome {
            Err(cause) if cause.kind() == websocket::TOO_LARGE => {}
            outcome => return outcome,
        }
        Box::pin(self.give_up(self.gate.too_large())).await
    }

    async fn relay(&mut self, dialect: Dialect) -> io::Result<()> {
        let (codec, mut drained) = (Codec::v2_server(dialect.encoding()), true);
        self.post(Message::Speaks(self.conn, dialect)).await;
        loop {
            let mut requests = 0;
            while let Some(decoded) = codec.read(&mut self.buffer).transpose() {
                let Ok(request) = decoded else {
                    return Box::pin(self.give_up(self.gate.too_large())).await;
                };
                let input = self.gate.vet(request);
                self.post(Message::Input(input)).await;
                requests += 1;
            }
            // Blank lines and crumbs of a request are work too.
            if requests == 0 {
                self.gate.charge(1);
            }
            if drained {
                self.gate.note_drained();
            }
            // Rarely awaited futures are boxed, to keep every connection's task small.
            if let Some(rest) = self.gate.take_rest() {
                Box::pin(sleep(rest)).await;
            }
            if self.fill().await? == 0 {
                return Ok(());
            }
            drained = self.buffer.len() < self.buffer.capacity();
        }
    }

    async fn fill(&mut self) -> io::Result<usize> {
        if !self.buffer.is_empty() {
            self.buffer.reserve(BUFFER);
        } else if !self.buffer.try_reclaim(BUFFER) || self.buffer.capacity() > BUFFER {
            self.buffer = BytesMut::with_capacity(BUFFER);
        }
        self.stream.read_buf(&mut self.buffer).await
    }

    /// Closing a socket with unread bytes resets it, which could destroy the refusal on its way.
    async fn give_up(&mut self, refusal: Input) -> io::Result<()> {
        self.post(Message::Input(refusal)).await;
        io::copy(&mut self.stream, &mut io::sink()).await.map(drop)
    }

    async fn post(&mut self, message: Message) {
        // Once the driver has stopped, this task is about to be ended.
        let _ = self.inbox.send(message).await;
    }
}

/// Tells other protocols at once, without waiting for a line end that may never come.
fn may_open_a_message(byte: u8) -> bool {
    const BYTE_ORDER_MARK: u8 = 0xef;
    matches!(byte, 0 | b'{' | BYTE_ORDER_MARK) || byte.is_ascii_whitespace()
}

#[cfg(test)]
mod tests {
    use std::pin::Pin;
    use std::task::{Context, Poll};

    use super::*;
    use crate::identity::Identity;

    struct Faulty;

    impl AsyncRead for Faulty {
        fn poll_read(
            self: Pin<&mut Self>,
            _: &mut Context,
            _: &mut io::ReadBuf,
        ) -> Poll<io::Result<()>> {
            panic!("as the test asks")
        }
    }

    #[tokio::test]
    async fn a_panic_is_reported_as_a_lost_connection() {
        let (inbox, mut messages) = tokio::sync::mpsc::channel(1);
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let socket = tokio::net::TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let identity = Identity::of(Identity::new_key().unwrap()).unwrap();
        let port = Port { page: None, handshakes: Handshakes::new(identity.certified, None) };
        read(ConnId(7), Faulty, inbox, None, &port, &Writer::new(socket.into_split().1)).await;
        let message = messages.recv().await;
        assert!(matches!(message, Some(Message::Input(Input::Closed(ConnId(7), Departure::Lost)))));
    }
}
