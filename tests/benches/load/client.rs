//! One connection of the load, in any of the ways in which a server can be spoken to.

use std::net::SocketAddr;

use futures_util::{SinkExt, StreamExt};
use inarow_protocol::v2::{Event, Hello, Request, VERSION};
use inarow_protocol::wire::{Codec, Encoding};
use inarow_tests::ServerProcess;
use serde::Serialize;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

#[derive(Clone, Copy)]
pub enum Wire {
    Version1(Encoding),
    Version2(Encoding),
    WebSocket,
}

/// What the last release speaks too.
pub const BINCODE: Wire = Wire::Version1(Encoding::Bincode);

pub fn encoded(encoding: Encoding, messages: impl IntoIterator<Item: Serialize>) -> BytesMut {
    let mut bytes = BytesMut::new();
    messages.into_iter().for_each(|one| Codec::client(encoding).encode(one, &mut bytes).unwrap());
    bytes
}

enum Stream {
    Tcp(TcpStream),
    Web(Box<WebSocketStream<TcpStream>>),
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
        let stream = if let Wire::WebSocket = wire {
            let small = Some(WebSocketConfig::default().read_buffer_size(1024));
            let upgrade = client_async_with_config(format!("ws://{address}/ws"), stream, small);
            Stream::Web(Box::new(upgrade.await.expect("a WebSocket").0))
        } else {
            Stream::Tcp(stream)
        };
        Self { stream, wire, unread: BytesMut::new() }
    }

    pub async fn greeted(server: &ServerProcess, wire: Wire, name: &str) -> Self {
        let version = if let Wire::Version1(_) = wire { 1 } else { VERSION };
        Self::saying(server, wire, Hello::new(version, name)).await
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
        let bytes = match self.wire {
            Wire::Version1(encoding) => {
                encoded(encoding, requests.iter().map(|one| one.clone().into_v1().unwrap()))
            }
            Wire::Version2(encoding) => encoded(encoding, requests),
            Wire::WebSocket => encoded(Encoding::Json, requests),
        };
        match &mut self.stream {
            Stream::Tcp(stream) => stream.write_all(&bytes).await.expect("the server reads"),
            Stream::Web(socket) => {
                for line in str::from_utf8(&bytes).unwrap().lines() {
                    socket.send(line.into()).await.expect("the server reads");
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
                Stream::Web(socket) => {
                    let message = socket.next().await.expect("the server hung up");
                    if let Message::Text(text) = message.expect("the server writes") {
                        self.unread.extend_from_slice(text.as_bytes());
                        self.unread.extend_from_slice(b"\n");
                    }
                }
            }
        }
    }

    fn decode(&mut self) -> Option<Event> {
        let unread = &mut self.unread;
        let event = match self.wire {
            Wire::Version1(encoding) => {
                Codec::client(encoding).decode(unread).unwrap()?.map(Event::from)
            }
            Wire::Version2(encoding) => Codec::v2_client(encoding).decode(unread).unwrap()?,
            Wire::WebSocket => Codec::v2_client(Encoding::Json).decode(unread).unwrap()?,
        };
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
