//! What sets up a match: a player on the command line, a file of players, and an opening.

#![no_main]

use inarow_arena::matches::parse_opening;
use inarow_arena::{Spec, parse_players};
use inarow_fuzz::assert_printable;
use inarow_protocol::{Game, Rules};

libfuzzer_sys::fuzz_target!(|text: &str| {
    text.parse::<Spec>().err().into_iter().for_each(assert_printable);
    // The TOML parser's errors quote the file, and are made printable where they are shown.
    drop(parse_players(text));
    for rules in [Rules::TICTACTOE, Rules::RENJU] {
        match parse_opening(text, rules) {
            Ok(moves) => assert!(Game::from_moves(rules, &moves).unwrap().ending().is_none()),
            Err(cause) => assert_printable(cause),
        }
    }
});
