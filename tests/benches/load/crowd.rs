//! The load: many clients on one thread, each moving as soon as it is its turn.

use std::net::SocketAddr;

use inarow_protocol::wire::{Codec, Encoding};
use inarow_protocol::{Cell, Event, Opponent, Request, Rules, Seek, Side, WIRE_VERSION};
use inarow_tests::ServerProcess;
use serde::Serialize;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

/// The length of the game that every table plays.
pub const PLIES: usize = 41;

pub fn run<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}

/// Has every member do its work at once, and puts them back.
pub async fn together<T, Work>(members: &mut Vec<T>, work: impl Fn(T) -> Work)
where
    T: Send + 'static,
    Work: Future<Output = T> + Send + 'static,
{
    *members = members.drain(..).map(work).collect::<JoinSet<_>>().join_all().await;
}

pub fn encoded(encoding: Encoding, messages: &[impl Serialize]) -> Vec<u8> {
    let mut bytes = BytesMut::new();
    messages.iter().for_each(|one| Codec::client(encoding).encode(one, &mut bytes).unwrap());
    bytes.into()
}

/// A game of gomoku: 32 scattered stones, then X makes a line in the bottom row.
pub fn script(ply: usize) -> Cell {
    let (turn, side) = (ply as u8 / 2, ply as u8 % 2);
    let (column, row) = match turn.checked_sub(16) {
        None => (turn % 4 * 4 + side, turn / 4 * 3),
        Some(column) => (column, 14 - side),
    };
    Cell::new(column, row).unwrap()
}

pub struct Client {
    stream: TcpStream,
    encoding: Encoding,
    unread: BytesMut,
}

impl Client {
    async fn connect(address: SocketAddr, encoding: Encoding) -> Self {
        let stream = TcpStream::connect(address).await.expect("the server accepts");
        stream.set_nodelay(true).unwrap();
        Self { stream, encoding, unread: BytesMut::new() }
    }

    pub async fn greeted(server: &ServerProcess, encoding: Encoding, name: &str) -> Self {
        let mut client = Self::connect(server.address(), encoding).await;
        client
            .send(&[Request::Hello { version: WIRE_VERSION, name: name.into(), token: None }])
            .await;
        client.until(|event| matches!(event, Event::Welcome { .. })).await;
        client
    }

    pub async fn send(&mut self, requests: &[Request]) {
        self.stream.write_all(&encoded(self.encoding, requests)).await.expect("the server reads");
    }

    pub async fn recv(&mut self) -> Event {
        loop {
            if let Some(event) = Codec::client(self.encoding).decode(&mut self.unread).unwrap() {
                return event.unwrap();
            }
            self.unread.reserve(512);
            let length = self.stream.read_buf(&mut self.unread).await.expect("the server writes");
            assert_ne!(length, 0, "the server hung up");
        }
    }

    /// Skips to the wanted event. No load here should ever be refused.
    pub async fn until(&mut self, wanted: fn(&Event) -> bool) {
        loop {
            match self.recv().await {
                event if wanted(&event) => return,
                Event::Error { message, .. } => panic!("the server refused: {message}"),
                _ => {}
            }
        }
    }
}

/// Two clients who play each other, at the server or at the relay.
pub struct Table {
    pub players: [Client; 2],
    /// What they ask the server for. The relay is asked for nothing.
    pub seek: Option<Seek>,
}

impl Table {
    pub async fn at_server(server: &ServerProcess, encoding: Encoding, count: usize) -> Vec<Self> {
        let mut tables = Vec::new();
        for number in 0..count {
            let x = Client::greeted(server, encoding, &format!("ada{number}")).await;
            let o = Client::greeted(server, encoding, &format!("bob{number}")).await;
            let (rules, room) = (Some(Rules::GOMOKU), Some(number.to_string()));
            let seek = Seek { rules, room, opponent: Some(Opponent::Human), ..Seek::default() };
            tables.push(Self { players: [x, o], seek: Some(seek) });
        }
        tables
    }

    pub async fn at_relay(relay: &ServerProcess, count: usize) -> Vec<Self> {
        let mut tables = Vec::new();
        let client = || Client::connect(relay.address(), Encoding::Bincode);
        for _ in 0..count {
            tables.push(Self { players: [client().await, client().await], seek: None });
        }
        tables
    }

    pub async fn sit(&mut self) {
        let Some(seek) = &self.seek else { return };
        for (player, side) in self.players.iter_mut().zip(Side::BOTH) {
            player.send(&[Request::Seek(Seek { side: Some(side), ..seek.clone() })]).await;
        }
        self.both_hear(|event| matches!(event, Event::Started(_))).await;
    }

    pub async fn resign(&mut self) {
        self.players[0].send(&[Request::Resign]).await;
        self.both_hear(|event| matches!(event, Event::Ended { .. })).await;
    }

    async fn both_hear(&mut self, wanted: fn(&Event) -> bool) {
        for player in &mut self.players {
            player.until(wanted).await;
        }
    }

    async fn play_game(&mut self) {
        self.sit().await;
        for ply in 0..PLIES {
            let request = Request::Move { cell: script(ply), ply: Some(ply as u16 + 1) };
            self.players[ply % 2].send(&[request]).await;
            self.both_hear(|event| matches!(event, Event::Moved { .. })).await;
        }
        if self.seek.is_some() {
            self.both_hear(|event| matches!(event, Event::Ended { .. })).await;
        }
    }
}

/// Plays whole games at every table at once, and returns the number of moves.
pub async fn play(tables: &mut Vec<Table>, games: usize) -> usize {
    let play = |mut table: Table| async move {
        for _ in 0..games {
            table.play_game().await;
        }
        table
    };
    together(tables, play).await;
    tables.len() * games * PLIES
}
