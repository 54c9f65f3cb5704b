//! A client's connection to a server. It says hello, comes back when the link breaks, and keeps a
//! copy of the game.
//!
//! It speaks [`v2`](crate::v2), skips what it does not know, and falls back to version 1 at an
//! older server. [`Connection`] runs on tokio, and [`BlockingConnection`] needs no runtime.
//! `examples/bot.rs` is a whole bot.

mod address;
mod blocking;
mod connection;
mod error;
mod greeting;
mod link;
mod mirror;
mod tcp;

pub use self::address::{Address, AddressError};
pub use self::blocking::BlockingConnection;
pub use self::connection::{Connection, Update};
pub use self::error::{LinkError, Unsupported};
pub use self::link::{Channel, Link};
pub use self::mirror::{Impossible, Mirror};
