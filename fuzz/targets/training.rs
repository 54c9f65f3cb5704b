//! The trainer's files: games that are read are written back alike, and weights are refused in
//! printable words.

#![no_main]

use inarow_engine::training::{PlayedGame, Weights, read_games};
use inarow_fuzz::assert_printable;

/// Room for any header and for no whole file, whose weights would stay in memory for good.
const WEIGHTS_START: usize = 256;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((games, length)) = read_games(bytes) {
        let written: Vec<u8> = games.iter().flat_map(PlayedGame::to_bytes).collect();
        assert_eq!(written, bytes[..length]);
    }
    let start = &bytes[..bytes.len().min(WEIGHTS_START)];
    assert_printable(Weights::from_bytes(start).err().expect("these weights are cut short"));
});
