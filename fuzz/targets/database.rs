//! A damaged database, with or without its log, gives its games or an error, and comes to an end.

#![no_main]

use inarow_server::{Archive, Selection};

/// How SQLite's log begins. In an input, it follows the database.
const LOG_START: [u8; 3] = [0x37, 0x7f, 0x06];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("db");
    let log_start = bytes.array_windows().position(|&start| start == LOG_START);
    let (database, log) = bytes.split_at(log_start.unwrap_or(bytes.len()));
    std::fs::write(&path, database).unwrap();
    if !log.is_empty() {
        std::fs::write(folder.path().join("db-wal"), log).unwrap();
    }
    if let Ok(archive) = Archive::open(&path) {
        drop(archive.export(&Selection::default(), std::io::sink()));
    }
});
