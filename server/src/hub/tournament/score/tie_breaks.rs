//! Buchholz, Sonneborn-Berger and the direct encounter, by FIDE's tie-break regulations of March 2026.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Line;
use crate::hub::{Pairing, SavedTournament};

/// What a player made of a round of a Swiss.
#[derive(Clone, Copy, Default)]
struct Round {
    opponent: Option<usize>,
    half_points: u32,
    is_unplayed: bool,
    is_open: bool,
}

impl Round {
    const SAT_OUT: Self =
        Self { opponent: None, half_points: 0, is_unplayed: true, is_open: false };

    /// Whether the player did not turn up for it, or was not paired in it.
    fn is_missed(&self) -> bool {
        self.is_unplayed && self.half_points == 0
    }
}

/// The player's opponent, and the half points that they have from a pairing.
fn meeting(pairing: &Pairing, player: usize) -> (Option<usize>, Option<u32>) {
    let opponent = pairing.players().map(|(_, it)| it).find(|&it| it != player);
    (opponent, pairing.scores().find(|&(it, _)| it == player).map(|(_, half_points)| half_points))
}

impl Line {
    fn add_opponent(&mut self, their_half_points: u32, own_half_points: u32) {
        self.buchholz += their_half_points;
        self.sonneborn_berger += their_half_points * own_half_points;
    }
}

/// Counts each game that has a result, a forfeit too, with the opponent's points as they are.
pub(super) fn add_plain(tournament: &SavedTournament, lines: &mut [Line]) {
    for pairing in &tournament.pairings {
        for (_, player) in pairing.players() {
            if let (Some(opponent), Some(half_points)) = meeting(pairing, player) {
                let theirs = lines[opponent].half_points();
                lines[player].add_opponent(theirs, half_points);
            }
        }
    }
}

/// Article 16: a round that was not played counts as a game against a stand-in. That one has the
/// player's own points, up to those of the opponent who was paired, or else up to half of the rounds.
pub(super) fn add_swiss(tournament: &SavedTournament, lines: &mut [Line]) {
    let count = tournament.head.round;
    let mut rounds = vec![vec![Round::SAT_OUT; count as usize]; lines.len()];
    for pairing in &tournament.pairings {
        for (_, player) in pairing.players() {
            let (opponent, half_points) = meeting(pairing, player);
            let half_points = half_points.unwrap_or(if opponent.is_none() { 2 } else { 0 });
            let (is_unplayed, is_open) = (pairing.is_unplayed(), !pairing.over);
            if let Some(round) = rounds[player].get_mut((pairing.round as usize).wrapping_sub(1)) {
                *round = Round { opponent, half_points, is_unplayed, is_open };
            }
        }
    }
    // To their opponents, one who has left for good has drawn the rounds that they were not paired in.
    let adjusted = |(line, own): (&Line, &Vec<Round>)| {
        let since_leaving = own.iter().rev().take_while(|round| round.is_missed());
        line.half_points() + since_leaving.filter(|round| round.opponent.is_none()).count() as u32
    };
    let adjusted: Vec<_> = lines.iter().zip(&rounds).map(adjusted).collect();
    for (line, own) in lines.iter_mut().zip(&rounds) {
        for round in own.iter().filter(|round| !round.is_open) {
            let theirs = round.opponent.map_or(count, |opponent| adjusted[opponent]);
            let theirs = if round.is_unplayed { theirs.min(line.half_points()) } else { theirs };
            line.add_opponent(theirs, round.half_points);
        }
    }
}

/// Each player's half points against each other, and the number of those games.
type Encounters = HashMap<(usize, usize), (u32, u32)>;

/// Article 6: those with the same points are ranked by their games against each other.
pub(super) fn add_direct_encounter(tournament: &SavedTournament, lines: &mut [Line]) {
    let mut encounters = Encounters::new();
    for pairing in tournament.pairings.iter().filter(|pairing| pairing.over) {
        for (_, player) in pairing.players() {
            if let (Some(opponent), half_points) = meeting(pairing, player) {
                let (sum, games) = encounters.entry((player, opponent)).or_default();
                (*sum, *games) = (*sum + half_points.unwrap_or_default(), *games + 1);
            }
        }
    }
    let mut level: Vec<&mut Line> = lines.iter_mut().collect();
    level.sort_by_key(|line| line.half_points());
    for group in level.chunk_by_mut(|one, other| one.half_points() == other.half_points()) {
        part(group, 1, &encounters);
    }
}

/// Gives the group places from `first` on, if its games part it. Those who stay level are ranked
/// again, by their games among themselves alone.
fn part(group: &mut [&mut Line], first: u32, encounters: &Encounters) {
    let players: Vec<_> = group.iter().map(|line| line.entrant).collect();
    // Two games against one opponent count by their average.
    let quarter_points = |line: &Line| -> u32 {
        let met = players.iter().filter_map(|&other| encounters.get(&(line.entrant, other)));
        met.map(|(sum, games)| 2 * sum / games).sum()
    };
    group.sort_by_cached_key(|line| Reverse(quarter_points(line)));
    let mut place = first;
    for level in group.chunk_by_mut(|one, other| quarter_points(one) == quarter_points(other)) {
        if level.len() < players.len() {
            level.iter_mut().for_each(|line| line.encounter = Some(place));
            part(level, place, encounters);
        }
        place += level.len() as u32;
    }
}
