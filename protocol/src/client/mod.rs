//! A client's connection to a server. It says hello, comes back when the link breaks, and keeps a
//! copy of the game.
//!
//! It speaks TLS, and comes back only to the server that it first met. To hold that one to a
//! [`Fingerprint`] too, write it into the [`Address`].
//!
//! It skips events and fields that it does not know. [`Connection`] runs on tokio, and
//! [`BlockingConnection`] needs no runtime. `examples/bot.rs` is a whole bot.

mod address;
mod blocking;
mod connection;
mod error;
mod fingerprint;
mod greeting;
mod link;
mod mirror;
mod tcp;
mod tls;

pub use self::address::{Address, AddressError};
pub use self::blocking::BlockingConnection;
pub use self::connection::{Connection, Update};
pub use self::error::LinkError;
pub use self::fingerprint::{Fingerprint, FingerprintError};
pub use self::link::{Channel, Link};
pub use self::mirror::{Impossible, Mirror};
pub use self::tls::{crypto_provider, handshake};
