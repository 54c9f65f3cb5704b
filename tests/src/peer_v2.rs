//! A connection of version 2.

use std::io;
use std::net::SocketAddr;

use inarow_protocol::v2::{ErrorCode, Event, Hello, Key, Request, VERSION, Welcome};
use inarow_protocol::wire::{Codec, Encoding};

use crate::Peer;

/// A [`Peer`] that speaks version 2.
pub type PeerV2 = Peer<Event>;

/// The `hello` of a player who always has the same key.
pub fn member(name: &str) -> Hello {
    Hello::new(VERSION, name).key(Key::new(format!("the long secret of {name}")))
}

/// Skips a [`PeerV2`]'s events up to one of this kind, and gives its body. An error is not skipped.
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

impl PeerV2 {
    /// Connects, and says nothing yet.
    pub fn connect_v2(address: SocketAddr, encoding: Encoding) -> Self {
        Self::open(address, Codec::v2_client(encoding))
    }

    /// Says hello, and returns the welcome.
    #[track_caller]
    pub fn hello(&mut self, hello: Hello) -> Welcome {
        self.send(hello);
        let welcome = next!(self, Welcome);
        self.token = Some(welcome.token.clone());
        welcome
    }

    /// Sends a request.
    #[track_caller]
    pub fn send(&mut self, request: impl Into<Request>) {
        self.try_send(request).expect("the server reads");
    }

    /// Sends a request to a server that may be gone.
    pub fn try_send(&mut self, request: impl Into<Request>) -> io::Result<()> {
        self.write(request.into())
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
}
