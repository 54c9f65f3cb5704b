//! The SQLite file in which games outlive the server.

mod archive;
mod changes;
mod check;
mod checkpoint;
mod columns;
mod copy;
mod corrections;
mod deputies;
mod disk;
mod error;
mod export;
mod file;
mod finished;
mod header;
mod house;
mod identity;
mod leaf;
mod learners;
mod members;
mod playing;
mod rating_steps;
mod ratings;
mod read_only;
mod register;
mod salvage;
mod sanctions;
mod scan;
mod tournaments;
mod unheard;
mod wal;

pub use self::archive::Archive;
pub use self::error::StoreError;
pub use self::export::Selection;
pub(crate) use self::register::Store;
