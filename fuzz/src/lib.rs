//! The client's parsers, for the fuzz targets. The client exports nothing, so their files are
//! compiled again here, at the module paths that they have there.

#![allow(dead_code, unused_imports, reason = "only the parsers in these files are called")]

pub mod arena;
#[path = "../../client/src/failure.rs"]
mod failure;
pub mod games;
#[path = "../../client/src/records/mod.rs"]
mod records;
mod sparring;
pub mod table;
#[path = "../../client/src/text_file.rs"]
mod text_file;

use inarow_protocol::text::is_control;

/// Text that is shown to a person must not be able to steer their terminal.
#[track_caller]
pub fn assert_printable(text: impl ToString) {
    let text = text.to_string();
    assert!(!text.contains(is_control), "{text:?}");
}
