//! Any text as a manager's commands to our engine, and as what an engine or a script answers.

#![no_main]

use inarow_arena::brain::Session;
use inarow_arena::{read_engine_line, read_script_line};
use inarow_engine::Stop;
use inarow_fuzz::assert_printable;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let stop = Stop::default();
    stop.raise();
    let mut session = Session::new(stop.clone());
    for line in text.lines() {
        // The input may not make the search large.
        for command in ["INFO max_memory 1", "INFO thread_num 1", line] {
            session.answer(command, &stop, &mut |answer| answer.lines().for_each(assert_printable));
        }
        read_engine_line(line);
        read_script_line(line);
    }
});
