//! Every file of games: whatever opens can be replayed, and opens alike after an export.

#![no_main]

use std::io::Cursor;
use std::path::Path;

use inarow_fuzz::assert_printable;
use inarow_protocol::Reason;
use inarow_records::{SavedGame, open_source, to_psq, to_sgf};

fn open(bytes: &[u8]) -> Vec<SavedGame> {
    let games =
        open_source(Path::new("file"), Cursor::new(bytes.to_vec()), Default::default(), drop);
    games.into_iter().flatten().flatten().collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for saved in open(bytes) {
        saved.notes.iter().for_each(assert_printable);
        let game = saved.replay().unwrap();
        // A foul is left out when a file is read, and a file with no moves holds no game.
        if game.moves().is_empty() || game.ending().is_some_and(|end| end.reason == Reason::Illegal)
        {
            continue;
        }
        for text in to_psq(&saved).into_iter().chain([to_sgf(&saved, None)]) {
            let again = open(text.as_bytes());
            let [again] = &again[..] else { panic!("{} games in {text:?}", again.len()) };
            assert_eq!((again.replay().unwrap(), again.result()), (game.clone(), saved.result()));
        }
    }
});
