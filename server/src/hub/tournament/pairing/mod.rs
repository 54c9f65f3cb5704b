//! Who meets whom, and who moves first, in each format but the knockout, whose bracket says so.

pub(super) mod arena;
mod round_robin;
mod sides;
mod swiss;

use inarow_protocol::v2::Format;

use self::sides::Sides;
use crate::hub::{Pairing, SavedTournament};

/// Two entrants, X first. One alone has a bye.
pub(super) type Pair = (usize, Option<usize>);

impl SavedTournament {
    /// The next round of a Swiss or a round robin, if one can be paired.
    pub(super) fn next_round(&self) -> Option<Vec<Pair>> {
        match self.head.format {
            Format::Swiss => swiss::pair(self),
            _ => round_robin::pair(self),
        }
    }

    /// The fewest rounds that are still to be paired. An arena has none.
    pub(super) fn rounds_left(&self) -> u32 {
        match self.head.format {
            Format::RoundRobin => round_robin::rounds_left(self),
            _ => self.head.rounds.unwrap_or_default().saturating_sub(self.head.round),
        }
    }

    /// The sides that each entrant has had, in the pairings that count.
    fn sides(&self, counts: impl Fn(&Pairing) -> bool) -> Vec<Sides> {
        let games = self.pairings.iter().filter(|pairing| pairing.o.is_some() && counts(pairing));
        let mut all = vec![Sides::default(); self.entries.len()];
        for (side, entrant) in games.flat_map(Pairing::players) {
            all[entrant] = all[entrant].after(side);
        }
        all
    }
}

#[cfg(test)]
mod tests;
