//! Running totals, which hold no game.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use inarow_protocol::{BySide, Record, Rules, Side};
use inarow_records::{SavedGame, TimeUsed};

use super::sample::Sample;
use super::{Decision, Sprt, forfeit_kind};

/// The most games that are remembered, by a hash each, to tell duplicates by.
const MAX_REMEMBERED: usize = 900_000;

#[derive(Default)]
pub(crate) struct Tally {
    pub(super) games: u64,
    /// Games with the same players on the same sides and the same moves as an earlier one.
    pub(super) duplicates: u64,
    pub(super) adjudicated: u64,
    pub(super) pairs: u64,
    /// Pairs with the same moves and results as an earlier one.
    pub(super) repeated_pairs: u64,
    pub(super) rules: BTreeSet<Rules>,
    pub(super) seeds: BTreeSet<u64>,
    pub(super) players: Vec<Totals>,
    by_name: HashMap<String, usize>,
    /// For two players, the lower index first, the results of that first one.
    duels: BTreeMap<(usize, usize), Sample>,
    /// The half points and the hashes of games that wait for the other of their pair.
    unpaired: HashMap<Half, (usize, u64)>,
    seen_games: Hashes,
    seen_pairs: Hashes,
    hasher: RandomState,
}

#[derive(Default)]
struct Hashes(HashSet<u64>);

impl Hashes {
    /// Whether the hash has come before.
    fn repeats(&mut self, hash: u64) -> bool {
        if self.0.len() < MAX_REMEMBERED { !self.0.insert(hash) } else { self.0.contains(&hash) }
    }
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
    pub(super) forfeits: BTreeMap<String, u64>,
    pub(super) time: TimeUsed,
    /// The first pair that it played in, and whether it was second there. This orders players as
    /// the command line did, in whatever order the games come.
    debut: (u64, usize),
}

impl Tally {
    /// Lists these players first, in this order, whether or not they have played.
    pub(crate) fn list<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        for (place, name) in names.into_iter().enumerate() {
            let index = self.index_of(name);
            self.players[index].debut = (0, place);
        }
    }

    pub(crate) fn name(&self, index: usize) -> &str {
        &self.players[index].name
    }

    pub(crate) fn games(&self) -> u64 {
        self.games
    }

    pub(crate) fn player_count(&self) -> usize {
        self.players.len()
    }

    pub(crate) fn has_player(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// Counts a game, and returns its players' indices on the sides that they started with.
    pub(crate) fn add(&mut self, saved: &SavedGame) -> BySide<usize> {
        let Record { game, rules, x, o, moves, result, .. } = &saved.record;
        self.games += 1;
        self.adjudicated += u64::from(saved.adjudicated);
        self.rules.insert(*rules);
        self.seeds.extend(saved.seed);
        let players = BySide { x: self.index_of(x), o: self.index_of(o) };
        let hash = self.hasher.hash_one((rules, players, moves));
        self.duplicates += u64::from(self.seen_games.repeats(hash));
        let half_points =
            BySide::from_fn(|side| result.winner().map_or(1, |won| 2 * usize::from(won == side)));
        let (pair, is_first) = (game.div_ceil(2), game % 2 == 1);
        let opener = saved.swap2.map_or(Side::X, |swap2| swap2.opener);
        for side in Side::BOTH {
            let totals = &mut self.players[players[side]];
            totals.by_side[side][half_points[side]] += 1;
            totals.debut = totals.debut.min((pair, usize::from(is_first != (side == opener))));
            totals.time.add(saved.time.map(|time| time[side]).unwrap_or_default());
            if let Some(kind) = forfeit_kind(saved).filter(|_| half_points[side] == 0) {
                *totals.forfeits.entry(kind).or_default() += 1;
            }
        }
        let started = BySide { x: players[opener], o: players[!opener] };
        let pair = self.hasher.hash_one((&saved.match_id, rules, pair));
        let lower = if players.x < players.o { Side::X } else { Side::O };
        let partner =
            self.pair_up(Half { pair, is_first, players: started }, half_points[lower], hash);
        let duel = self.duels.entry((players[lower], players[!lower])).or_default();
        duel.add(half_points[lower], partner);
        started
    }

    /// The half points of the other game of a pair, if that has come.
    fn pair_up(&mut self, half: Half, half_points: usize, hash: u64) -> Option<usize> {
        let other = Half { is_first: !half.is_first, players: half.players.swapped(), ..half };
        let own = (half_points, hash);
        let Some(partner) = self.unpaired.remove(&other) else {
            self.unpaired.insert(half, own);
            return None;
        };
        let both = self.hasher.hash_one((own.min(partner), own.max(partner)));
        self.pairs += 1;
        self.repeated_pairs += u64::from(self.seen_pairs.repeats(both));
        Some(partner.0)
    }

    /// Whether the games say much less than their number suggests.
    pub(crate) fn is_mostly_repeats(&self) -> bool {
        2 * self.repeated_pairs > self.pairs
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
            debut: (u64::MAX, 0),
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

    /// Every two players that have met, and the first one's results.
    pub(super) fn duels(&self) -> Vec<([usize; 2], Sample)> {
        let duels = self.duels.iter().filter(|((a, b), _)| a != b);
        duels.map(|(&(a, b), &sample)| ([a, b], sample)).collect()
    }

    /// Each player's results against all the others, by index.
    pub(super) fn overall(&self) -> Vec<Sample> {
        let mut samples = vec![Sample::default(); self.players.len()];
        for ([lower, higher], sample) in self.duels() {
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
    pub(crate) fn decision(&self, sprt: Sprt) -> Decision {
        let sample = self.head_to_head().filter(|_| self.pairs > 0);
        sample.map_or(Decision::Undecided, |sample| self.decision_at(sprt, sprt.llr(sample)))
    }

    /// What the test says at this ratio. Repeated games prove nothing, however many.
    pub(super) fn decision_at(&self, sprt: Sprt, llr: f64) -> Decision {
        if self.is_mostly_repeats() { Decision::Undecided } else { sprt.decision(llr) }
    }
}

impl Totals {
    /// Losses, draws and wins.
    pub(super) fn results(&self) -> [u64; 3] {
        std::array::from_fn(|index| self.by_side.x[index] + self.by_side.o[index])
    }

    /// Points a game, from 0 to 1.
    pub(super) fn score(&self) -> f64 {
        let [losses, draws, wins] = self.results();
        (wins as f64 + draws as f64 / 2.0) / (wins + draws + losses).max(1) as f64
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
            let moves = [Rules::GOMOKU.cell_at(game as usize)];
            let record = serde_json::json!({"game": game, "rules": "3,3,3", "x": x, "o": o,
                "moves": moves, "result": result.unwrap().1, "reason": "time"});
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
            assert_eq!((tally.head_to_head(), tally.duplicates), (Some(expected), 0));
        }
    }
}
