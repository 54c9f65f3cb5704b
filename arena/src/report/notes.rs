//! Warnings of where games were read otherwise than their files have them.

use std::collections::HashSet;

use crate::Control;

/// The most different notes that get a warning each.
const MAX_NOTES: usize = 10;

#[derive(Default)]
pub(super) struct Notes {
    told: HashSet<String>,
    untold: u64,
}

impl Notes {
    /// Each is told once. One that names a flag is worth telling after any number of others.
    pub(super) fn add(&mut self, note: &str, place: &str, control: &Control) {
        let most = if note.contains(" --") { 2 * MAX_NOTES } else { MAX_NOTES };
        if self.told.len() < most && self.told.insert(note.into()) {
            control.warn(format!("{place}: {note}"));
        } else {
            self.untold += 1;
        }
    }

    pub(super) fn finish(self, control: &Control) {
        if self.untold > 0 {
            control.warn(format!("such notes on further games are not shown: {}", self.untold));
        }
    }
}
