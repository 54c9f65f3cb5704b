//! The first 100 bytes of a SQLite database, as <https://sqlite.org/fileformat2.html> gives them.

use std::io::{self, Read};

pub(super) struct Header([u8; 100]);

impl Header {
    pub(super) fn read(from: &mut impl Read) -> io::Result<Self> {
        let mut bytes = [0; 100];
        from.read_exact(&mut bytes).map(|()| Self(bytes))
    }

    pub(super) fn is_blank(&self) -> bool {
        self.0 == [0; 100]
    }

    /// Whose database it is, if it is one.
    pub(super) fn application(&self) -> Option<u32> {
        self.0.starts_with(b"SQLite format 3\0").then(|| number(&self.0, 68))
    }

    /// SQLite's `user_version`.
    pub(super) fn format(&self) -> u32 {
        number(&self.0, 60)
    }

    /// SQLite's `schema_version`, which every checkpoint of ours changes.
    pub(super) fn stamp(&self) -> u32 {
        number(&self.0, 40)
    }

    /// Whether it is in WAL mode. A backup is not, until a server starts on it.
    pub(super) fn keeps_a_log(&self) -> bool {
        self.0[18] == 2
    }
}

/// The big-endian number at this place in a header.
pub(super) fn number(bytes: &[u8], at: usize) -> u32 {
    u32::from_be_bytes(std::array::from_fn(|byte| bytes[at + byte]))
}
