//! The one port: frames and lines over plain sockets, and browsers.

mod browser;
mod listen;
mod reader;
mod socket;

pub(crate) use self::listen::{accept, accept_players, bind, bind_everywhere, make_room_for};
