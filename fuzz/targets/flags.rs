//! The values of flags, and a line of the file of keys, are read or refused in printable words.

#![no_main]

use std::fmt::Display;
use std::str::FromStr;

use inarow_arena::matches::{Agreement, Shard};
use inarow_arena::{Sprt, millis};
use inarow_coach::Theme;
use inarow_fuzz::assert_printable;
use inarow_records::Rows;

fn read<T: FromStr<Err: Display>>(text: &str) {
    text.parse::<T>().err().into_iter().for_each(assert_printable);
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    read::<Agreement>(text);
    read::<Rows>(text);
    read::<Shard>(text);
    read::<Sprt>(text);
    read::<Theme>(text);
    millis::<1>(text).err().into_iter().for_each(assert_printable);
    // A line that was read is written back, and must then read alike.
    if let Some((server, key)) = inarow::parse_key_line(text) {
        let again = inarow::parse_key_line(&format!("{server:#} {}", key.as_str()));
        assert_eq!(again, Some((server, key)));
    }
});
