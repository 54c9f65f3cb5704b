//! The writing half of a socket, with its TLS session if it has one.

use std::io::{self, ErrorKind, IoSlice, Write};
use std::net::Shutdown;
use std::pin::Pin;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Context, Poll, ready};

use rustls::ServerConnection;
use socket2::SockRef;
use tokio::io::AsyncWrite;
use tokio::net::tcp::OwnedWriteHalf;
use tungstenite::protocol::frame::coding::CloseCode;

/// The driver writes events through it. Before there are any, the reading task writes its answers
/// to a handshake and to HTTP.
#[derive(Debug)]
pub(super) struct Writer {
    socket: OwnedWriteHalf,
    session: OnceLock<Box<Mutex<ServerConnection>>>,
    /// What a WebSocket is closed with, if the reading task has found the cause.
    pub(super) status: OnceLock<CloseCode>,
}

impl Writer {
    pub(super) fn new(socket: OwnedWriteHalf) -> Self {
        Self { socket, session: OnceLock::new(), status: OnceLock::new() }
    }

    /// Encrypts all that is written from now on.
    pub(super) fn secure(&self, session: ServerConnection) {
        self.session.get_or_init(|| Box::new(Mutex::new(session)));
    }

    pub(super) fn session(&self) -> Option<MutexGuard<'_, ServerConnection>> {
        Some(self.session.get()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Takes what there is room for. With TLS it leaves only at the next write or flush.
    pub(super) fn try_write(&self, bytes: &[u8]) -> io::Result<usize> {
        let Some(mut session) = self.session() else { return self.socket.try_write(bytes) };
        self.send_records(&mut session)?;
        session.writer().write(bytes)
    }

    pub(super) fn try_flush(&self) -> io::Result<()> {
        self.session().map_or(Ok(()), |mut session| self.send_records(&mut session))
    }

    fn send_records(&self, session: &mut ServerConnection) -> io::Result<()> {
        while session.wants_write() {
            session.write_tls(&mut Unwaiting(&self.socket))?;
        }
        Ok(())
    }

    pub(super) async fn writable(&self) -> io::Result<()> {
        self.socket.writable().await
    }

    /// Says that nothing more will be written.
    pub(super) fn shut_down(&self) -> io::Result<()> {
        if let Some(mut session) = self.session() {
            session.send_close_notify();
            self.send_records(&mut session)?;
        }
        SockRef::from(self.socket.as_ref()).shutdown(Shutdown::Write)
    }

    fn poll<T>(
        &self,
        context: &mut Context,
        attempt: impl Fn() -> io::Result<T>,
    ) -> Poll<io::Result<T>> {
        loop {
            match attempt() {
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {
                    ready!(self.socket.as_ref().poll_write_ready(context))?;
                }
                outcome => return Poll::Ready(outcome),
            }
        }
    }
}

impl AsyncWrite for &Writer {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll(context, || self.try_write(bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.poll(context, || self.try_flush())
    }

    /// It is for the driver to hang up.
    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.poll_flush(context)
    }
}

struct Unwaiting<'a>(&'a OwnedWriteHalf);

impl Write for Unwaiting<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_write(bytes)
    }

    fn write_vectored(&mut self, records: &[IoSlice]) -> io::Result<usize> {
        match records {
            // `send` costs the system less than `writev`.
            [only] => self.0.try_write(only),
            _ => self.0.try_write_vectored(records),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
