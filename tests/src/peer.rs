//! One blocking connection to a server.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};

use inarow_protocol::v2::{ErrorCode, Event, Hello, Key, Move, Request, Started, VERSION, Welcome};
use inarow_protocol::wire::{Codec, Encoding};
use inarow_protocol::{Cell, Token};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

use crate::PATIENCE;

/// A connection that sends requests and waits for events.
#[derive(Debug)]
pub struct Peer {
    stream: TcpStream,
    codec: Codec<Event>,
    unread: BytesMut,
    token: Option<Token>,
}

/// The `hello` of a player who always has the same key.
pub fn member(name: &str) -> Hello {
    Hello::new(VERSION, name).key(Key::new(format!("the long secret of {name}")))
}

/// Skips a [`Peer`]'s events up to one of this kind, and gives its body. An error is not skipped.
#[macro_export]
macro_rules! next {
    ($peer:expr, $kind:ident) => {
        $peer.until(|event| match event {
            inarow_protocol::v2::Event::$kind(body) => Some(body),
            inarow_protocol::v2::Event::Error(refusal) => panic!("{refusal:?}"),
            _ => None,
        })
    };
}

impl Peer {
    /// Connects, and says nothing yet.
    pub fn connect(address: SocketAddr, encoding: Encoding) -> Self {
        let stream = TcpStream::connect(address).expect("the server accepts");
        stream.set_nodelay(true).expect("a socket option");
        stream.set_read_timeout(Some(PATIENCE)).expect("a socket option");
        stream.set_write_timeout(Some(PATIENCE)).expect("a socket option");
        Self { stream, codec: Codec::v2_client(encoding), unread: BytesMut::new(), token: None }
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
    pub fn try_recv(&mut self) -> Option<Event> {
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
    pub fn recv(&mut self) -> Event {
        self.try_recv().expect("the server hung up")
    }

    /// Skips events until `pick` makes something of one.
    #[track_caller]
    pub fn until<T>(&mut self, mut pick: impl FnMut(Event) -> Option<T>) -> T {
        loop {
            if let Some(picked) = pick(self.recv()) {
                return picked;
            }
        }
    }

    /// Says hello, and returns the welcome.
    #[track_caller]
    pub fn hello(&mut self, hello: Hello) -> Welcome {
        self.send(hello);
        let welcome = next!(self, Welcome);
        self.token = Some(welcome.token.clone());
        welcome
    }

    /// Says hello with no key, and returns the name in the welcome.
    #[track_caller]
    pub fn hello_as(&mut self, name: &str, token: Option<Token>) -> String {
        self.hello(Hello::new(VERSION, name).token(token)).name
    }

    /// Sends a request.
    #[track_caller]
    pub fn send(&mut self, request: impl Into<Request>) {
        self.try_send(request).expect("the server reads");
    }

    /// Sends a request to a server that may be gone.
    pub fn try_send(&mut self, request: impl Into<Request>) -> io::Result<()> {
        let mut bytes = BytesMut::new();
        self.codec.encode(request.into(), &mut bytes).map_err(io::Error::other)?;
        self.stream.write_all(&bytes)
    }

    /// Every event that the server has had for it so far.
    #[track_caller]
    pub fn news(&mut self) -> Vec<Event> {
        self.send(Request::Ping);
        std::iter::repeat_with(|| self.recv()).take_while(|event| *event != Event::Pong).collect()
    }

    /// Sends a request that must be refused, and returns why.
    #[track_caller]
    pub fn refused(&mut self, request: impl Into<Request>) -> ErrorCode {
        self.send(request);
        let news = self.news();
        let code = news.iter().find_map(|event| match event {
            Event::Error(refusal) => Some(refusal.code),
            _ => None,
        });
        code.unwrap_or_else(|| panic!("no refusal among {news:?}"))
    }

    /// The `started` that comes next, after a `waiting` or not.
    #[track_caller]
    pub fn started(&mut self) -> Started {
        self.until(|event| match event {
            Event::Started(started) => Some(started),
            Event::Waiting(_) => None,
            other => panic!("expected a game, got {other:?}"),
        })
    }

    /// The code of the error that comes next.
    #[track_caller]
    pub fn error(&mut self) -> ErrorCode {
        match self.recv() {
            Event::Error(refusal) => refusal.code,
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
        players[index % 2].send(Move::new(played));
        for player in &mut players {
            let event = player.recv();
            assert!(matches!(event, Event::Moved(ref moved) if moved.cell == played), "{event:?}");
        }
    }
}
