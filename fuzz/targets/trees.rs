//! SGF, RenLib, `.pos` and `.rif` as trees: whatever opens can be shown, and is saved without loss.

#![no_main]

use std::io::Cursor;
use std::path::Path;

use inarow_fuzz::assert_printable;
use inarow_records::open_source;
use inarow_study::{Collection, Study, picture};

fn open(name: &str, bytes: &[u8]) -> Option<Study> {
    let reader =
        open_source(Path::new(name), Cursor::new(bytes.to_vec()), Default::default(), drop);
    Study::open(&mut reader.ok()?, None, Study::MAX_BYTES, |_| {}).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for mut study in ["a.lib", "a.pos"].into_iter().filter_map(|name| open(name, bytes)) {
        study.obey("end", &Collection::default()).unwrap();
        let view = study.view();
        view.comment.iter().flat_map(|it| it.lines()).for_each(assert_printable);
        view.labels.iter().map(|it| &it.text).chain(&view.title).for_each(assert_printable);
        drop((picture::svg(&view), study.position_sgf(), study.played(&Collection::default())));
        let sgf = study.to_sgf();
        let mut again = open("a.sgf", sgf.as_bytes()).unwrap();
        again.go_to(&study.place()).unwrap();
        assert_eq!((again.view().games, again.view().stones), (view.games, view.stones), "{sgf}");
    }
});
