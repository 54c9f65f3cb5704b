//! The way to a server, over TCP or inside the process.

use std::net::SocketAddr;
use std::pin::Pin;

use super::Address;
use super::error::{Cause, LinkError};
use super::tcp::Tcp;
use crate::v2::{Envelope, Event, Request};
use crate::wire::Encoding;

/// The way to a server in the same process.
pub trait Channel: Send {
    /// Hands the server a request.
    fn send(&mut self, request: Envelope<Request>);

    /// The next event, or none once the server has closed the channel. It must be cancel-safe.
    fn recv(&mut self) -> Pin<Box<dyn Future<Output = Option<Envelope<Event>>> + Send + '_>>;
}

/// A way to a server on which nothing has been said yet: see
/// [`Connection::open`](super::Connection::open).
pub struct Link {
    pub(super) transport: Transport,
    /// The server's addresses besides the one that answered.
    pub(super) others: Vec<Address>,
}

pub(super) enum Transport {
    Tcp(Box<Tcp>),
    Local(Box<dyn Channel>),
}

impl Link {
    /// Connects with TLS, to whichever of the host's IP addresses answers first.
    pub async fn connect(address: &Address) -> Result<Self, LinkError> {
        Self::connect_any(address, &[]).await
    }

    /// Connects to a server that has several addresses, of which some may be dead.
    pub async fn connect_any(best: &Address, others: &[Address]) -> Result<Self, LinkError> {
        let tcp = Tcp::connect(best, others).await?;
        let pinned = |other: &Address| Address { security: tcp.address.security, ..other.clone() };
        let others = [best].into_iter().chain(others).map(pinned);
        Ok(Self {
            others: others.filter(|other| *other != tcp.address).collect(),
            transport: Transport::Tcp(Box::new(tcp)),
        })
    }

    /// A link with no socket.
    pub fn local(channel: impl Channel + 'static) -> Self {
        Self { transport: Transport::Local(Box::new(channel)), others: Vec::new() }
    }

    /// Speaks this encoding over TCP, in place of bincode.
    #[must_use]
    pub fn with_encoding(mut self, encoding: Encoding) -> Self {
        if let Transport::Tcp(tcp) = &mut self.transport {
            tcp.set_encoding(encoding);
        }
        self
    }

    /// The IP address and port that answered; none inside the process.
    pub fn peer(&self) -> Option<SocketAddr> {
        self.tcp().map(|tcp| tcp.peer)
    }

    /// The address that answered, with the fingerprint that it showed; none inside the process.
    pub fn address(&self) -> Option<&Address> {
        self.tcp().map(|tcp| &tcp.address)
    }

    pub(super) fn tcp(&self) -> Option<&Tcp> {
        if let Transport::Tcp(tcp) = &self.transport { Some(tcp) } else { None }
    }

    /// The other end, as a message names it.
    pub(super) fn place(&self) -> String {
        self.tcp().map_or_else(|| "the built-in server".into(), |tcp| tcp.address.to_string())
    }

    pub(super) fn error(&self, cause: Cause) -> LinkError {
        LinkError { place: self.place(), cause }
    }

    /// A failure is left for [`Link::recv`] to find, after the server's last words.
    pub(super) async fn send(&mut self, request: Envelope<Request>) {
        match &mut self.transport {
            Transport::Tcp(tcp) => drop(tcp.send(request).await),
            Transport::Local(channel) => channel.send(request),
        }
    }

    /// The next event that we know, made printable; cancel-safe.
    pub(super) async fn recv(&mut self) -> Result<Envelope<Event>, LinkError> {
        loop {
            let event = match &mut self.transport {
                Transport::Tcp(tcp) => tcp.recv().await,
                Transport::Local(channel) => channel.recv().await.ok_or(Cause::Closed),
            };
            let Envelope { id, message } = event.map_err(|cause| self.error(cause))?;
            // An unknown event that answers a request is passed on, since someone waits for it.
            if id.is_some() || !matches!(message, Event::Unknown) {
                return Ok(Envelope::new(id, message.printable()));
            }
        }
    }
}
