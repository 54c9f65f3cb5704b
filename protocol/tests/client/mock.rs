//! A server that says what a test tells it to.

use futures_util::{SinkExt, StreamExt};
use inarow_protocol::Token;
use inarow_protocol::client::{Address, Link};
use inarow_protocol::v2::{Event, Hello, Key, Request, VERSION, Welcome};
use inarow_protocol::wire::{Codec, Encoding};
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

pub struct Peer(Framed<TcpStream, Codec<Request>>);

impl Mock {
    pub async fn new(encoding: Encoding) -> Self {
        Self(TcpListener::bind("127.0.0.1:0").await.unwrap(), encoding)
    }

    pub fn address(&self) -> Address {
        format!("plain://{}", self.0.local_addr().unwrap()).parse().unwrap()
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
}

impl Peer {
    pub async fn next(&mut self) -> Request {
        self.0.next().await.unwrap().unwrap().unwrap()
    }

    pub async fn send(&mut self, event: impl Into<Event>) {
        self.0.send(event.into()).await.unwrap();
    }

    pub async fn write(&mut self, bytes: &[u8]) {
        self.0.get_mut().write_all(bytes).await.unwrap();
    }
}
