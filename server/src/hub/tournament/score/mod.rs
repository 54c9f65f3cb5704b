//! A tournament's table, worked out afresh from its games whenever it is wanted.

pub(super) mod bracket;
mod csv;
mod tie_breaks;

use std::cmp::Reverse;

use inarow_protocol::v2::{Format, TieBreak};

use self::bracket::Tie;
use crate::hub::{Results, SavedTournament};

/// One entrant's line of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) entrant: usize,
    /// From 1. Those whom nothing parts have the same.
    pub(super) place: u32,
    pub(super) results: Results,
    pub(super) byes: u32,
    /// In half points.
    pub(super) buchholz: u32,
    /// In quarter points.
    pub(super) sonneborn_berger: u32,
    /// The place among those with the same points, by their games against each other.
    pub(super) encounter: Option<u32>,
    pub(super) knocked_out: bool,
}

impl Line {
    pub(super) fn half_points(&self) -> u32 {
        2 * (self.results.wins + self.byes) + self.results.draws
    }

    /// The points, the Buchholz and the Sonneborn-Berger, as people read them.
    pub(super) fn figures(&self) -> [f64; 3] {
        let Self { buchholz, sonneborn_berger, .. } = *self;
        [2 * self.half_points(), 2 * buchholz, sonneborn_berger].map(|it| f64::from(it) / 4.0)
    }
}

impl SavedTournament {
    /// What parts players with the same points, in order.
    pub(super) fn tie_breaks(&self) -> &'static [TieBreak] {
        use TieBreak::*;
        match (self.head.format, self.head.plain_tie_breaks) {
            (Format::Swiss, false) => &[Buchholz, SonnebornBerger, Wins],
            (Format::Swiss, true) => &[Buchholz, SonnebornBerger, Wins, Losses],
            (Format::RoundRobin, false) => &[DirectEncounter, SonnebornBerger, Wins],
            (Format::RoundRobin, true) => &[SonnebornBerger, Wins, Losses],
            (Format::Arena, _) => &[Wins, Losses],
            _ => &[],
        }
    }

    /// Every entrant's results and byes, in the order of entry.
    pub(super) fn scores(&self) -> Vec<Line> {
        let line = |entrant: usize| Line {
            entrant,
            results: self.entries[entrant].older,
            ..Line::default()
        };
        let mut lines: Vec<_> = (0..self.entries.len()).map(line).collect();
        for pairing in &self.pairings {
            lines[pairing.x].byes += u32::from(pairing.o.is_none());
            for (entrant, half_points) in pairing.scores() {
                *lines[entrant].results.worth(half_points) += 1;
            }
        }
        lines
    }

    /// The entrants best first, without those who withdrew before they were ever paired.
    pub(super) fn table(&self) -> Vec<Line> {
        self.table_with(&self.bracket())
    }

    /// The table, for a caller who has built the bracket already.
    pub(super) fn table_with(&self, bracket: &[Tie]) -> Vec<Line> {
        let mut lines = self.scores();
        match self.head.format {
            Format::Arena => {}
            Format::Knockout => {
                for loser in bracket.iter().filter_map(Tie::loser) {
                    lines[loser].knocked_out = true;
                }
            }
            Format::Swiss if !self.head.plain_tie_breaks => tie_breaks::add_swiss(self, &mut lines),
            _ => tie_breaks::add_plain(self, &mut lines),
        }
        let paired = self.ever_paired();
        lines.retain(|line| paired[line.entrant] || !self.entries[line.entrant].withdrawn);
        if self.tie_breaks().contains(&TieBreak::DirectEncounter) {
            tie_breaks::add_direct_encounter(self, &mut lines);
        }
        lines.sort_by_cached_key(|line| (Reverse(self.merit(line)), self.seeding(line.entrant)));
        let mut place = 1;
        let may_share = !self.head.plain_tie_breaks;
        for level in
            lines.chunk_by_mut(|one, other| may_share && self.merit(one) == self.merit(other))
        {
            level.iter_mut().for_each(|line| line.place = place);
            place += level.len() as u32;
        }
        lines
    }

    /// All that decides a place. More is better.
    fn merit(&self, line: &Line) -> [i64; 5] {
        let value = |tie_break: &TieBreak| match tie_break {
            TieBreak::Buchholz => line.buchholz.into(),
            TieBreak::SonnebornBerger => line.sonneborn_berger.into(),
            TieBreak::DirectEncounter => -i64::from(line.encounter.unwrap_or_default()),
            TieBreak::Wins if self.head.plain_tie_breaks => line.results.wins.into(),
            TieBreak::Wins => (line.results.wins + line.byes).into(),
            _ => -i64::from(line.results.losses),
        };
        let first = match self.head.format {
            Format::Knockout if line.knocked_out => self.entries[line.entrant].reached,
            Format::Knockout => u32::MAX,
            _ => line.half_points(),
        };
        let mut values = [first.into()].into_iter().chain(self.tie_breaks().iter().map(value));
        std::array::from_fn(|_| values.next().unwrap_or_default())
    }

    /// Sorts those with a seed first, and the others by rating.
    pub(super) fn seeding(&self, entrant: usize) -> impl Ord + use<> {
        let entry = &self.entries[entrant];
        (entry.seed.unwrap_or(u32::MAX), Reverse(entry.rating))
    }
}

#[cfg(test)]
mod tests;
