//! What both ends of an inarow connection agree on: the rules of k-in-a-row, the referee, the
//! record of a finished game, and the messages in their two encodings.
//!
//! ```
//! use inarow_protocol::{Game, Outcome, Rules, parse_moves};
//!
//! let game = Game::from_moves(Rules::TICTACTOE, &parse_moves("a1 a2 b1 b2 c1")?)?;
//! assert_eq!(game.ending().map(|ending| ending.result), Some(Outcome::X));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cell;
pub mod client;
mod clock;
mod game;
mod level;
mod move_list;
mod position;
mod record;
mod renju;
mod rules;
mod side;
mod spelling;
mod swap2;
mod symmetry;
pub mod text;
mod v1;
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
pub use renju::Foul;
pub use rules::{Rules, RulesError};
pub use side::{BySide, Side, SideError};
pub use swap2::{Swap2Choice, Swap2Step, Swap2Turn};
pub use symmetry::Symmetry;
pub use v1::version_1_can_show;
pub use v1::{
    ErrorCode, Event, GameId, GameListing, Offer, Opponent, Request, Seek, SeekListing, Standing,
    Started, Token,
};
pub use variant::Variant;

/// The version of the wire that [`Request`] and [`Event`] speak. See also [`v2::VERSION`].
pub const WIRE_VERSION: u32 = 1;

/// The port that a server listens on, and that an address without one means.
pub const DEFAULT_PORT: u16 = 7333;

/// The mDNS service type under which a LAN server is announced.
pub const MDNS_SERVICE: &str = "_inarow._tcp.local.";
