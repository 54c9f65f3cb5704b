//! Swiss pairing: like scores meet, nobody meets twice, and nobody has two byes.
//!
//! It is a depth-first search that takes each player's best remaining opponent first, and so seldom
//! has to go back.

use super::{Pair, with_sides};

/// The players that a search may look at in all, which bounds its time to some milliseconds.
const EFFORT: usize = 500_000;

/// The last search has this many times as much, since the tournament ends if it fails.
const LAST_RESORT: usize = 20;

/// Nobody gets the first move more than this much more often than the second, or less.
const MAX_IMBALANCE: i32 = 2;

/// Up to this size, a field can run out of fresh pairs unless it looks ahead to its later rounds.
const SMALL_FIELD: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Contender {
    /// The place in the order of entry.
    pub(super) place: usize,
    pub(super) half_points: u32,
    /// Games as X, less games as O.
    pub(super) balance: i32,
}

/// The next round for a field that is given best first, unless every one would repeat a pair.
pub(super) fn pair(field: &[Contender], played: &[Pair], rounds_left: u32) -> Option<Vec<Pair>> {
    if field.len() < 2 {
        return None;
    }
    // In an odd field the bye is one more player, who comes last.
    let size = field.len().next_multiple_of(2);
    let mut rank_of = vec![None; field.iter().map(|one| one.place + 1).max()?];
    field.iter().enumerate().for_each(|(rank, one)| rank_of[one.place] = Some(rank));
    let rank_of = |place: Option<usize>| match place {
        Some(place) => *rank_of.get(place)?,
        None => Some(field.len()).filter(|&bye| bye < size),
    };
    let mut met = vec![vec![false; size]; size];
    for (one, other) in played.iter().filter_map(|&(x, o)| rank_of(Some(x)).zip(rank_of(o))) {
        (met[one][other], met[other][one]) = (true, true);
    }
    let looking_ahead = [(rounds_left, true, 1), (rounds_left, false, 1)];
    let looking_ahead =
        looking_ahead.into_iter().filter(|_| size <= SMALL_FIELD && rounds_left > 1);
    let mut tries = looking_ahead.chain([(1, true, 1), (1, false, LAST_RESORT)]);
    let found = tries.find_map(|(rounds, fair_sides, share)| {
        let steps = share * EFFORT / size;
        let mut search = Search { field, met: met.clone(), fair_sides, steps, pairs: Vec::new() };
        search.fill(&mut vec![true; size], rounds).then_some(search.pairs)
    })?;
    let mut pairs: Vec<_> = found.into_iter().take(size / 2).collect();
    pairs.sort_by_key(|&(one, other)| (one.max(other) == field.len(), one.min(other)));
    let seated = pairs.into_iter().enumerate().map(|(board, (one, other))| {
        let (high, low) = (one.min(other), one.max(other));
        let (one, other) = if board % 2 == 0 { (high, low) } else { (low, high) };
        let (x, o) = if low == field.len() {
            (high, None)
        } else {
            with_sides(one, other, |rank| field[rank].balance)
        };
        (field[x].place, o.map(|o| field[o].place))
    });
    Some(seated.collect())
}

/// Players go by their ranks here.
struct Search<'a> {
    field: &'a [Contender],
    met: Vec<Vec<bool>>,
    fair_sides: bool,
    steps: usize,
    /// The next round's pairs, then those of the rounds that are looked ahead to.
    pairs: Vec<(usize, usize)>,
}

impl Search<'_> {
    /// Pairs those who are free, and then everyone for the rest of these rounds.
    fn fill(&mut self, free: &mut [bool], rounds: u32) -> bool {
        let bye = Some(self.field.len()).filter(|&bye| free.get(bye) == Some(&true));
        let Some(one) = bye.or_else(|| free.iter().position(|&is_free| is_free)) else {
            return rounds == 1 || self.fill(&mut vec![true; free.len()], rounds - 1);
        };
        free[one] = false;
        for other in self.opponents(one, free) {
            if self.steps == 0 {
                break;
            }
            self.mark(one, other, true);
            free[other] = false;
            self.pairs.push((one, other));
            if self.fill(free, rounds) {
                return true;
            }
            self.pairs.pop();
            free[other] = true;
            self.mark(one, other, false);
        }
        free[one] = true;
        false
    }

    fn mark(&mut self, one: usize, other: usize, met: bool) {
        (self.met[one][other], self.met[other][one]) = (met, met);
    }

    /// Whom a player may meet, the most fitting first.
    fn opponents(&mut self, one: usize, free: &[bool]) -> Vec<usize> {
        let Some(steps) = self.steps.checked_sub(1) else { return Vec::new() };
        self.steps = steps;
        let mut others: Vec<_> =
            (0..free.len()).filter(|&o| free[o] && !self.met[one][o]).collect();
        let Some(player) = self.field.get(one) else {
            others.reverse();
            return others;
        };
        let is_next_round = self.pairs.len() < free.len() / 2;
        let limits = [MAX_IMBALANCE, -MAX_IMBALANCE];
        for limit in limits.into_iter().filter(|_| self.fair_sides && is_next_round) {
            let is_at_limit = |rank: usize| self.field[rank].balance == limit;
            // Two at one limit cannot meet, so they must not come to be most of those who are left.
            let rest = (0..self.field.len()).filter(|&rank| free[rank]);
            let are_many =
                2 * rest.clone().filter(|&rank| is_at_limit(rank)).count() > rest.count();
            if is_at_limit(one) || are_many {
                others.retain(|&other| is_at_limit(other) != is_at_limit(one));
            }
        }
        // The top half of a group with one score meets its bottom half, in order.
        let scores_alike = |&rank: &usize| self.field[rank].half_points == player.half_points;
        let group: Vec<_> =
            (one..self.field.len()).filter(|&r| free[r]).filter(scores_alike).collect();
        let opposite = group.get(group.len().saturating_sub(1) / 2).copied().unwrap_or(one);
        others.sort_by_key(|&rank| {
            let other = self.field[rank];
            let both_due_one_side = player.balance * other.balance > 0;
            (
                player.half_points.abs_diff(other.half_points),
                both_due_one_side,
                rank.abs_diff(opposite),
            )
        });
        others
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::HashSet;

    use super::*;

    /// With this seed, the players of one score are all due the same side.
    const X_ALWAYS_WINS: u64 = 1;

    /// Plays the rounds with random results, and returns every pair and the final field.
    fn play(players: usize, rounds: u32, seed: u64) -> (Vec<Pair>, Vec<Contender>) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut all: Vec<_> =
            (0..players).map(|place| Contender { place, half_points: 0, balance: 0 }).collect();
        let mut played = Vec::new();
        for round in 0..rounds {
            let mut field = all.clone();
            field.sort_by_key(|one| Reverse(one.half_points));
            let pairs = pair(&field, &played, rounds - round).expect("a round");
            let seated: HashSet<_> =
                pairs.iter().flat_map(|&(x, o)| [Some(x), o]).flatten().collect();
            assert_eq!((seated.len(), pairs.len()), (players, players.div_ceil(2)));
            for &(x, o) in &pairs {
                let Some(o) = o else {
                    all[x].half_points += 2;
                    continue;
                };
                let half_points = if seed == X_ALWAYS_WINS { 2 } else { rng.u32(0..=2) };
                (all[x].half_points, all[x].balance) =
                    (all[x].half_points + half_points, all[x].balance + 1);
                (all[o].half_points, all[o].balance) =
                    (all[o].half_points + 2 - half_points, all[o].balance - 1);
            }
            played.extend(pairs);
        }
        (played, all)
    }

    #[test]
    fn no_pair_and_no_bye_repeats_even_when_all_must_meet() {
        for (players, rounds) in
            [(2, 1), (3, 3), (6, 5), (7, 7), (10, 9), (16, 6), (33, 9), (256, 15)]
        {
            for seed in 0..if players > 50 { 1 } else { 10 } {
                let (played, _) = play(players, rounds, seed);
                let unordered = |&(x, o): &Pair| (Some(x).min(o), Some(x).max(o));
                assert_eq!(
                    played.iter().map(unordered).collect::<HashSet<_>>().len(),
                    played.len()
                );
            }
        }
    }

    #[test]
    fn the_first_move_is_shared() {
        for (players, rounds) in [(7, 4), (16, 4), (16, 7), (40, 9)] {
            for seed in 0..20 {
                let (_, field) = play(players, rounds, seed);
                assert!(field.iter().all(|one| one.balance.abs() <= MAX_IMBALANCE), "{field:?}");
            }
        }
    }

    #[test]
    fn it_is_shared_in_the_largest_field_even_if_it_always_wins() {
        let (_, field) = play(256, 8, X_ALWAYS_WINS);
        assert!(field.iter().all(|one| one.balance.abs() <= MAX_IMBALANCE), "{field:?}");
    }

    #[test]
    fn the_top_half_meets_the_bottom_half_and_the_last_has_the_bye() {
        let expected = [(0, Some(3)), (4, Some(1)), (2, Some(5)), (6, None)];
        assert_eq!(play(7, 1, 0).0, expected);
    }

    #[test]
    fn a_field_that_has_all_met_gets_no_round() {
        let (played, field) = play(4, 3, 0);
        assert_eq!(pair(&field, &played, 1), None);
    }
}
