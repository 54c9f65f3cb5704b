//! A line at the prompt is understood, or refused in printable words.

#![no_main]

use inarow_fuzz::assert_printable;
use inarow_protocol::Rules;

libfuzzer_sys::fuzz_target!(|line: &str| {
    for rules in [None, Some(Rules::TICTACTOE), Some(Rules::GOMOKU)] {
        inarow::parse_prompt_line(line, rules).err().into_iter().for_each(assert_printable);
    }
});
