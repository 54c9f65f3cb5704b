//! A connection from inside the server's process.

use inarow_protocol::{Event, Request};
use tokio::sync::mpsc;

use crate::hub::{ConnId, Departure, Input};
use crate::message::{Control, Message, next_conn};

/// A connection with no socket, no encoding and no limit on its rate. In all else it is like any
/// other: it starts with `hello`, and dropping it hangs up.
#[derive(Debug)]
pub struct LocalLink {
    conn: ConnId,
    control: Control,
    events: mpsc::UnboundedReceiver<Event>,
}

impl LocalLink {
    pub(crate) fn new(control: Control) -> Self {
        let (outlet, events) = mpsc::unbounded_channel();
        let link = Self { conn: next_conn(), control, events };
        link.post(Message::Linked(link.conn, outlet));
        link
    }

    /// Sends a request. If the server has hung up, [`recv`](Self::recv) will say so.
    pub fn send(&self, request: Request) {
        self.post(Message::Input(Input::Request(self.conn, request)));
    }

    /// The next event, or `None` once the server has hung up. It is safe to cancel.
    pub async fn recv(&mut self) -> Option<Event> {
        self.events.recv().await
    }

    fn post(&self, message: Message) {
        let _ = self.control.send(message);
    }
}

impl Drop for LocalLink {
    fn drop(&mut self) {
        self.post(Message::Input(Input::Closed(self.conn, Departure::Left)));
    }
}
