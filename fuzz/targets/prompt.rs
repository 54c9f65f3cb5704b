#![no_main]

libfuzzer_sys::fuzz_target!(|line: &str| inarow_fuzz::table::check(line));
