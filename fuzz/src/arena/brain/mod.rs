//! The Gomocup protocol.

#[path = "../../../../client/src/arena/brain/session.rs"]
mod session;
#[path = "../../../../client/src/arena/brain/settings.rs"]
mod settings;

use inarow_engine::Stop;

use super::lines;
use crate::assert_printable;

/// Any bytes are taken as a manager's commands, and as an engine's moves.
pub fn check(bytes: &[u8]) {
    let stop = Stop::default();
    stop.raise();
    let mut session = session::Session::new(stop);
    for line in lines::of(bytes) {
        // The input may not make the search large.
        session.answer("INFO max_memory 1");
        session.answer("INFO thread_num 1");
        session.answer(&line).iter().flat_map(|answer| answer.lines()).for_each(assert_printable);
        if let Some(cell) = lines::numbers(&line).and_then(lines::cell) {
            assert_eq!(lines::numbers(&line), Some([cell.column(), cell.row()].map(i64::from)));
        }
    }
}
