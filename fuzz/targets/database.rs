//! A damaged database gives its games or an error, and comes to an end.

#![no_main]

use inarow_server::Archive;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("db");
    std::fs::write(&path, bytes).unwrap();
    if let Ok(archive) = Archive::open(&path) {
        archive.records().for_each(drop);
    }
});
