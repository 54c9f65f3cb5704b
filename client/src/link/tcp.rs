//! A link over TCP: connecting, and noticing when the other end falls silent.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt, future};
use inarow_protocol::wire::{Codec, Encoding, WireError};
use inarow_protocol::{Event, Request};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::codec::Framed;

use super::{Address, LinkError};

const CONNECT_WITHIN: Duration = Duration::from_secs(5);
/// The head start that each address has over the next.
const STAGGER: Duration = Duration::from_millis(150);
/// A link that has been quiet for this long is sent a ping...
const PING_AFTER: Duration = Duration::from_secs(10);
/// ...and is dead when nothing at all arrives within this much more.
pub(super) const ANSWER_WITHIN: Duration = Duration::from_secs(15);

pub(super) struct Tcp {
    pub(super) address: Address,
    pub(super) peer: SocketAddr,
    frames: Framed<TcpStream, Codec<Event>>,
    /// When to ping, or, once `probing`, when to give up.
    deadline: Instant,
    probing: bool,
    /// Pongs that answer our own pings, and so are not passed on.
    pongs_owed: usize,
}

impl Tcp {
    /// Connects to whichever address answers first. The error is the first address's.
    pub(super) async fn connect(first: &Address, others: &[Address]) -> Result<Self, LinkError> {
        let attempts = [first].into_iter().chain(others).map(Self::connect_to);
        first_success(attempts).await
    }

    async fn connect_to(address: &Address) -> Result<Self, LinkError> {
        let place = || address.to_string();
        let lookup = timeout(CONNECT_WITHIN, lookup_host((address.host.as_str(), address.port)));
        let sockets: Vec<_> = lookup.await.into_iter().flatten().flatten().collect();
        if sockets.is_empty() {
            return Err(LinkError::UnknownHost { place: place() });
        }
        let connected =
            timeout(CONNECT_WITHIN, first_success(sockets.iter().map(TcpStream::connect)));
        let (stream, peer) = (connected.await.unwrap_or_else(|_| Err(ErrorKind::TimedOut.into())))
            .and_then(prepared)
            .map_err(|cause| LinkError::Connect { place: place(), cause })?;
        Ok(Self {
            address: address.clone(),
            peer,
            frames: Framed::with_capacity(stream, Codec::client(Encoding::Bincode), 512),
            deadline: Instant::now() + PING_AFTER,
            probing: false,
            pongs_owed: 0,
        })
    }

    pub(super) async fn send(&mut self, request: Request) -> Result<(), LinkError> {
        self.frames.start_send_unpin(request).map_err(|fault| self.error(fault))?;
        self.flush().await
    }

    async fn flush(&mut self) -> Result<(), LinkError> {
        match timeout(ANSWER_WITHIN, SinkExt::<Request>::flush(&mut self.frames)).await {
            Ok(flushed) => flushed.map_err(|fault| self.error(fault)),
            Err(_) => Err(LinkError::Silent { place: self.address.to_string() }),
        }
    }

    pub(super) async fn recv(&mut self) -> Result<Event, LinkError> {
        loop {
            let place = |address: &Address| address.to_string();
            match timeout_at(self.deadline, self.frames.next()).await {
                Ok(Some(Ok(Ok(event)))) => {
                    (self.deadline, self.probing) = (Instant::now() + PING_AFTER, false);
                    if event != Event::Pong || self.pongs_owed == 0 {
                        return Ok(event);
                    }
                    self.pongs_owed -= 1;
                }
                Ok(Some(Ok(Err(bad)))) => {
                    let what = bad.to_string();
                    return Err(LinkError::Garbled { place: place(&self.address), what });
                }
                Ok(Some(Err(fault))) => return Err(self.error(fault)),
                Ok(None) => return Err(LinkError::Closed { place: place(&self.address) }),
                Err(_) if self.probing => {
                    return Err(LinkError::Silent { place: place(&self.address) });
                }
                Err(_) => {
                    (self.deadline, self.probing) = (Instant::now() + ANSWER_WITHIN, true);
                    self.pongs_owed += 1;
                    self.send(Request::Ping).await?;
                }
            }
        }
    }

    fn error(&self, fault: WireError) -> LinkError {
        let place = self.address.to_string();
        match fault {
            WireError::Io(_) => LinkError::Closed { place },
            _ => LinkError::Garbled { place, what: fault.to_string() },
        }
    }
}

fn prepared(stream: TcpStream) -> io::Result<(TcpStream, SocketAddr)> {
    let peer = stream.peer_addr()?;
    // Knocking again and again at a closed local port can end in a socket joined to itself.
    if stream.local_addr()? == peer {
        return Err(ErrorKind::ConnectionRefused.into());
    }
    stream.set_nodelay(true)?;
    Ok((stream, peer))
}

/// Races at least one attempt, the earlier ones with a head start. When all fail, the error is
/// the first attempt's.
async fn first_success<T, E>(
    attempts: impl Iterator<Item = impl Future<Output = Result<T, E>>>,
) -> Result<T, E> {
    let staggered = attempts.zip(0..).map(|(attempt, index)| {
        Box::pin(async move {
            if index > 0 {
                sleep(STAGGER * index).await;
            }
            attempt.await.map_err(|error| (index, error))
        })
    });
    let mut racing: Vec<_> = staggered.collect();
    let mut first_error = None;
    loop {
        let (outcome, _, rest) = future::select_all(racing).await;
        racing = rest;
        let (index, error) = match outcome {
            Ok(success) => return Ok(success),
            Err(failure) => failure,
        };
        let error = first_error.take().filter(|_| index > 0).unwrap_or(error);
        if racing.is_empty() {
            return Err(error);
        }
        first_error = Some(error);
    }
}
