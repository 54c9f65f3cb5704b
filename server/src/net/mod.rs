//! Sockets: listening, reading requests and writing events.

mod listen;
mod reader;
mod socket;

use std::io::{self, ErrorKind};

pub(crate) use self::listen::{accept, accept_players, bind, bind_everywhere, make_room_for};
pub(crate) use self::socket::{Socket, WriteError};
use crate::hub::Departure;

/// Whether an error means that the other end hung up, or that it cannot be reached.
pub(crate) fn departure(error: &io::Error) -> Departure {
    match error.kind() {
        ErrorKind::ConnectionReset | ErrorKind::BrokenPipe => Departure::Left,
        _ => Departure::Lost,
    }
}
