//! A zip or a notebook that a student has handed in.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| inarow_arena::unpack_bytes(bytes));
