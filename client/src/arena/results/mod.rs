//! From finished games to a summary: counts, Elo, and the sequential test.

mod json;
mod sample;
mod sprt;
mod table;
mod tally;

use std::io::Write;

use inarow_protocol::{BySide, Record};
use serde::{Deserialize, Serialize};

pub(super) use self::sprt::{Sprt, Verdict};
pub(super) use self::table::running_score;
pub(super) use self::tally::Tally;
use crate::records::Entry;

/// A game as a match writes it. Any other record reads as one with nothing added.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Played {
    #[serde(flatten)]
    pub(super) record: Record,
    /// The same for all games of a match, whatever shard or run played them.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub(super) match_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) seed: Option<u64>,
    /// How many of the moves were the opening.
    #[serde(default)]
    pub(super) opening: usize,
    /// Only where time limits a player, so that other games repeat byte for byte.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) time: Option<BySide<TimeUsed>>,
    /// What the loser did, in a forfeit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fault: Option<String>,
}

impl Entry for Played {
    fn record(&self) -> &Record {
        &self.record
    }
}

/// The time that a player took.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct TimeUsed {
    moves: u64,
    total_ms: f64,
    longest_ms: f64,
}

impl TimeUsed {
    pub(super) fn add_move(&mut self, time: std::time::Duration) {
        let ms = time.as_secs_f64() * 1000.0;
        self.add(Self { moves: 1, total_ms: ms, longest_ms: ms });
    }

    fn add(&mut self, other: Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.total_ms += other.total_ms;
        self.longest_ms = self.longest_ms.max(other.longest_ms);
    }

    /// To a tenth of a millisecond, which keeps a record short.
    pub(super) fn rounded(self) -> Self {
        let round = |ms: f64| (ms * 10.0).round() / 10.0;
        Self { total_ms: round(self.total_ms), longest_ms: round(self.longest_ms), ..self }
    }

    fn mean_ms(self) -> Option<f64> {
        (self.moves > 0).then(|| self.total_ms / self.moves as f64)
    }
}

/// Prints the summary on standard output.
pub(super) fn print(tally: &Tally, sprt: Option<Sprt>, as_json: bool) -> anyhow::Result<()> {
    let text = if as_json {
        json::summary(tally, sprt).to_string() + "\n"
    } else {
        table::summary(tally, sprt)
    };
    Ok(anstream::stdout().write_all(text.as_bytes())?)
}
