//! A server that says what a test tells it to.

use futures_util::{SinkExt, StreamExt};
use inarow_protocol::client::{Address, Link};
use inarow_protocol::v2::{Event, Hello, Key, Request, Started, VERSION, Welcome};
use inarow_protocol::wire::{Codec, Encoding};
use inarow_protocol::{self as v1, Token};
use serde::de::DeserializeOwned;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::codec::Framed;

pub fn token() -> Token {
    serde_json::from_value("0123456789abcdef0123456789abcdef".into()).unwrap()
}

pub fn hello() -> Hello {
    Hello::new(VERSION, "ada").key(Key::new("k".repeat(16)))
}

pub fn welcome() -> Welcome {
    Welcome::new(VERSION, "ada", token())
}

pub struct Mock(TcpListener, Encoding);

pub struct Peer<Incoming = Request>(Framed<TcpStream, Codec<Incoming>>);

impl Mock {
    pub async fn new(encoding: Encoding) -> Self {
        Self(TcpListener::bind("127.0.0.1:0").await.unwrap(), encoding)
    }

    pub fn address(&self) -> Address {
        self.0.local_addr().unwrap().into()
    }

    pub async fn link(&self) -> Link {
        Link::connect(&self.address()).await.unwrap().with_encoding(self.1)
    }

    pub async fn accept(&self) -> Peer {
        Peer(Framed::new(self.0.accept().await.unwrap().0, Codec::v2_server(self.1)))
    }

    pub async fn welcome(&self, welcome: Welcome) -> (Peer, Hello) {
        let mut peer = self.accept().await;
        let Request::Hello(hello) = peer.next().await else { panic!("no hello") };
        peer.send(welcome).await;
        (peer, hello)
    }

    /// Hangs up on version 2, as the first release does, and holds a seat for version 1.
    pub async fn old_welcome(&self, held: Started) -> Peer<v1::Request> {
        loop {
            let mut frames = Framed::new(self.0.accept().await.unwrap().0, Codec::server(self.1));
            let code = match frames.next().await.unwrap().unwrap() {
                Ok(v1::Request::Hello { version: 1, name, .. }) => {
                    frames
                        .send(v1::Event::Welcome { version: 1, name, token: token() })
                        .await
                        .unwrap();
                    frames.send(Event::from(held).into_v1().unwrap()).await.unwrap();
                    assert_eq!(frames.next().await.unwrap().unwrap(), Ok(v1::Request::Ping));
                    frames.send(v1::Event::Pong).await.unwrap();
                    return Peer(frames);
                }
                Ok(_) => v1::ErrorCode::BadVersion,
                Err(_) => v1::ErrorCode::BadMessage,
            };
            frames.send(v1::Event::Error { code, message: "no".into() }).await.unwrap();
        }
    }
}

impl<Incoming: DeserializeOwned> Peer<Incoming> {
    pub async fn next(&mut self) -> Incoming {
        self.0.next().await.unwrap().unwrap().unwrap()
    }

    pub async fn send(&mut self, event: impl Into<Event>) {
        self.0.send(event.into()).await.unwrap();
    }

    pub async fn write(&mut self, bytes: &[u8]) {
        self.0.get_mut().write_all(bytes).await.unwrap();
    }
}
