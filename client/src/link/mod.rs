//! A client's connection to a server, over TCP or inside the process.

mod address;
mod error;
mod tcp;
#[cfg(test)]
mod tests;
mod tidy;

use std::net::SocketAddr;

use inarow_protocol::{Event, Request, Token, WIRE_VERSION};
use inarow_server::{LocalLink, Server};

pub(crate) use self::address::Address;
pub(crate) use self::error::LinkError;
use self::tcp::Tcp;

/// A connection. Every text that comes out of it is printable.
pub(crate) struct Link(Transport);

enum Transport {
    Tcp(Box<Tcp>),
    Local(LocalLink),
}

/// A server's answer to `hello`.
#[derive(Debug)]
pub(crate) struct Welcome {
    /// The name that others see, which may differ from the one asked for.
    pub(crate) name: String,
    pub(crate) token: Token,
}

impl Link {
    /// Connects over TCP, to whichever of the host's IP addresses answers first.
    pub(crate) async fn connect(address: &Address) -> Result<Self, LinkError> {
        Self::connect_any(address, &[]).await
    }

    /// Connects to a server that has several addresses, of which some may be dead.
    pub(crate) async fn connect_any(best: &Address, others: &[Address]) -> Result<Self, LinkError> {
        Ok(Self(Transport::Tcp(Box::new(Tcp::connect(best, others).await?))))
    }

    /// Connects to a server in this process, with no socket.
    pub(crate) fn local(server: &Server) -> Self {
        Self(Transport::Local(server.connect()))
    }

    /// The address that answered; none inside the process.
    pub(crate) fn address(&self) -> Option<&Address> {
        match &self.0 {
            Transport::Tcp(tcp) => Some(&tcp.address),
            Transport::Local(_) => None,
        }
    }

    /// The IP address and port that answered; none inside the process.
    pub(crate) fn peer(&self) -> Option<SocketAddr> {
        match &self.0 {
            Transport::Tcp(tcp) => Some(tcp.peer),
            Transport::Local(_) => None,
        }
    }

    /// The other end, as a message names it.
    pub(crate) fn place(&self) -> String {
        self.address().map_or_else(|| "the built-in server".into(), Address::to_string)
    }

    /// Opens the conversation. With the token of a held seat, `started` is the next event.
    pub(crate) async fn hello(
        &mut self,
        name: &str,
        token: Option<Token>,
    ) -> Result<Welcome, LinkError> {
        // A full server says so and hangs up without reading, so its answer outranks a failed send.
        let _ = self.send(Request::Hello { version: WIRE_VERSION, name: name.into(), token }).await;
        let place = self.place();
        let Ok(answer) = tokio::time::timeout(tcp::ANSWER_WITHIN, self.recv()).await else {
            return Err(LinkError::Silent { place });
        };
        match answer? {
            Event::Welcome { name, token, .. } => Ok(Welcome { name, token }),
            Event::Error { code, message } => Err(LinkError::Refused { place, code, message }),
            _ => Err(LinkError::Garbled { place, what: "it did not answer hello".into() }),
        }
    }

    /// Sends a request.
    pub(crate) async fn send(&mut self, request: Request) -> Result<(), LinkError> {
        match &mut self.0 {
            Transport::Tcp(tcp) => tcp.send(request).await,
            Transport::Local(link) => {
                link.send(request);
                Ok(())
            }
        }
    }

    /// The next event; cancel-safe. While it waits it pings a quiet server, and it fails after 25
    /// seconds of silence. An `error` event is an event like any other.
    pub(crate) async fn recv(&mut self) -> Result<Event, LinkError> {
        let event = match &mut self.0 {
            Transport::Tcp(tcp) => tcp.recv().await?,
            Transport::Local(link) => {
                link.recv().await.ok_or_else(|| LinkError::Closed { place: self.place() })?
            }
        };
        Ok(tidy::tidy(event))
    }
}
