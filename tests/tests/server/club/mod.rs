//! The club, from outside. Every test runs in both encodings.

#[cfg(target_os = "linux")]
mod addresses;
mod export;
mod kill;
mod lobby;
mod names;
mod order;
mod ratings;
mod tournaments;
mod versions;

use std::fs;

use inarow_protocol::v2::{
    AboutTournament, Challenge, Challenger, CreateTournament, Ended, Format, Hello, Key, Move,
    Request, Started, Tournament, VERSION,
};
use inarow_protocol::wire::Encoding;
use inarow_protocol::{Clock, Rules, Side};
use inarow_tests::{Home, Peer, ServerProcess, cell, member, next};

use crate::ENCODINGS;

const ORGANISER: &str = "the organiser's long secret";
const X_WINS: &str = "a1 a2 b1 b2 c1";

/// A server with a database and an organiser, and the encoding that its guests speak.
struct Club {
    server: ServerProcess,
    home: Home,
    flags: Vec<&'static str>,
    encoding: Encoding,
}

impl Club {
    /// A new club for each encoding.
    fn each(flags: &[&'static str]) -> impl Iterator<Item = Self> {
        ENCODINGS.into_iter().map(move |encoding| {
            let (home, flags) = (Home::new(), [&["--organiser-key", "key"], flags].concat());
            fs::write(home.join("key"), format!("{ORGANISER}\n")).unwrap();
            Self { server: ServerProcess::start(&home, &flags), home, flags, encoding }
        })
    }

    fn kill_and_restart(&mut self) {
        self.server.kill();
        self.server = ServerProcess::start(&self.home, &self.flags);
    }

    fn connect(&self) -> Peer {
        Peer::connect(self.server.address(), self.encoding)
    }

    #[track_caller]
    fn admit(&self, hello: Hello) -> Peer {
        let mut peer = self.connect();
        peer.hello(hello);
        peer
    }

    #[track_caller]
    fn member(&self, name: &str) -> Peer {
        self.admit(member(name))
    }

    /// One with no key.
    #[track_caller]
    fn guest(&self, name: &str) -> Peer {
        self.admit(Hello::new(VERSION, name))
    }

    #[track_caller]
    fn organiser(&self) -> Peer {
        self.admit(Hello::new(VERSION, "host").key(Key::new(ORGANISER)))
    }

    #[track_caller]
    fn create(&self, terms: CreateTournament) -> AboutTournament {
        let mut organiser = self.organiser();
        organiser.send(terms);
        AboutTournament::new(next!(organiser, Tournament).tournament)
    }

    /// A member who has entered.
    #[track_caller]
    fn enter(&self, about: &AboutTournament, name: &str) -> Peer {
        let mut peer = self.member(name);
        peer.send(Request::Enter(about.clone()));
        next!(peer, Tournament);
        peer
    }

    #[track_caller]
    fn organise(&self, request: Request) {
        let mut organiser = self.organiser();
        organiser.send(request);
        next!(organiser, Tournament);
    }

    #[track_caller]
    fn tournament(&self, about: &AboutTournament) -> Tournament {
        let mut fan = self.guest("fan");
        fan.send(Request::Tournament(about.clone()));
        next!(fan, Tournament)
    }
}

fn clock() -> Clock {
    "600+0".parse().unwrap()
}

/// Tic-tac-toe, with no pause between games.
fn terms(format: Format) -> CreateTournament {
    CreateTournament::new(format).rules(Rules::TICTACTOE).clock(clock()).pause(0.0)
}

/// The challenger plays X. Gives the game as X is told of it.
#[track_caller]
fn challenge(x: &mut Peer, o: &mut Peer, terms: Challenge) -> Started {
    x.send(terms.side(Side::X));
    let from = next!(o, Challenged).from;
    o.send(Request::Accept(Challenger::new(from)));
    assert_eq!(next!(o, Started).you, Some(Side::O));
    next!(x, Started)
}

/// Plays the cells in turn, and checks that both players see each.
#[track_caller]
fn play(first: &mut Peer, second: &mut Peer, cells: &str) {
    let mut players = [first, second];
    for (index, played) in cells.split(' ').map(cell).enumerate() {
        players[index % 2].send(Move::new(played));
        players.iter_mut().for_each(|player| assert_eq!(next!(player, Moved).cell, played));
    }
}

#[track_caller]
fn finish(x: &mut Peer, o: &mut Peer, cells: &str) -> Ended {
    play(x, o, cells);
    next!(o, Ended);
    next!(x, Ended)
}
