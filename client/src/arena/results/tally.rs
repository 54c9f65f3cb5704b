//! Running totals, which hold no game.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use inarow_protocol::{BySide, Reason, Record, Rules, Side};

use super::sample::Sample;
use super::{Played, Sprt, TimeUsed, Verdict};

/// The most games that are remembered, by a hash each, to tell duplicates by.
const MAX_REMEMBERED: usize = 900_000;

#[derive(Default)]
pub(in crate::arena) struct Tally {
    pub(super) games: u64,
    /// Games with the same players on the same sides and the same moves as an earlier one.
    pub(super) duplicates: u64,
    pub(super) rules: BTreeSet<Rules>,
    pub(super) seeds: BTreeSet<u64>,
    pub(super) players: Vec<Totals>,
    by_name: HashMap<String, usize>,
    /// For two players, the lower index first, the results of that first one.
    duels: HashMap<(usize, usize), Sample>,
    /// The half points of games that wait for the other of their pair.
    unpaired: HashMap<Half, usize>,
    seen: HashSet<u64>,
    hasher: RandomState,
}

/// One game of a pair.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Half {
    /// A hash of the match and the pair's number in it.
    pair: u64,
    is_first: bool,
    players: BySide<usize>,
}

/// One player's results against all others.
pub(super) struct Totals {
    pub(super) name: String,
    /// Losses, draws and wins.
    pub(super) by_side: BySide<[u64; 3]>,
    pub(super) forfeits: BTreeMap<Reason, u64>,
    pub(super) time: TimeUsed,
    /// The first pair that it played in, and whether it was second there. This orders players as
    /// the command line did, in whatever order the games come.
    debut: (u64, bool),
}

impl Tally {
    /// A tally that lists these players, in this order, before they have played.
    pub(in crate::arena) fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut tally = Self::default();
        for name in names {
            let index = tally.index_of(name);
            tally.players[index].debut = (0, false);
        }
        tally
    }

    pub(in crate::arena) fn games(&self) -> u64 {
        self.games
    }

    pub(in crate::arena) fn player_count(&self) -> usize {
        self.players.len()
    }

    pub(in crate::arena) fn has_player(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub(in crate::arena) fn add(&mut self, played: &Played) {
        let Record { game, rules, x, o, moves, result, reason } = &played.record;
        self.games += 1;
        self.rules.insert(*rules);
        self.seeds.extend(played.seed);
        let players = BySide { x: self.index_of(x), o: self.index_of(o) };
        let hash = self.hasher.hash_one((rules, players, moves));
        if self.seen.contains(&hash) {
            self.duplicates += 1;
        } else if self.seen.len() < MAX_REMEMBERED {
            self.seen.insert(hash);
        }
        let half_points =
            BySide::from_fn(|side| result.winner().map_or(1, |won| 2 * usize::from(won == side)));
        let (pair, is_first) = (game.div_ceil(2), game % 2 == 1);
        for side in Side::BOTH {
            let totals = &mut self.players[players[side]];
            totals.by_side[side][half_points[side]] += 1;
            totals.debut = totals.debut.min((pair, is_first != (side == Side::X)));
            totals.time.add(played.time.map(|time| time[side]).unwrap_or_default());
            if reason.is_forfeit() && half_points[side] == 0 {
                *totals.forfeits.entry(*reason).or_default() += 1;
            }
        }
        let half =
            Half { pair: self.hasher.hash_one((&played.match_id, rules, pair)), is_first, players };
        let lower = if players.x < players.o { Side::X } else { Side::O };
        let partner =
            self.unpaired.remove(&Half { is_first: !is_first, players: players.swapped(), ..half });
        if partner.is_none() {
            self.unpaired.insert(half, half_points[lower]);
        }
        let duel = self.duels.entry((players[lower], players[!lower])).or_default();
        duel.add(half_points[lower], partner);
    }

    fn index_of(&mut self, name: &str) -> usize {
        if let Some(&index) = self.by_name.get(name) {
            return index;
        }
        self.by_name.insert(name.into(), self.players.len());
        self.players.push(Totals {
            name: name.into(),
            by_side: BySide::default(),
            forfeits: BTreeMap::new(),
            time: TimeUsed::default(),
            debut: (u64::MAX, true),
        });
        self.players.len() - 1
    }

    /// The players' indices, the first player first.
    pub(super) fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.players.len()).collect();
        order.sort_by_key(|&index| self.players[index].debut);
        order
    }

    /// One player's results against another.
    pub(super) fn duel(&self, player: usize, opponent: usize) -> Sample {
        let key = (player.min(opponent), player.max(opponent));
        let sample = self.duels.get(&key).copied().unwrap_or_default();
        if player > opponent { sample.reversed() } else { sample }
    }

    /// Each player's results against all the others, by index.
    pub(super) fn overall(&self) -> Vec<Sample> {
        let mut samples = vec![Sample::default(); self.players.len()];
        for (&(lower, higher), &sample) in self.duels.iter().filter(|((a, b), _)| a != b) {
            samples[lower] += sample;
            samples[higher] += sample.reversed();
        }
        samples
    }

    /// The first player's results, where there are just two.
    pub(super) fn head_to_head(&self) -> Option<Sample> {
        match self.order()[..] {
            [first, second] => Some(self.duel(first, second)),
            _ => None,
        }
    }

    /// What the test says of the pairs so far.
    pub(in crate::arena) fn verdict(&self, sprt: Sprt) -> Verdict {
        let paired = self.head_to_head().filter(|sample| sample.pairs != [0; 5]);
        paired.map_or(Verdict::Undecided, |sample| sprt.verdict(sprt.llr(sample)))
    }
}

impl Totals {
    /// Losses, draws and wins.
    pub(super) fn results(&self) -> [u64; 3] {
        std::array::from_fn(|index| self.by_side.x[index] + self.by_side.o[index])
    }

    pub(super) fn forfeit_count(&self) -> u64 {
        self.forfeits.values().sum()
    }
}

#[cfg(test)]
impl Tally {
    /// The tally of games between `a` and `b`, each a number and its winner or `-`.
    pub(super) fn of_winners(games: impl IntoIterator<Item = (u64, char)>) -> Self {
        let mut tally = Self::default();
        for (game, winner) in games {
            let (x, o) = if game % 2 == 1 { ('a', 'b') } else { ('b', 'a') };
            let result =
                [(x, "x"), (o, "o"), ('-', "draw")].into_iter().find(|&(who, _)| who == winner);
            let record = serde_json::json!({"game": game, "rules": "3,3,3", "x": x, "o": o,
                "moves": [], "result": result.unwrap().1, "reason": "time"});
            tally.add(&serde_json::from_value(record).unwrap());
        }
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_find_their_pairs_and_the_first_player_in_any_order() {
        let mut games: Vec<_> = (1..).zip("aaa-ab-bb".chars()).collect();
        for seed in 0..20 {
            fastrand::Rng::with_seed(seed).shuffle(&mut games);
            let tally = Tally::of_winners(games.clone());
            let expected = Sample { games: [3, 2, 4], pairs: [0, 1, 1, 1, 1], singles: [1, 0, 0] };
            assert_eq!((tally.head_to_head(), tally.duplicates), (Some(expected), 7));
        }
    }
}
