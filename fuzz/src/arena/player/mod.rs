//! Players on the command line.

#[path = "../../../../client/src/arena/player/locate.rs"]
mod locate;
#[path = "../../../../client/src/arena/player/spec.rs"]
mod spec;
#[path = "../../../../client/src/arena/player/time.rs"]
mod time;

use inarow_protocol::text::MAX_NAME;

pub(super) use self::spec::MAX_THREADS;
use crate::assert_printable;

/// A player has a name that a server would take, or is refused in printable words.
pub fn check(text: &str) {
    match text.parse::<spec::Spec>() {
        Ok(spec) => {
            assert!((1..=MAX_NAME).contains(&spec.name.trim().chars().count()), "{spec:?}");
            assert_printable(spec.name);
        }
        Err(cause) => assert_printable(cause),
    }
}
