#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| inarow_fuzz::arena::player::check(text));
