//! One blocking connection to a server.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};

use inarow_protocol::wire::{Codec, Encoding};
use inarow_protocol::{Cell, ErrorCode, Event, Request, Started, Token, WIRE_VERSION};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

use crate::PATIENCE;

/// A connection that sends requests and waits for events, of version 1 unless it is a
/// [`PeerV2`](crate::PeerV2).
#[derive(Debug)]
pub struct Peer<Incoming = Event> {
    stream: TcpStream,
    codec: Codec<Incoming>,
    unread: BytesMut,
    pub(crate) token: Option<Token>,
}

impl<Incoming: DeserializeOwned> Peer<Incoming> {
    pub(crate) fn open(address: SocketAddr, codec: Codec<Incoming>) -> Self {
        let stream = TcpStream::connect(address).expect("the server accepts");
        stream.set_nodelay(true).expect("a socket option");
        stream.set_read_timeout(Some(PATIENCE)).expect("a socket option");
        stream.set_write_timeout(Some(PATIENCE)).expect("a socket option");
        Self { stream, codec, unread: BytesMut::new(), token: None }
    }

    pub(crate) fn write(&mut self, request: impl Serialize) -> io::Result<()> {
        let mut bytes = BytesMut::new();
        self.codec.encode(request, &mut bytes).map_err(io::Error::other)?;
        self.stream.write_all(&bytes)
    }

    /// The token from the welcome.
    pub fn token(&self) -> Option<Token> {
        self.token.clone()
    }

    /// The socket, to send bytes that are no request.
    pub fn stream(&self) -> &TcpStream {
        &self.stream
    }

    /// The next event, or `None` once the server has hung up.
    #[track_caller]
    pub fn try_recv(&mut self) -> Option<Incoming> {
        loop {
            if let Some(event) = self.codec.decode(&mut self.unread).expect("a frame") {
                return Some(event.expect("an event"));
            }
            let mut chunk = [0; 4096];
            match self.stream.read(&mut chunk) {
                Ok(0) => return None,
                Ok(length) => self.unread.extend_from_slice(&chunk[..length]),
                Err(error) if error.kind() == ErrorKind::ConnectionReset => return None,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => panic!("no event came: {error}"),
            }
        }
    }

    /// The next event.
    #[track_caller]
    pub fn recv(&mut self) -> Incoming {
        self.try_recv().expect("the server hung up")
    }

    /// Skips events until `pick` makes something of one.
    #[track_caller]
    pub fn until<T>(&mut self, mut pick: impl FnMut(Incoming) -> Option<T>) -> T {
        loop {
            if let Some(picked) = pick(self.recv()) {
                return picked;
            }
        }
    }
}

impl Peer {
    /// Connects, and says nothing yet.
    pub fn connect(address: SocketAddr, encoding: Encoding) -> Self {
        Self::open(address, Codec::client(encoding))
    }

    /// Says hello, and returns the name in the welcome.
    #[track_caller]
    pub fn hello(&mut self, name: &str, token: Option<Token>) -> String {
        self.send(Request::Hello { version: WIRE_VERSION, name: name.into(), token });
        match self.recv() {
            Event::Welcome { name, token, .. } => {
                self.token = Some(token);
                name
            }
            other => panic!("expected a welcome, got {other:?}"),
        }
    }

    /// Sends a request.
    #[track_caller]
    pub fn send(&mut self, request: Request) {
        self.try_send(request).expect("the server reads");
    }

    /// Sends a request to a server that may be gone.
    pub fn try_send(&mut self, request: Request) -> io::Result<()> {
        self.write(request)
    }

    /// The `started` that comes next, after a `waiting` or not.
    #[track_caller]
    pub fn started(&mut self) -> Started {
        self.until(|event| match event {
            Event::Started(started) => Some(started),
            Event::Waiting { .. } => None,
            other => panic!("expected a game, got {other:?}"),
        })
    }

    /// The code of the error that comes next.
    #[track_caller]
    pub fn error(&mut self) -> ErrorCode {
        match self.recv() {
            Event::Error { code, .. } => code,
            other => panic!("expected an error, got {other:?}"),
        }
    }

    /// Checks that the connection is open, and that no event is on its way.
    #[track_caller]
    pub fn expect_nothing(&mut self) {
        self.send(Request::Ping);
        assert_eq!(self.recv(), Event::Pong);
    }
}

/// The cell with this name.
#[track_caller]
pub fn cell(name: &str) -> Cell {
    name.parse().expect("a cell")
}

/// Plays the cells in turn, and checks that both players see each.
#[track_caller]
pub fn play(first: &mut Peer, second: &mut Peer, cells: &str) {
    let mut players = [first, second];
    for (index, played) in cells.split(' ').map(cell).enumerate() {
        players[index % 2].send(Request::Move { cell: played, ply: None });
        for player in &mut players {
            let event = player.recv();
            assert!(matches!(event, Event::Moved { cell, .. } if cell == played), "{event:?}");
        }
    }
}
