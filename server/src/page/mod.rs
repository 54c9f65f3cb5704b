//! The page for browsers: its files, the address that leads to it, and who may ask for it.

mod address;
mod files;
mod routes;
mod site;

pub use self::address::PageAddress;
pub use self::files::{BOARD_SCRIPT, BOARD_STYLE};
pub(crate) use self::routes::Site;
