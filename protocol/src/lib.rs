//! What both ends of an inarow connection agree on: the rules of k-in-a-row, the messages, and
//! the record of a finished game.
//!
//! A [`Game`] holds the moves that were played under some [`Rules`], and says how it ended. A
//! [`Referee`] adds who acts next, and what they may do.
//!
//! ```
//! use inarow_protocol::{Game, Outcome, Rules, parse_moves};
//!
//! let game = Game::from_moves(Rules::TICTACTOE, &parse_moves("a1 a2 b1 b2 c1")?)?;
//! assert_eq!(game.ending().map(|ending| ending.result), Some(Outcome::X));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A client sends each [`v2::Request`] and hears each [`v2::Event`] through a connection from
//! [`client`], which keeps a copy of the game. This one plays the server's bot:
//!
//! ```no_run
//! use inarow_protocol::Opponent;
//! use inarow_protocol::client::{BlockingConnection, Update};
//! use inarow_protocol::v2::{Event, Hello, Seek, VERSION};
//!
//! let mut server = BlockingConnection::open(&"localhost".parse()?, Hello::new(VERSION, "ada"))?;
//! server.send(Seek::new().opponent(Opponent::Bot))?;
//! while !matches!(server.wait()?, Update::Event(Event::Ended(_))) {
//!     if let Some(mirror) = server.game().filter(|mirror| mirror.awaits_our_stone()) {
//!         let cell = mirror.game.position().legal_cells().next().ok_or("no move")?;
//!         server.send(mirror.move_to(cell))?;
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`wire`] turns messages into bytes and back, for a program that has sockets of its own.
//! Without the default feature `client`, the crate has no connection and needs no tokio.

mod base32;
mod cell;
#[cfg(feature = "client")]
pub mod client;
mod clock;
mod game;
mod level;
mod move_list;
mod packing;
mod position;
mod record;
mod referee;
mod renju;
mod rules;
mod side;
mod spelling;
mod start;
mod swap2;
mod symmetry;
pub mod text;
mod typed_moves;
pub mod v2;
mod variant;
pub mod wire;

pub use cell::{Cell, CellError};
pub use clock::{Clock, ClockError};
pub use game::{Ending, Game, MovesError, Outcome, Reason};
pub use level::{Level, LevelError};
pub use move_list::{format_moves, parse_moves};
pub use position::{MoveError, Position};
pub use record::Record;
pub use referee::{Action, Illegal, Referee, Taken};
pub use renju::Foul;
pub use rules::{Rules, RulesError};
pub use side::{BySide, Side, SideError};
pub use swap2::{Swap2Choice, Swap2Step, Swap2Turn};
pub use symmetry::Symmetry;
pub use v2::{GameId, Offer, Opponent, Token};
pub use variant::Variant;

/// The port that a server listens on, and that an address without one means.
pub const DEFAULT_PORT: u16 = 7333;

/// The name of the wire in a TLS handshake, by which a server tells it from a browser's HTTP.
pub const ALPN: &[u8] = b"inarow";

/// The mDNS service type under which a LAN server is announced.
pub const MDNS_SERVICE: &str = "_inarow._tcp.local.";
