//! The task that turns a socket's bytes into requests, no faster than its rate allows.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use bytes::BytesMut;
use futures_util::FutureExt;
use inarow_protocol::wire::{Codec, Encoding, MAX_REQUEST};
use inarow_protocol::{ErrorCode, Request};
use tokio::io::{self, AsyncRead, AsyncReadExt};
use tokio::time::{Instant, sleep};
use tokio_util::codec::Decoder;

use super::departure;
use crate::hub::{ConnId, Departure, Input};
use crate::limits::{LISTING_COST, MAX_UNANSWERED, REQUEST_RATE};
use crate::message::{Inbox, Message};
use crate::rate::Bucket;

/// Room for any usual request. The buffer grows for a long one, and shrinks again.
const BUFFER: usize = 256;

/// The shortest rest for a socket that is over its rate.
const REST: Duration = Duration::from_millis(10);

const FOREIGN: &str = r#"this is an inarow server: use `inarow join`, or send a line like {"type":"hello","version":1,"name":"ada"}"#;

/// Reads until the other end stops. A panic closes this connection and no other.
pub(super) async fn read(conn: ConnId, stream: impl AsyncRead + Unpin, inbox: Inbox) {
    let mut reader = Reader {
        conn,
        stream,
        inbox,
        buffer: BytesMut::with_capacity(BUFFER),
        opened: Instant::now(),
        bucket: Bucket::default(),
        unanswered: 0,
        rest: None,
    };
    let how = match AssertUnwindSafe(reader.forward()).catch_unwind().await {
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
    opened: Instant,
    bucket: Bucket,
    /// Requests since the socket was last found empty.
    unanswered: u32,
    /// How long to wait before the next read.
    rest: Option<Duration>,
}

impl<Stream: AsyncRead + Unpin> Reader<Stream> {
    async fn forward(&mut self) -> io::Result<()> {
        if self.fill().await? == 0 {
            return Ok(());
        }
        if !may_open_a_message(self.buffer[0]) {
            return Box::pin(self.give_up(ErrorCode::BadMessage, FOREIGN.into())).await;
        }
        let encoding = Encoding::of_first_byte(self.buffer[0]);
        self.post(Message::Speaks(self.conn, encoding)).await;
        let mut codec = Codec::server(encoding);
        let mut drained = true;
        loop {
            let mut requests = 0;
            while let Some(decoded) = codec.decode(&mut self.buffer).transpose() {
                let Ok(request) = decoded else {
                    let message = format!("keep each request within {MAX_REQUEST} bytes");
                    return Box::pin(self.give_up(ErrorCode::TooLarge, message)).await;
                };
                let input = self
                    .vet(request.map_err(|cause| format!("{cause}; correct it and send it again")));
                self.post(Message::Input(input)).await;
                requests += 1;
            }
            // Blank lines and crumbs of a request are work too.
            if requests == 0 {
                self.charge(1);
            }
            if drained {
                self.unanswered = 0;
            }
            // Rarely awaited futures are boxed, to keep every connection's task small.
            if let Some(rest) = self.rest.take() {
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

    /// A script that waits for its answers is slowed when it is too fast, and never refused.
    fn vet(&mut self, request: Result<Request, String>) -> Input {
        let cost =
            if matches!(request, Ok(Request::List | Request::Top)) { LISTING_COST } else { 1 };
        self.unanswered = self.unanswered.saturating_add(1);
        if !self.charge(cost) && self.unanswered > MAX_UNANSWERED {
            let message = "you are sending too fast: wait for the answers before you send more";
            return Input::Unusable(self.conn, ErrorCode::TooFast, message.into());
        }
        match request {
            Ok(request) => Input::Request(self.conn, request),
            Err(cause) => Input::Unusable(self.conn, ErrorCode::BadMessage, cause),
        }
    }

    /// Says whether the rate allowed it. What is over the rate is paid for with a rest.
    fn charge(&mut self, cost: u32) -> bool {
        let Err(wait) = self.bucket.take(REQUEST_RATE, cost, self.opened.elapsed()) else {
            return true;
        };
        self.rest = Some((self.rest.unwrap_or_default() + wait).max(REST));
        false
    }

    /// Closing a socket with unread bytes resets it, which could destroy the refusal on its way.
    async fn give_up(&mut self, code: ErrorCode, message: String) -> io::Result<()> {
        self.post(Message::Input(Input::Unusable(self.conn, code, message))).await;
        io::copy(&mut self.stream, &mut io::sink()).await.map(drop)
    }

    async fn post(&mut self, message: Message) {
        // Once the driver has stopped, this task is about to be ended.
        let _ = self.inbox.send(message).await;
    }
}

/// Tells HTTP, TLS and the like at once, without waiting for a line end that may never come.
fn may_open_a_message(byte: u8) -> bool {
    const BYTE_ORDER_MARK: u8 = 0xef;
    matches!(byte, 0 | b'{' | BYTE_ORDER_MARK) || byte.is_ascii_whitespace()
}

#[cfg(test)]
mod tests {
    use std::pin::Pin;
    use std::task::{Context, Poll};

    use super::*;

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
        read(ConnId(7), Faulty, inbox).await;
        let message = messages.recv().await;
        assert!(matches!(message, Some(Message::Input(Input::Closed(ConnId(7), Departure::Lost)))));
    }
}
