//! Reading a socket that speaks TLS. The session is the [`Writer`]'s, so that the driver can still
//! write without a task in between.

use std::future::poll_fn;
use std::io::{self, ErrorKind, Read};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use rustls::ServerConnection;
use tokio::io::{AsyncRead, AsyncWriteExt, ReadBuf};
use tokio::time::{Sleep, sleep};

use super::writer::Writer;
use crate::limits::LISTING_COST;
use crate::transport::{Gate, Handshakes};

/// The type of a handshake's record, with which every TLS connection begins.
pub(super) const FIRST_BYTE: u8 = 0x16;

/// The decrypted bytes of a stream of records.
pub(super) struct Decrypted<'a, Stream> {
    stream: Stream,
    writer: &'a Writer,
    /// Crumbs of a record, and records that hold nothing, are work that no request pays for.
    gate: Gate,
    rest: Option<Pin<Box<Sleep>>>,
}

impl<'a, Stream: AsyncRead + Unpin> Decrypted<'a, Stream> {
    pub(super) fn new(stream: Stream, writer: &'a Writer, gate: Gate) -> Self {
        Self { stream, writer, gate, rest: None }
    }

    pub(super) async fn shake_hands(&mut self, handshakes: &Handshakes) -> io::Result<()> {
        let mut session = handshakes.session()?;
        while session.is_handshaking() {
            self.charge(LISTING_COST);
            if poll_fn(|context| self.poll_records(context, &mut session)).await? == 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            let outcome;
            (outcome, session) =
                handshakes.aside(move || (session.process_new_packets(), session)).await?;
            // After a failure this is the alert that says why.
            let mut answer = Vec::new();
            while session.wants_write() {
                session.write_tls(&mut answer)?;
            }
            self.writer.write_all(&answer).await?;
            outcome.map_err(io::Error::other)?;
        }
        self.writer.secure(*session);
        Ok(())
    }

    fn charge(&mut self, cost: u32) {
        self.gate.charge(cost);
        self.rest = self.gate.take_rest().map(|rest| Box::pin(sleep(rest)));
    }

    fn poll_records(
        &mut self,
        context: &mut Context,
        session: &mut ServerConnection,
    ) -> Poll<io::Result<usize>> {
        if let Some(rest) = &mut self.rest {
            ready!(rest.as_mut().poll(context));
            self.rest = None;
        }
        match session.read_tls(&mut Polled(&mut self.stream, context)) {
            Err(cause) if cause.kind() == ErrorKind::WouldBlock => Poll::Pending,
            outcome => Poll::Ready(outcome),
        }
    }
}

impl<Stream: AsyncRead + Unpin> AsyncRead for Decrypted<'_, Stream> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        output: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let mut session = self.writer.session().ok_or(ErrorKind::NotConnected)?;
        while session.wants_read() {
            if ready!(self.poll_records(context, &mut session))? == 0 {
                return Poll::Ready(Ok(()));
            }
            if session.process_new_packets().map_err(io::Error::other)?.plaintext_bytes_to_read()
                == 0
            {
                self.charge(1);
            }
        }
        let length = session.reader().read(output.initialize_unfilled())?;
        output.advance(length);
        Poll::Ready(Ok(()))
    }
}

/// A stream as rustls reads it. After `WouldBlock` the task is woken when there is more.
struct Polled<'a, 'task, Stream>(&'a mut Stream, &'a mut Context<'task>);

impl<Stream: AsyncRead + Unpin> Read for Polled<'_, '_, Stream> {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(space);
        match Pin::new(&mut *self.0).poll_read(self.1, &mut buffer) {
            Poll::Ready(outcome) => outcome.map(|()| buffer.filled().len()),
            Poll::Pending => Err(ErrorKind::WouldBlock.into()),
        }
    }
}
