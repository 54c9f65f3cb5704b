//! Connections from inside the server's process.

use std::pin::Pin;

use inarow_protocol::client::Channel;
use inarow_protocol::{Event, Request, WIRE_VERSION, v2};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::Outlet;
use crate::hub::{ConnId, Departure, Input, Origin};
use crate::message::{Control, Message, next_conn};

/// A connection of version 2 with no socket, no encoding and no limit on its rate. In all else it
/// is like any other: it starts with `hello`, and dropping it hangs up.
#[derive(Debug)]
pub struct Link {
    conn: ConnId,
    control: Control,
    events: UnboundedReceiver<v2::Event>,
}

impl Link {
    pub(crate) fn new(control: Control) -> Self {
        let (outlet, events) = mpsc::unbounded_channel();
        let link = Self { conn: next_conn(), control, events };
        link.post(Message::Opened(link.conn, Origin::Local, Box::new(outlet)));
        link
    }

    /// Sends a request. If the server has hung up, [`recv`](Self::recv) will say so.
    pub fn send(&self, request: v2::Request) {
        self.post(Message::Input(Input::Request(self.conn, request)));
    }

    /// The next event, or `None` once the server has hung up. It is safe to cancel.
    pub async fn recv(&mut self) -> Option<v2::Event> {
        self.events.recv().await
    }

    fn post(&self, message: Message) {
        let _ = self.control.send(message);
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.post(Message::Input(Input::Closed(self.conn, Departure::Left)));
    }
}

impl Channel for Link {
    fn send(&mut self, request: v2::Request) {
        Link::send(self, request);
    }

    fn recv(&mut self) -> Pin<Box<dyn Future<Output = Option<v2::Event>> + Send + '_>> {
        Box::pin(Link::recv(self))
    }
}

impl Outlet for UnboundedSender<v2::Event> {
    /// A link that was dropped has said so.
    fn queue(&mut self, event: v2::Event) {
        let _ = self.send(event);
    }
}

/// A [`Link`] that speaks version 1.
#[derive(Debug)]
pub struct LocalLink(pub(crate) Link);

impl LocalLink {
    /// Sends a request. If the server has hung up, [`recv`](Self::recv) will say so.
    pub fn send(&self, mut request: Request) {
        // It could not hear the events of version 2.
        if let Request::Hello { version: version @ v2::VERSION, .. } = &mut request {
            *version = WIRE_VERSION;
        }
        self.0.send(request.into());
    }

    /// The next event, or `None` once the server has hung up. It is safe to cancel.
    pub async fn recv(&mut self) -> Option<Event> {
        loop {
            if let Some(event) = self.0.recv().await?.into_v1() {
                return Some(event);
            }
        }
    }
}
