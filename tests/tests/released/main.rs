//! The two promises to users of release 0.1.0: their programs compile, and their files open.
//!
//! Nothing here changes to make a test pass. `protocol/tests/wire` holds the bytes of its messages.

mod stored;
mod types;
