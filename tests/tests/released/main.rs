//! The two promises to users of earlier releases: their programs compile, and their files open.
//!
//! No file in `files/` changes to make a test pass. `protocol/tests/wire` holds the bytes of the
//! messages, and `tests/browser/released.test.js` opens what the page kept.

mod first_release;
mod second_release;
mod support;
mod types;
