//! The lines that show a search: as text for any manager, and as marks on Yixin-Board.

use std::time::Instant;

use inarow_engine::{Choice, Value};
use inarow_protocol::{Cell, format_moves};

use super::stones::Stones;
use crate::gomocup::{place, places};
use crate::player::score_of;

/// The bits of `INFO show_detail`. The first Yixin-Board would take a line of the second for a move.
const MARKS: u8 = 1;
const FIGURES: u8 = 2;

pub(super) struct Display<'a> {
    pub(super) board: &'a Stones,
    pub(super) detail: u8,
    pub(super) started: Instant,
    pub(super) say: &'a mut dyn FnMut(String),
}

impl Display<'_> {
    /// Shows moves, the best first. A level that gives its move no worth has nothing to show.
    pub(super) fn show(&mut self, choices: &[Choice]) {
        let Some(best) = choices.first().filter(|best| best.has_value) else { return };
        if self.detail & MARKS != 0 {
            self.mark(best, choices);
        }
        for (index, choice) in choices.iter().enumerate() {
            if self.detail & FIGURES != 0 {
                self.label(choice, index, choices.len());
            }
            self.describe(choice, (choices.len() > 1).then_some(index + 1));
        }
    }

    /// In the form that pygomo reads.
    fn describe(&mut self, choice: &Choice, rank: Option<usize>) {
        let Choice { value, line, depth, nodes, .. } = choice;
        let (value, ms) = (score_of(*value), self.started.elapsed().as_millis() as u64);
        let (longest, speed) = (line.len().max(usize::from(*depth)), nodes / ms.max(1));
        let rank = rank.map(|rank| format!(" multipv {rank}")).unwrap_or_default();
        let line = self.named(line);
        (self.say)(format!(
            "MESSAGE depth {depth}-{longest}{rank} ev {value} n {nodes} n/ms {speed} tm {ms} pv {line}"
        ));
    }

    fn named(&self, line: &[Cell]) -> String {
        format_moves(&Vec::from_iter(line.iter().map(|&cell| self.board.name(cell))))
    }

    fn mark(&mut self, best: &Choice, all: &[Choice]) {
        /// Yixin's value for a win at once.
        const WIN: i32 = 10_000;
        let value = match best.value {
            Value::Win { plies } => WIN - i32::from(plies),
            Value::Loss { plies } => i32::from(plies) - WIN,
            Value::Draw => 0,
            Value::Estimate(points) => points,
        };
        let mut marks = vec!["REFRESH".into()];
        for Choice { cell, value, .. } in all {
            let kinds =
                if let Value::Loss { .. } = value { &["LOSE"][..] } else { &["POS", "DONE"] };
            marks.extend(kinds.iter().map(|kind| format!("{kind} {}", place(*cell))));
        }
        let line = self.named(&best.line);
        marks.extend([
            format!("VAL {value}"),
            format!("PV {line}"),
            format!("BEST {}", place(best.cell)),
        ]);
        marks.iter().for_each(|mark| (self.say)(format!("MESSAGE REALTIME {mark}")));
    }

    fn label(&mut self, Choice { value, line, depth, .. }: &Choice, index: usize, count: usize) {
        let line = places(line);
        for field in [
            format!("PV {index}"),
            format!("NUMPV {count}"),
            format!("DEPTH {depth}"),
            format!("EVAL {}", score_of(*value)),
            format!("WINRATE {:.3}", value.expected_score()),
            format!("BESTLINE {line}"),
            "PV DONE".into(),
        ] {
            (self.say)(format!("INFO {field}"));
        }
    }
}
