//! A line of a file of positions is read, or refused in printable words.

#![no_main]

use inarow_fuzz::assert_printable;
use inarow_protocol::Rules;

libfuzzer_sys::fuzz_target!(|line: &str| {
    for rules in [Rules::TICTACTOE, Rules::RENJU] {
        inarow_records::parse_position(line, rules).err().into_iter().for_each(assert_printable);
    }
});
