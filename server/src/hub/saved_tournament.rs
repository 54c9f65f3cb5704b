//! All that is stored of a tournament. Its points and places follow from that, and are not stored.

use std::collections::VecDeque;
use std::time::Duration;

use inarow_protocol::text::quoted;
use inarow_protocol::v2::{Format, Kind, Stage, Start, TournamentId};
use inarow_protocol::{Clock, GameId, Outcome, Rules, Side};

use super::ids::MemberId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SavedTournament {
    pub(crate) head: TournamentHead,
    /// In the order of entry. An entrant goes by their index here.
    pub(crate) entries: Vec<Entry>,
    /// Oldest first. Only an arena can have more than are kept here.
    pub(crate) pairings: VecDeque<Pairing>,
}

/// A tournament without its players and games.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TournamentHead {
    pub(crate) id: TournamentId,
    pub(crate) name: Option<String>,
    pub(crate) format: Format,
    pub(crate) rules: Rules,
    pub(crate) clock: Clock,
    pub(crate) start: Start,
    pub(crate) pause: Duration,
    pub(crate) rounds: Option<u32>,
    /// Whether each round waits for the organiser.
    pub(crate) manual: bool,
    /// Whether a round robin's players meet twice.
    pub(crate) double: bool,
    /// Whether it was opened with the best of another.
    pub(crate) invited: bool,
    /// Whether it began under release 0.2.0, and so keeps that one's tie-breaks and shares no place.
    pub(crate) plain_tie_breaks: bool,
    /// How much longer an arena pairs.
    pub(crate) time_left: Option<Duration>,
    pub(crate) stage: Stage,
    pub(crate) round: u32,
    /// Whether it ends with its games in progress.
    pub(crate) stopping: bool,
    pub(crate) held: bool,
    /// How often its earlier results have changed.
    pub(crate) corrections: u32,
    /// It is highest in the tournament that was last opened, began a round or finished.
    pub(crate) news: u64,
}

impl TournamentHead {
    /// What a message calls it.
    pub(crate) fn title(&self) -> String {
        self.name.as_deref().map_or_else(|| format!("tournament {}", self.id), quoted)
    }
}

/// A member in a tournament.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) member: MemberId,
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// As it was on entering, or at the start of a knockout.
    pub(crate) rating: i32,
    pub(crate) withdrawn: bool,
    /// The round that they were withdrawn for missing.
    pub(crate) missed: Option<u32>,
    /// Whether they sit the next round out.
    pub(crate) left_out: bool,
    /// Their number in a knockout, from 1.
    pub(crate) seed: Option<u32>,
    /// The latest round of a knockout that began with them in it.
    pub(crate) reached: u32,
    /// Their games in an arena that are too old to be among its kept pairings.
    pub(crate) older: Results,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Results {
    pub(crate) wins: u32,
    pub(crate) draws: u32,
    pub(crate) losses: u32,
}

impl Results {
    /// The count of the games that were worth so much.
    pub(crate) fn worth(&mut self, half_points: u32) -> &mut u32 {
        match half_points {
            0 => &mut self.losses,
            1 => &mut self.draws,
            _ => &mut self.wins,
        }
    }
}

/// A tournament's game or bye.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pairing {
    /// Its number in the tournament.
    pub(crate) serial: u64,
    pub(crate) round: u32,
    /// In swap2, the opener, whichever side they end up with.
    pub(crate) x: usize,
    pub(crate) o: Option<usize>,
    pub(crate) game: Option<GameId>,
    pub(crate) result: Option<Outcome>,
    pub(crate) over: bool,
    /// Whether it ended because a player did not show up.
    pub(crate) no_show: bool,
    pub(crate) corrected: bool,
}

impl Pairing {
    pub(crate) fn players(&self) -> impl Iterator<Item = (Side, usize)> + use<> {
        Side::BOTH.into_iter().zip([self.x].into_iter().chain(self.o))
    }

    /// Each player with their half points, if it has a result.
    pub(crate) fn scores(&self) -> impl Iterator<Item = (usize, u32)> + use<> {
        let winner = self.result.map(Outcome::winner);
        self.players().filter_map(move |(side, entrant)| {
            Some((entrant, winner?.map_or(1, |winner| 2 * u32::from(winner == side))))
        })
    }

    pub(crate) fn is_forfeit(&self) -> bool {
        self.no_show && !self.corrected
    }

    /// Whether it is a bye, or was forfeited, called off or annulled.
    pub(crate) fn is_unplayed(&self) -> bool {
        self.over && (self.result.is_none() || self.is_forfeit())
    }
}

impl SavedTournament {
    /// Counts a pairing that is not kept among the entrants' older games, or with -1 no longer.
    pub(crate) fn count_as_older(&mut self, pairing: &Pairing, times: i32) {
        for (entrant, half_points) in pairing.scores() {
            let count = self.entries[entrant].older.worth(half_points);
            *count = count.saturating_add_signed(times);
        }
    }

    /// Whether each entrant has had a game or a bye.
    pub(super) fn ever_paired(&self) -> Vec<bool> {
        let has_past = |entry: &Entry| entry.reached > 0 || entry.older != Results::default();
        let mut paired: Vec<_> = self.entries.iter().map(has_past).collect();
        for (_, entrant) in self.pairings.iter().flat_map(Pairing::players) {
            paired[entrant] = true;
        }
        paired
    }

    /// Those who have not withdrawn.
    pub(super) fn active(&self) -> Vec<usize> {
        (0..self.entries.len()).filter(|&at| !self.entries[at].withdrawn).collect()
    }

    /// Those who are to be paired in the next round.
    pub(super) fn available(&self) -> Vec<usize> {
        self.active().into_iter().filter(|&at| !self.entries[at].left_out).collect()
    }
}
