//! The line splitter: how the bytes are cut up does not matter.

#![no_main]

use inarow_records::{Line, Splitter};

fn lines(bytes: &[u8], piece: usize) -> Vec<Line> {
    let mut splitter = Splitter::new(16);
    bytes.chunks(piece).for_each(|piece| splitter.push(piece));
    splitter.finish();
    std::iter::from_fn(|| splitter.pop()).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = lines(bytes, usize::MAX);
    for piece in [1, 2, 13] {
        assert_eq!(lines(bytes, piece), whole);
    }
});
