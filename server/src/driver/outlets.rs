//! Where events go: the sending end of every connection.

use std::collections::HashMap;

use inarow_protocol::Event;
use inarow_protocol::wire::Encoding;
use tokio::net::TcpStream;
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::task::TaskTracker;

use crate::hub::{ConnId, Departure};
use crate::message::Inbox;
use crate::net::{Socket, WriteError, departure};

#[derive(Debug)]
enum Outlet {
    Socket(Socket),
    Local(UnboundedSender<Event>),
}

#[derive(Debug)]
pub(super) struct Outlets {
    all: HashMap<ConnId, Outlet>,
    /// Sockets with something to write.
    unflushed: Vec<ConnId>,
    inbox: Inbox,
    farewells: TaskTracker,
    slow_readers: u64,
}

impl Outlets {
    pub(super) fn new(inbox: Inbox) -> Self {
        let farewells = TaskTracker::new();
        Self { all: HashMap::new(), unflushed: Vec::new(), inbox, farewells, slow_readers: 0 }
    }

    pub(super) fn add_socket(&mut self, conn: ConnId, stream: TcpStream) {
        self.all.insert(conn, Outlet::Socket(Socket::open(conn, stream, self.inbox.clone())));
    }

    pub(super) fn add_local(&mut self, conn: ConnId, events: UnboundedSender<Event>) {
        self.all.insert(conn, Outlet::Local(events));
    }

    pub(super) fn set_encoding(&mut self, conn: ConnId, encoding: Encoding) {
        if let Some(Outlet::Socket(socket)) = self.all.get_mut(&conn) {
            socket.set_encoding(encoding);
        }
    }

    pub(super) fn unblock(&mut self, conn: ConnId) {
        if let Some(Outlet::Socket(socket)) = self.all.get_mut(&conn) {
            socket.unblock();
            self.unflushed.push(conn);
        }
    }

    /// A socket's events go out together, at the next flush.
    pub(super) fn send(&mut self, conn: ConnId, event: Event) {
        match self.all.get_mut(&conn) {
            Some(Outlet::Socket(socket)) => {
                let first = socket.queue(&event);
                self.unflushed.extend(first.then_some(conn));
            }
            // A link that was dropped has said so.
            Some(Outlet::Local(events)) => drop(events.send(event)),
            None => {}
        }
    }

    /// Writes what each socket takes without waiting, and returns those that had to be closed.
    pub(super) fn flush(&mut self) -> Vec<(ConnId, Departure)> {
        let mut broken = Vec::new();
        for conn in self.unflushed.drain(..) {
            let Some(Outlet::Socket(socket)) = self.all.get_mut(&conn) else { continue };
            match socket.flush(conn, &self.inbox) {
                Ok(()) => continue,
                Err(WriteError::Io(cause)) => broken.push((conn, departure(&cause))),
                Err(WriteError::Overflow) => {
                    tracing::warn!(%conn, "dropped a connection that does not read its events");
                    self.slow_readers += 1;
                    broken.push((conn, Departure::Lost));
                }
            }
            self.all.remove(&conn);
        }
        broken
    }

    pub(super) fn close(&mut self, conn: ConnId) {
        if let Some(Outlet::Socket(socket)) = self.all.remove(&conn) {
            self.farewells.spawn(socket.close());
        }
    }

    /// Gives everyone this last event, and waits until the sockets are closed.
    pub(super) async fn close_all(mut self, last: &Event) {
        for conn in self.all.keys().copied().collect::<Vec<_>>() {
            self.send(conn, last.clone());
            self.close(conn);
        }
        self.farewells.close();
        self.farewells.wait().await;
    }

    pub(super) fn slow_readers(&self) -> u64 {
        self.slow_readers
    }
}
