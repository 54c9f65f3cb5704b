//! The load: many clients on one thread, each moving as soon as it is its turn.

use inarow_protocol::v2::{Event, Move, Request, Seek};
use inarow_protocol::{Cell, Opponent, Rules, Side};
use inarow_tests::ServerProcess;
use tokio::task::JoinSet;

use crate::client::{BINCODE, Client, Wire};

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

/// A game of gomoku: 32 scattered stones, then X makes a line in the bottom row.
pub fn script(ply: usize) -> Cell {
    let (turn, side) = (ply as u8 / 2, ply as u8 % 2);
    let (column, row) = match turn.checked_sub(16) {
        None => (turn % 4 * 4 + side, turn / 4 * 3),
        Some(column) => (column, 14 - side),
    };
    Cell::new(column, row).unwrap()
}

/// Two clients who play each other, at the server or at the relay.
pub struct Table {
    pub players: [Client; 2],
    /// What they ask the server for. The relay is asked for nothing.
    pub seek: Option<Seek>,
}

impl Table {
    pub async fn at_server(server: &ServerProcess, wire: Wire, count: usize) -> Vec<Self> {
        let mut tables = Vec::new();
        for number in 0..count {
            let x = Client::greeted(server, wire, &format!("ada{number}")).await;
            let o = Client::greeted(server, wire, &format!("bob{number}")).await;
            let seek = Seek::new().rules(Rules::GOMOKU).opponent(Opponent::Human);
            let seek = seek.room(number.to_string());
            tables.push(Self { players: [x, o], seek: Some(seek) });
        }
        tables
    }

    pub async fn at_relay(relay: &ServerProcess, count: usize) -> Vec<Self> {
        let mut tables = Vec::new();
        let client = || Client::connect(relay.address(), BINCODE);
        for _ in 0..count {
            tables.push(Self { players: [client().await, client().await], seek: None });
        }
        tables
    }

    pub async fn sit(&mut self) {
        let Some(seek) = &self.seek else { return };
        for (player, side) in self.players.iter_mut().zip(Side::BOTH) {
            player.send(seek.clone().side(side)).await;
        }
        self.both_hear(|event| matches!(event, Event::Started(_))).await;
    }

    pub async fn resign(&mut self) {
        self.players[0].send(Request::Resign).await;
        self.both_hear(|event| matches!(event, Event::Ended(_))).await;
    }

    async fn both_hear(&mut self, wanted: fn(&Event) -> bool) {
        for player in &mut self.players {
            player.until(wanted).await;
        }
    }

    async fn play_game(&mut self) {
        self.sit().await;
        for ply in 0..PLIES {
            let request = Move::new(script(ply)).ply(ply as u16 + 1);
            self.players[ply % 2].send(request).await;
            self.both_hear(|event| matches!(event, Event::Moved(_))).await;
        }
        if self.seek.is_some() {
            self.both_hear(|event| matches!(event, Event::Ended(_))).await;
        }
    }
}

/// Starts a game at every table, in which nobody moves.
pub async fn sit(tables: &mut Vec<Table>) {
    together(tables, async |mut table| {
        table.sit().await;
        table
    })
    .await;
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
