//! Cells, moves, rules, clocks, levels, sides, addresses, fingerprints and codes: what is read is
//! written so that it reads alike.

#![no_main]

use std::fmt::{Debug, Display};
use std::str::FromStr;

use inarow_fuzz::assert_printable;
use inarow_protocol::client::{Address, Fingerprint};
use inarow_protocol::v2::Code;
use inarow_protocol::{Cell, Clock, Game, Level, Rules, Side, format_moves};

fn round_trip<T: FromStr<Err: Display> + Display + Debug + PartialEq>(text: &str) {
    match text.parse::<T>() {
        Ok(value) => assert_eq!(value.to_string().parse().ok(), Some(value)),
        Err(cause) => assert_printable(cause),
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    round_trip::<Cell>(text);
    round_trip::<Rules>(text);
    round_trip::<Clock>(text);
    round_trip::<Level>(text);
    round_trip::<Side>(text);
    round_trip::<Fingerprint>(text);
    round_trip::<Code>(text);
    text.parse::<Address>().err().into_iter().for_each(assert_printable);
    let wide = "12,4,4,gravity".parse().unwrap();
    for rules in [Rules::TICTACTOE, Rules::GOMOKU, Rules::CONNECT4, wide] {
        match rules.parse_moves(text) {
            Ok(moves) => {
                assert_eq!(rules.parse_moves(&format_moves(&moves)).as_ref(), Ok(&moves));
                Game::from_moves(rules, &moves).err().into_iter().for_each(assert_printable);
            }
            Err(cause) => assert_printable(cause),
        }
    }
});
