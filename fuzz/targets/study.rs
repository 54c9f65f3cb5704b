//! Orders to the analysis board, one a line: a refusal changes nothing, and undo takes all back.

#![no_main]

use inarow_fuzz::assert_printable;
use inarow_protocol::Rules;
use inarow_study::{Collection, Study};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut study, games) = (Study::new(Rules::RENJU, None), Collection::default());
    let blank = study.to_sgf();
    for order in text.lines() {
        let before = (study.place(), study.to_sgf());
        if let Err(why) = study.replay(order, &games) {
            assert_printable(&why);
            assert_eq!((study.place(), study.to_sgf()), before);
        }
        let view = study.view();
        study.go_to(&view.place).unwrap();
        assert_eq!(study.view(), view);
    }
    while study.obey("undo", &games).is_ok() {}
    assert_eq!(study.to_sgf(), blank);
});
