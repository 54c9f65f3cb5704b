//! The server of inarow. It pairs players, seats the bot, referees, keeps the clocks and stores
//! every game, for clients on sockets and for clients in its own process.
//!
//! ```
//! use inarow_protocol::v2::{Event, Hello, VERSION};
//! use inarow_server::{Config, Server};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), inarow_server::StartError> {
//! let server = Server::start(Config::default()).await?;
//! let mut link = server.link();
//! link.send(Hello::new(VERSION, "ada").into());
//! assert!(matches!(link.recv().await, Some(Event::Welcome(_))));
//! server.stop().await;
//! # Ok(())
//! # }
//! ```

mod bots;
mod certificate;
mod club;
mod coach;
mod config;
mod conn;
#[doc(hidden)]
pub mod console;
mod driver;
mod figures;
mod hub;
mod identity;
mod lan;
mod limits;
mod metrics;
mod page;
mod qr;
mod rate;
mod server;
mod signal;
mod store;
mod study;
mod transport;

pub use club::{Club, default_identity, default_organiser_key};
pub use config::{Config, Flags, Storage, default_database};
pub use lan::lan_addresses;
pub use page::{BOARD_SCRIPT, BOARD_STYLE, PageAddress};
pub use qr::terminal_qr;
pub use server::{Server, StartError};
pub use signal::stop_signal;
pub use store::{Archive, Selection, StoreError};
#[doc(hidden)]
pub use study::Personal;
pub use transport::LocalLink;
