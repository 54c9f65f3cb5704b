//! What SGF and PSQ have no field for, as a line of their free text:
//! `opening: 3; swap2 opener: o; reason: crash; fault: it exited with status 1`.

use inarow_protocol::Reason;
use inarow_protocol::text::printable;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::StrDeserializer;

use crate::saved_game::{SavedGame, Swap2};

/// The most characters of a fault that are carried.
const MAX_FAULT: usize = 1000;

pub(crate) fn write(saved: &SavedGame) -> String {
    let reason = saved.reason().filter(|reason| !matches!(reason, Reason::Line | Reason::Full));
    let remarks = [
        saved.opening.filter(|&moves| moves > 0).map(|moves| format!("opening: {moves}")),
        saved.swap2.map(|Swap2 { opener }| format!("swap2 opener: {opener}")),
        reason.map(|reason| format!("reason: {reason:?}")),
        saved.adjudicated.then(|| "adjudicated: yes".into()),
        saved.corrected.then(|| "corrected: yes".into()),
        saved.annulled.then(|| "annulled: yes".into()),
    ];
    let remarks = remarks.into_iter().flatten().map(|remark| remark.to_lowercase());
    let fault = saved.fault.as_deref().map(|fault| format!("fault: {}", short_fault(fault)));
    remarks.chain(fault).collect::<Vec<_>>().join("; ")
}

/// Takes in the remarks, once the game has its result. Other text is ignored.
pub(crate) fn read(text: &str, saved: &mut SavedGame) {
    // The fault comes last, since it may say anything.
    let (before, fault) = text.split_once("; fault: ").unzip();
    let text = before.unwrap_or(text);
    saved.fault = fault.map(short_fault);
    for (key, value) in text.split(';').filter_map(|remark| remark.split_once(':')) {
        match (key.trim(), value.trim()) {
            ("opening", moves) => saved.opening = moves.parse().ok(),
            ("swap2 opener", side) => {
                saved.swap2 = side.parse().ok().map(|opener| Swap2 { opener })
            }
            ("adjudicated", "yes") => saved.adjudicated = true,
            ("corrected", "yes") => saved.corrected = true,
            ("annulled", "yes") => saved.annulled = true,
            ("reason", name) => {
                let name: StrDeserializer<serde::de::value::Error> = name.into_deserializer();
                if let (Some(result), Ok(reason)) = (saved.result(), Reason::deserialize(name)) {
                    saved.set_end(result, Some(reason));
                }
            }
            _ => {}
        }
    }
}

fn short_fault(fault: &str) -> String {
    printable(fault).trim().chars().take(MAX_FAULT).collect()
}
