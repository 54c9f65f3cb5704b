//! What the driver is told, by sockets, local links, the bot's threads and the server's owner.

use bytes::Bytes;
use tokio::sync::{mpsc, oneshot};

use super::seal::{Seal, Share};
use super::{Dialect, Outlet};
use crate::figures::Figures;
use crate::hub::{ConnId, Input, Origin};

#[derive(Debug)]
pub(crate) enum Message {
    Input(Input),
    /// A transport has a new connection. It comes before anything else about it.
    Opened(ConnId, Origin, Box<dyn Outlet>),
    /// The connection has shown what it speaks.
    Speaks(ConnId, Dialect),
    /// A WebSocket is to send this share first, and to seal its events.
    Sealed(ConnId, Share, Box<Seal>),
    /// A socket that was full may take more.
    Writable(ConnId),
    /// A WebSocket's ping, with what its pong must repeat.
    Pinged(ConnId, Bytes),
    Report(oneshot::Sender<Figures>),
    Stop,
}

/// For sockets, which wait when the driver is behind.
pub(crate) type Inbox = mpsc::Sender<Message>;

/// For senders inside the process, which are trusted and never wait.
pub(crate) type Control = mpsc::UnboundedSender<Message>;

/// The driver's figures, unless it has stopped.
pub(crate) async fn report(control: &Control) -> Option<Figures> {
    let (reply, figures) = oneshot::channel();
    control.send(Message::Report(reply)).ok()?;
    figures.await.ok()
}
