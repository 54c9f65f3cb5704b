//! One connection of the load, in any of the ways in which a server can be spoken to.

use std::net::SocketAddr;

use futures_util::{SinkExt, StreamExt};
use inarow_protocol::client::handshake;
use inarow_protocol::v2::{Event, Hello, Request, VERSION};
use inarow_protocol::wire::{Codec, Encoding};
use inarow_tests::ServerProcess;
use serde::Serialize;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::client::TlsStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};
use tokio_util::either::Either;

use crate::seal::{Offer, Seal};

#[derive(Clone, Copy)]
pub enum Wire {
    Tcp(Encoding),
    /// Bincode, as our own clients speak it.
    Tls,
    WebSocket,
    /// As the page speaks it.
    Sealed,
}

impl Wire {
    fn encoding(self) -> Encoding {
        match self {
            Self::Tcp(encoding) => encoding,
            Self::Tls => Encoding::Bincode,
            Self::WebSocket | Self::Sealed => Encoding::Json,
        }
    }

    /// Whether the last release speaks it.
    pub fn is_released(self) -> bool {
        matches!(self, Self::Tcp(_) | Self::WebSocket)
    }
}

pub const BINCODE: Wire = Wire::Tcp(Encoding::Bincode);

pub fn encoded(encoding: Encoding, messages: impl IntoIterator<Item: Serialize>) -> BytesMut {
    let mut bytes = BytesMut::new();
    messages
        .into_iter()
        .for_each(|one| Codec::v2_client(encoding).encode(one, &mut bytes).unwrap());
    bytes
}

enum Stream {
    Tcp(Either<TcpStream, Box<TlsStream<TcpStream>>>),
    Web(Box<WebSocketStream<TcpStream>>, Option<Box<Seal>>),
}

pub struct Client {
    stream: Stream,
    wire: Wire,
    unread: BytesMut,
}

impl Client {
    pub async fn connect(address: SocketAddr, wire: Wire) -> Self {
        let stream = TcpStream::connect(address).await.expect("the server accepts");
        stream.set_nodelay(true).unwrap();
        let stream = match wire {
            Wire::Tcp(_) => Stream::Tcp(Either::Left(stream)),
            Wire::Tls => Stream::Tcp(Either::Right(handshake(stream).await.expect("TLS").0.into())),
            Wire::WebSocket | Wire::Sealed => {
                let offer = matches!(wire, Wire::Sealed).then(Offer::new);
                let url = format!("ws://{address}/ws{}", offer.as_ref().map_or("", |it| &it.query));
                let small = Some(WebSocketConfig::default().read_buffer_size(1024));
                let upgrade = client_async_with_config(url, stream, small);
                let mut socket = upgrade.await.expect("a WebSocket").0;
                let mut seal = None;
                if let Some(offer) = offer {
                    let share = socket.next().await.expect("a share").expect("a share");
                    seal = Some(offer.accept(&share.into_data()).into());
                }
                Stream::Web(socket.into(), seal)
            }
        };
        Self { stream, wire, unread: BytesMut::new() }
    }

    pub async fn greeted(server: &ServerProcess, wire: Wire, name: &str) -> Self {
        Self::saying(server, wire, Hello::new(VERSION, name)).await
    }

    pub async fn saying(server: &ServerProcess, wire: Wire, hello: Hello) -> Self {
        let mut client = Self::connect(server.address(), wire).await;
        client.send(hello).await;
        client.until(|event| matches!(event, Event::Welcome(_))).await;
        client
    }

    pub async fn send(&mut self, request: impl Into<Request>) {
        self.send_all(&[request.into()]).await;
    }

    pub async fn send_all(&mut self, requests: &[Request]) {
        let bytes = encoded(self.wire.encoding(), requests);
        match &mut self.stream {
            Stream::Tcp(stream) => stream.write_all(&bytes).await.expect("the server reads"),
            Stream::Web(socket, seal) => {
                for line in str::from_utf8(&bytes).unwrap().lines() {
                    let message =
                        seal.as_mut().map_or_else(|| line.into(), |it| it.close(line).into());
                    socket.send(message).await.expect("the server reads");
                }
            }
        }
    }

    pub async fn recv(&mut self) -> Event {
        loop {
            if let Some(event) = self.decode() {
                return event;
            }
            self.unread.reserve(512);
            match &mut self.stream {
                Stream::Tcp(stream) => {
                    let length = stream.read_buf(&mut self.unread).await;
                    assert_ne!(length.expect("the server writes"), 0, "the server hung up");
                }
                Stream::Web(socket, seal) => {
                    let message = socket.next().await.expect("the server hung up");
                    let bytes = message.expect("the server writes").into_data();
                    self.unread.extend_from_slice(&match seal {
                        Some(seal) => seal.open(bytes.into()).into(),
                        None => bytes,
                    });
                    self.unread.extend_from_slice(b"\n");
                }
            }
        }
    }

    fn decode(&mut self) -> Option<Event> {
        let event = Codec::v2_client(self.wire.encoding()).decode(&mut self.unread).unwrap()?;
        Some(event.expect("an event"))
    }

    /// Skips to the wanted event. No load here should ever be refused.
    pub async fn until(&mut self, wanted: fn(&Event) -> bool) -> Event {
        loop {
            match self.recv().await {
                event if wanted(&event) => return event,
                Event::Error(refusal) => panic!("the server refused: {}", refusal.message),
                _ => {}
            }
        }
    }
}
