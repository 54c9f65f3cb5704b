//! A link over TCP: connecting, and noticing when the server falls silent.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::{SinkExt, StreamExt, future};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_rustls::client::TlsStream;
use tokio_util::codec::Framed;
use tokio_util::either::Either;

use super::address::Security;
use super::error::{Cause, LinkError};
use super::{Address, tls};
use crate::v2::{Envelope, Event, Request};
use crate::wire::{Codec, Encoding, EnvelopeCodec, WireError};

const CONNECT_WITHIN: Duration = Duration::from_secs(5);
/// The head start that each address has over the next.
const STAGGER: Duration = Duration::from_millis(150);
/// A link that has been quiet for this long is sent a ping.
const PING_AFTER: Duration = Duration::from_secs(10);
/// A link is dead when nothing at all arrives within this time of a ping or a hello.
pub(super) const ANSWER_WITHIN: Duration = Duration::from_secs(15);

type Stream = Either<TlsStream<TcpStream>, TcpStream>;

pub(super) struct Tcp {
    /// Pinned to the server that answered.
    pub(super) address: Address,
    pub(super) peer: SocketAddr,
    pub(super) encoding: Encoding,
    frames: Framed<Stream, EnvelopeCodec<Event>>,
    /// When to ping, or, once `probing`, when to give up.
    deadline: Instant,
    probing: bool,
    /// Pongs that answer our own pings, and so are not passed on.
    pongs_owed: usize,
}

impl Tcp {
    /// Connects to whichever address answers first. The error is the first address's.
    ///
    /// The future is boxed so that it is compiled here, and not again in each crate that awaits it.
    pub(super) fn connect<'a>(
        first: &'a Address,
        others: &'a [Address],
    ) -> BoxFuture<'a, Result<Self, LinkError>> {
        let attempts: Vec<_> = [first].into_iter().chain(others).map(Self::connect_to).collect();
        Box::pin(first_success(attempts))
    }

    async fn connect_to(address: &Address) -> Result<Self, LinkError> {
        let error = |cause| LinkError { place: address.to_string(), cause };
        let lookup = timeout(CONNECT_WITHIN, lookup_host((address.host.as_str(), address.port)));
        let attempts: Vec<_> =
            lookup.await.into_iter().flatten().flatten().map(TcpStream::connect).collect();
        if attempts.is_empty() {
            return Err(error(Cause::UnknownHost));
        }
        let connected = timeout(CONNECT_WITHIN, first_success(attempts));
        let (stream, peer) = (connected.await.unwrap_or_else(|_| Err(ErrorKind::TimedOut.into())))
            .and_then(prepared)
            .map_err(|cause| error(Cause::Connect(cause)))?;
        let (stream, address) = secured(stream, address).await.map_err(error)?;
        let encoding = Encoding::Bincode;
        Ok(Self {
            address,
            peer,
            encoding,
            frames: Framed::with_capacity(stream, EnvelopeCodec(Codec::v2_client(encoding)), 512),
            deadline: Instant::now() + PING_AFTER,
            probing: false,
            pongs_owed: 0,
        })
    }

    /// Chooses the bytes, before anything is sent.
    pub(super) fn set_encoding(&mut self, encoding: Encoding) {
        self.encoding = encoding;
        *self.frames.codec_mut() = EnvelopeCodec(Codec::v2_client(encoding));
    }

    pub(super) async fn send(&mut self, request: Envelope<Request>) -> Result<(), Cause> {
        self.frames.start_send_unpin(request)?;
        let flush = SinkExt::<Envelope<Request>>::flush(&mut self.frames);
        Ok(timeout(ANSWER_WITHIN, flush).await.map_err(|_| Cause::Silent)??)
    }

    pub(super) async fn recv(&mut self) -> Result<Envelope<Event>, Cause> {
        loop {
            match timeout_at(self.deadline, self.frames.next()).await {
                Ok(frame) => {
                    let Envelope { id, message } = frame.ok_or(Cause::Closed)??;
                    let event = message.map_err(|bad| Cause::Garbled(bad.to_string()))?;
                    (self.deadline, self.probing) = (Instant::now() + PING_AFTER, false);
                    if id.is_some() || event != Event::Pong || self.pongs_owed == 0 {
                        return Ok(Envelope::new(id, event));
                    }
                    self.pongs_owed -= 1;
                }
                Err(_) if self.probing => return Err(Cause::Silent),
                Err(_) => {
                    (self.deadline, self.probing) = (Instant::now() + ANSWER_WITHIN, true);
                    self.pongs_owed += 1;
                    self.send(Envelope::plain(Request::Ping)).await?;
                }
            }
        }
    }
}

impl From<WireError> for Cause {
    fn from(fault: WireError) -> Self {
        match fault {
            WireError::Io(_) => Self::Closed,
            _ => Self::Garbled(fault.to_string()),
        }
    }
}

async fn secured(socket: TcpStream, address: &Address) -> Result<(Stream, Address), Cause> {
    if address.security == Security::Plain {
        return Ok((Either::Right(socket), address.clone()));
    }
    let outcome =
        timeout(ANSWER_WITHIN, tls::handshake(socket)).await.map_err(|_| Cause::Silent)?;
    let (stream, found) = outcome.map_err(|cause| match cause.kind() {
        ErrorKind::InvalidData => Cause::NoTls(cause),
        _ => Cause::Closed,
    })?;
    match address.fingerprint().filter(|&expected| expected != found) {
        Some(expected) => Err(Cause::OtherServer { expected, found }),
        None => Ok((Either::Left(stream), address.pinned(found))),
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
async fn first_success<T, E>(attempts: Vec<impl Future<Output = Result<T, E>>>) -> Result<T, E> {
    let staggered = attempts.into_iter().zip(0..).map(|(attempt, index)| {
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
