//! Record files, SGF and PSQ.

use std::fs;

use inarow_protocol::{Outcome, Reason, Record};
use tempfile::NamedTempFile;

use crate::assert_printable;
use crate::records;

thread_local!(static FILE: NamedTempFile = NamedTempFile::new().unwrap());

/// Whatever opens is printable, and opens with the same moves after an export.
pub fn check(bytes: &[u8]) {
    let open = |bytes: &[u8]| {
        FILE.with(|file| {
            fs::write(file, bytes).unwrap();
            records::open(file.path()).unwrap_or_default()
        })
    };
    for saved in open(bytes) {
        let (names, game) = (saved.names, saved.game);
        saved.notes.iter().chain([&names.x, &names.o]).for_each(assert_printable);
        let record = Record {
            game: 1,
            rules: game.rules(),
            x: names.x,
            o: names.o,
            moves: game.moves().to_vec(),
            result: saved.result.unwrap_or(Outcome::Draw),
            reason: saved.reason.unwrap_or(Reason::Abandoned),
        };
        for text in records::to_psq(&record).into_iter().chain([records::to_sgf(&record)]) {
            let again = open(text.as_bytes());
            let [again] = &again[..] else { panic!("{} games in {text:?}", again.len()) };
            assert_eq!(again.game, game, "{text:?}");
        }
    }
}
