//! The one port: frames and lines, and browsers, each with TLS or without.

mod listen;
mod reader;
mod socket;
mod tls;
mod writer;

pub(crate) use self::listen::{accept, accept_players, bind, bind_everywhere, make_room_for};
use super::Handshakes;
use super::http::Routes;

/// What all the connections of a port share.
pub(crate) struct Port {
    pub(crate) page: Option<Routes>,
    pub(crate) handshakes: Handshakes,
}
