#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| inarow_fuzz::arena::brain::check(bytes));
