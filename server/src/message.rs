//! What the driver is told, by sockets, local links, the bot's threads and the server's owner.

use std::sync::atomic::{AtomicU64, Ordering};

use inarow_protocol::Event;
use inarow_protocol::wire::Encoding;
use tokio::net::TcpStream;
use tokio::sync::{mpsc, oneshot};

use crate::hub::{ConnId, Input};
use crate::metrics::Figures;

#[derive(Debug)]
pub(crate) enum Message {
    Input(Input),
    Accepted(TcpStream),
    /// The socket's first byte has told its encoding.
    Speaks(ConnId, Encoding),
    /// A socket that was full may take more.
    Writable(ConnId),
    Linked(ConnId, mpsc::UnboundedSender<Event>),
    Report(oneshot::Sender<Figures>),
    Stop,
}

/// For sockets, which wait when the driver is behind.
pub(crate) type Inbox = mpsc::Sender<Message>;

/// For senders inside the process, which are trusted and never wait.
pub(crate) type Control = mpsc::UnboundedSender<Message>;

pub(crate) fn next_conn() -> ConnId {
    static LAST: AtomicU64 = AtomicU64::new(0);
    ConnId(LAST.fetch_add(1, Ordering::Relaxed) + 1)
}

/// The driver's figures, unless it has stopped.
pub(crate) async fn report(control: &Control) -> Option<Figures> {
    let (reply, figures) = oneshot::channel();
    control.send(Message::Report(reply)).ok()?;
    figures.await.ok()
}
