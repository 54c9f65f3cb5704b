//! Where events go: the sending end of every connection, held to the limit on its backlog.

use foldhash::HashMap;

use inarow_protocol::v2::{Envelope, Event, RequestId};
use tokio_util::task::TaskTracker;

use crate::hub::{ConnId, Departure};
use crate::limits::MAX_OUTBOX;
use crate::transport::{Outlet, SharedEvent, departure};

#[derive(Debug)]
struct Entry {
    outlet: Box<dyn Outlet>,
    is_unflushed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Outlets {
    all: HashMap<ConnId, Entry>,
    unflushed: Vec<ConnId>,
    farewells: TaskTracker,
    pub(super) slow_readers: u64,
}

impl Outlets {
    pub(super) fn add(&mut self, conn: ConnId, outlet: Box<dyn Outlet>) {
        self.all.insert(conn, Entry { outlet, is_unflushed: false });
    }

    /// A connection's events go out together, at the next flush.
    pub(super) fn change(&mut self, conn: ConnId, change: impl FnOnce(&mut dyn Outlet)) {
        let Some(entry) = self.all.get_mut(&conn) else { return };
        change(entry.outlet.as_mut());
        if !std::mem::replace(&mut entry.is_unflushed, true) {
            self.unflushed.push(conn);
        }
    }

    pub(super) fn send(&mut self, conn: ConnId, id: Option<RequestId>, event: Event) {
        self.change(conn, |outlet| outlet.queue(Envelope::new(id, event)));
    }

    pub(super) fn broadcast(&mut self, conns: &[ConnId], event: Event) {
        let mut shared = SharedEvent::new(event);
        conns.iter().for_each(|&conn| self.change(conn, |outlet| outlet.queue_shared(&mut shared)));
    }

    /// Writes what each connection takes without waiting, and returns those that had to be closed.
    pub(super) fn flush(&mut self) -> Vec<(ConnId, Departure)> {
        let mut broken = Vec::new();
        for conn in self.unflushed.drain(..) {
            let Some(entry) = self.all.get_mut(&conn) else { continue };
            entry.is_unflushed = false;
            match entry.outlet.flush() {
                Ok(backlog) if backlog <= MAX_OUTBOX => continue,
                Ok(_) => {
                    tracing::warn!(%conn, "dropped a connection that does not read its events");
                    self.slow_readers += 1;
                    broken.push((conn, Departure::Lost));
                }
                Err(cause) => broken.push((conn, departure(&cause))),
            }
            self.all.remove(&conn);
        }
        broken
    }

    pub(super) fn close(&mut self, conn: ConnId) {
        if let Some(farewell) = self.all.remove(&conn).and_then(|entry| entry.outlet.close()) {
            self.farewells.spawn(farewell);
        }
    }

    /// Gives everyone this last event, and waits until the connections are closed.
    pub(super) async fn close_all(mut self, last: Event) {
        let conns: Vec<_> = self.all.keys().copied().collect();
        self.broadcast(&conns, last);
        conns.into_iter().for_each(|conn| self.close(conn));
        self.farewells.close();
        self.farewells.wait().await;
    }
}
