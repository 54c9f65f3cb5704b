//! `kill -9` at random moments, while several tables play as fast as they can.

use std::collections::HashMap;
use std::sync::mpsc;
use std::thread;

use inarow_protocol::v2::{Event, Move, Request, Seek, Started};
use inarow_protocol::{Cell, Game, Rules, Side, Token};
use inarow_tests::{Home, PATIENCE, Peer, ServerProcess};

use crate::{ENCODINGS, export};

const KILLS: usize = 100;
const TABLES: u64 = 4;

/// Two people, and every move that either has seen.
struct Pair {
    room: String,
    rng: fastrand::Rng,
    tokens: [Option<Token>; 2],
    seen: HashMap<u64, Vec<Cell>>,
}

impl Pair {
    /// Connects both, and takes up their game if they have one.
    fn arrive(&mut self, server: &ServerProcess) -> ([Peer; 2], Option<Started>) {
        let mut resumed = None;
        let peers = [0, 1].map(|seat| {
            let mut peer = Peer::connect(server.address(), ENCODINGS[seat]);
            peer.hello_as(["ada", "bob"][seat], self.tokens[seat].take());
            self.tokens[seat] = peer.token();
            peer.send(Request::Ping);
            loop {
                match peer.recv() {
                    Event::Started(started) => resumed = Some(started),
                    Event::Pong => return peer,
                    _ => {}
                }
            }
        });
        (peers, resumed)
    }

    /// Plays until the server dies, and tells of each move.
    fn play(
        &mut self,
        mut peers: [Peer; 2],
        mut resumed: Option<Started>,
        moved: &mpsc::Sender<()>,
    ) -> Option<()> {
        loop {
            let started = resumed.take().or_else(|| self.seek(&mut peers))?;
            let seen = self.seen.entry(started.game.0).or_default();
            assert!(started.moves.starts_with(seen), "{started:?} has lost some of {seen:?}");
            let mut game = Game::from_moves(started.rules, &started.moves).unwrap();
            while let Some(side) = game.turn() {
                let free: Vec<Cell> = game.position().free_cells().collect();
                let cell = self.rng.choice(free).unwrap();
                peers[side as usize].try_send(Move::new(cell)).ok()?;
                game.play(cell).unwrap();
                for peer in &mut peers {
                    while !matches!(peer.try_recv()?, Event::Moved(_)) {}
                    *seen = game.moves().to_vec();
                }
                moved.send(()).unwrap();
            }
        }
    }

    fn seek(&self, peers: &mut [Peer; 2]) -> Option<Started> {
        let (rules, room) = (Rules::new(5, 5, 4).ok(), Some(self.room.clone()));
        for (peer, side) in peers.iter_mut().zip(Side::BOTH) {
            let seek = Seek::new().rules(rules).room(room.clone()).side(side);
            peer.try_send(Request::Seek(seek)).ok()?;
        }
        loop {
            if let Event::Started(started) = peers[0].try_recv()? {
                assert!(!self.seen.contains_key(&started.game.0), "a number was used twice");
                return Some(started);
            }
        }
    }
}

#[test]
fn no_move_that_was_seen_is_lost() {
    let home = Home::new();
    let mut rng = fastrand::Rng::with_seed(9);
    let pair = |number: u64| Pair {
        room: number.to_string(),
        rng: fastrand::Rng::with_seed(number),
        tokens: [None, None],
        seen: HashMap::new(),
    };
    let mut pairs: Vec<Pair> = (0..TABLES).map(pair).collect();
    for _ in 0..KILLS {
        let mut server = ServerProcess::start(&home, &[]);
        let arrivals: Vec<_> = pairs.iter_mut().map(|pair| pair.arrive(&server)).collect();
        let (moved, moves) = mpsc::channel();
        thread::scope(|scope| {
            for (pair, (peers, resumed)) in pairs.iter_mut().zip(arrivals) {
                scope.spawn(|| pair.play(peers, resumed, &moved));
            }
            let busy = (0..rng.u32(1..60)).all(|_| moves.recv_timeout(PATIENCE).is_ok());
            server.kill();
            assert!(busy);
        });
    }

    let server = ServerProcess::start(&home, &[]);
    let mut kept: HashMap<_, _> =
        export(&home, &[]).into_iter().map(|game| (game.game, game.moves)).collect();
    let unfinished = pairs.iter_mut().filter_map(|pair| pair.arrive(&server).1);
    kept.extend(unfinished.map(|started| (started.game.0, started.moves)));
    assert!(kept.len() > KILLS);
    for (game, seen) in pairs.iter().flat_map(|pair| &pair.seen) {
        assert!(kept[game].starts_with(seen), "game {game} has lost some of {seen:?}");
    }
}
