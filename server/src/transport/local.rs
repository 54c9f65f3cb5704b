//! Connections from inside the server's process.

use std::pin::Pin;

use inarow_protocol::client::Channel;
use inarow_protocol::v2::{Envelope, Event, Request};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::Outlet;
use super::message::{Control, Message};
use crate::conn::next_conn;
use crate::hub::{ConnId, Departure, Input, Origin};

/// A connection with no socket, no encoding and no limit on its rate. In all else it
/// is like any other: it starts with `hello`, and dropping it hangs up.
#[derive(Debug)]
pub struct LocalLink {
    conn: ConnId,
    control: Control,
    events: UnboundedReceiver<Envelope<Event>>,
}

impl LocalLink {
    pub(crate) fn new(control: Control) -> Self {
        let (outlet, events) = mpsc::unbounded_channel();
        let link = Self { conn: next_conn(), control, events };
        link.post(Message::Opened(link.conn, Origin::Local, Box::new(outlet)));
        link
    }

    /// Sends a request. If the server has hung up, [`recv`](Self::recv) will say so.
    pub fn send(&self, request: Request) {
        self.post(Message::Input(Input::Request(self.conn, None, request)));
    }

    /// The next event, or `None` once the server has hung up. It is safe to cancel.
    pub async fn recv(&mut self) -> Option<Event> {
        Some(self.events.recv().await?.message)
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

impl Channel for LocalLink {
    fn send(&mut self, request: Envelope<Request>) {
        self.post(Message::Input(Input::Request(self.conn, request.id, request.message)));
    }

    fn recv(&mut self) -> Pin<Box<dyn Future<Output = Option<Envelope<Event>>> + Send + '_>> {
        Box::pin(self.events.recv())
    }
}

impl Outlet for UnboundedSender<Envelope<Event>> {
    /// A link that was dropped has said so.
    fn queue(&mut self, event: Envelope<Event>) {
        let _ = self.send(event);
    }
}
