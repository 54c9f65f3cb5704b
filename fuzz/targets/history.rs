//! Whatever a file holds, a game that is added to it is the first to be read from its end.

#![no_main]

use inarow_protocol::{Outcome, Reason, Record, Rules};
use inarow_records::{Appender, newest_first};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let (rules, result, reason) = (Rules::TICTACTOE, Outcome::X, Reason::Resign);
    let (x, o, moves) = ("ada".into(), "bob".into(), Vec::new());
    let record = Record { game: 1, rules, x, o, moves, result, reason };
    let game = Appender::open(file.path()).unwrap().append_next(record.clone().into()).unwrap();
    let mut games = newest_first(file.path(), "", drop).unwrap();
    assert_eq!(games.next().unwrap().unwrap().record, Record { game, ..record });
    games.for_each(drop);
});
