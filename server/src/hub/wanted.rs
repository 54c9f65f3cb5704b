//! The names that other keys have lately asked for. One who has lost their key is among them, so
//! the organiser need not type a name to give it back.

use std::collections::VecDeque;

use crate::limits::{MAX_WANTED, WANTED_FOR};
use crate::rate::Moment;

/// The latest first.
#[derive(Debug, Default)]
pub(super) struct Wanted(VecDeque<(String, Moment)>);

impl Wanted {
    pub(super) fn add(&mut self, name: &str, now: Moment) {
        self.remove(name);
        self.0.push_front((name.into(), now));
        self.0.truncate(MAX_WANTED);
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.0.retain(|(wanted, _)| wanted != name);
    }

    pub(super) fn names(&self, now: Moment) -> Vec<String> {
        let fresh = self.0.iter().take_while(|&&(_, asked)| now < asked + WANTED_FOR);
        fresh.map(|(name, _)| name.clone()).collect()
    }
}
