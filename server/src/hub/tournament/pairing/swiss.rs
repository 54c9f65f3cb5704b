//! Swiss pairing: like scores meet, within FIDE's absolute rules. Nobody meets twice, has one side
//! three times running or is more than two off even, and one who has had a point without playing
//! gets no bye.
//!
//! It is a depth-first search that takes each player's best remaining opponent first, and so seldom
//! has to go back.

use std::cmp::Reverse;

use inarow_protocol::Side;

use super::{Pair, Sides};
use crate::hub::SavedTournament;

/// The players that a search may look at in all, which bounds its time to some milliseconds.
const EFFORT: usize = 200_000;

/// The last search has this many times as much, since the tournament ends if it fails.
const LAST_RESORT: usize = 20;

/// Up to this size, a field can run out of legal pairs unless it looks ahead to its later rounds.
const SMALL_FIELD: usize = 20;

#[derive(Clone, Copy, Debug)]
struct Contender {
    entrant: usize,
    half_points: u32,
    sides: Sides,
    /// Whether they were not paired in the last round, and so would have a bye just for coming.
    has_just_come: bool,
}

/// The next round, unless every one would break a rule.
pub(super) fn pair(tournament: &SavedTournament) -> Option<Vec<Pair>> {
    let (field, rounds_left) = (field(tournament), tournament.rounds_left());
    if field.len() < 2 || rounds_left == 0 {
        return None;
    }
    let (barred, size) = (barred(tournament, &field), field.len().next_multiple_of(2));
    let furthest = if size <= SMALL_FIELD { rounds_left } else { 1 };
    let mut horizons = [furthest, 4, 3, 2, 1].map(|rounds| rounds.min(furthest)).to_vec();
    horizons.dedup();
    let search = |rounds: u32, spares_newcomers: bool| {
        let steps = if rounds == 1 { LAST_RESORT } else { 1 } * EFFORT / size;
        let (field, barred, pairs) = (field.clone(), barred.clone(), Vec::new());
        let mut search = Search { field, barred, spares_newcomers, steps, pairs };
        search.fill(&mut vec![true; size], rounds).then_some(search.pairs)
    };
    let best = |spares| horizons.iter().find_map(|&rounds| search(rounds, spares));
    let has_newcomer = field.len() < size && field.iter().any(|it| it.has_just_come);
    let mut pairs = has_newcomer.then(|| best(true)).flatten().or_else(|| best(false))?;
    pairs.truncate(size / 2);
    pairs.sort_by_key(|&(x, o)| (o == field.len(), x.min(o)));
    let entrant = |rank: usize| field.get(rank).map(|it| it.entrant);
    Some(pairs.into_iter().map(|(x, o)| (field[x].entrant, entrant(o))).collect())
}

/// Those who are to be paired, best first.
fn field(tournament: &SavedTournament) -> Vec<Contender> {
    let (scores, sides) = (tournament.scores(), tournament.sides(|it| !it.is_unplayed()));
    let mut has_just_come = vec![tournament.head.round > 0; scores.len()];
    for pairing in tournament.pairings.iter().filter(|it| it.round == tournament.head.round) {
        pairing.players().for_each(|(_, entrant)| has_just_come[entrant] = false);
    }
    let contender = |entrant: usize| Contender {
        entrant,
        half_points: scores[entrant].half_points(),
        sides: sides[entrant],
        has_just_come: has_just_come[entrant],
    };
    let mut field: Vec<_> = tournament.available().into_iter().map(contender).collect();
    field.sort_by_key(|it| (Reverse(it.half_points), tournament.seeding(it.entrant)));
    field
}

/// Which two may not meet, by their ranks. The bye is one more player, who comes last.
fn barred(tournament: &SavedTournament, field: &[Contender]) -> Vec<Vec<bool>> {
    let (mut rank_of, bye) = (vec![None; tournament.entries.len()], field.len());
    field.iter().enumerate().for_each(|(rank, it)| rank_of[it.entrant] = Some(rank));
    let mut barred = vec![vec![false; bye + 1]; bye + 1];
    for pairing in &tournament.pairings {
        let met = rank_of[pairing.x].zip(pairing.o.map_or(Some(bye), |o| rank_of[o]));
        let unplayed_win = pairing.scores().find(|it| it.1 == 2 && pairing.is_forfeit());
        let unplayed_win = unplayed_win.and_then(|(winner, _)| Some((rank_of[winner]?, bye)));
        for (one, other) in met.into_iter().chain(unplayed_win) {
            (barred[one][other], barred[other][one]) = (true, true);
        }
    }
    barred
}

/// Players go by their ranks here.
struct Search {
    field: Vec<Contender>,
    barred: Vec<Vec<bool>>,
    /// Whether the next round's bye must go to one who has not just come.
    spares_newcomers: bool,
    steps: usize,
    /// X and O of the next round's games, then of those in the rounds that are looked ahead to.
    pairs: Vec<(usize, usize)>,
}

impl Search {
    /// Pairs those who are free, and then everyone for the rest of these rounds.
    fn fill(&mut self, free: &mut [bool], rounds: u32) -> bool {
        let Some(one) = self.next_to_pair(free) else {
            return rounds == 1 || self.fill(&mut vec![true; free.len()], rounds - 1);
        };
        free[one] = false;
        for other in self.opponents(one, free) {
            let Some(steps) = self.steps.checked_sub(1) else { break };
            self.steps = steps;
            let before = [one, other].map(|rank| self.field.get(rank).copied());
            self.seat(one, other, free.len());
            free[other] = false;
            if self.fill(free, rounds) {
                return true;
            }
            free[other] = true;
            self.pairs.pop();
            (self.barred[one][other], self.barred[other][one]) = (false, false);
            if let [Some(first), Some(second)] = before {
                (self.field[one], self.field[other]) = (first, second);
            }
        }
        free[one] = true;
        false
    }

    fn is_at_next_round(&self, size: usize) -> bool {
        self.pairs.len() < size / 2
    }

    /// In the next round the bye and then the best. In later ones only whether they can be paired
    /// matters, which the player with the fewest opponents shows soonest.
    fn next_to_pair(&self, free: &[bool]) -> Option<usize> {
        let rest = || (0..free.len()).filter(|&rank| free[rank]);
        if self.is_at_next_round(free.len()) {
            return rest().find(|&rank| rank == self.field.len()).or(rest().next());
        }
        rest().min_by_key(|&one| rest().filter(|&other| self.may_meet(one, other)).count())
    }

    fn may_meet(&self, one: usize, other: usize) -> bool {
        let both = self.field.get(one).zip(self.field.get(other));
        one != other
            && !self.barred[one][other]
            && both.is_none_or(|(one, other)| one.sides.can_meet(other.sides))
    }

    fn seat(&mut self, one: usize, other: usize, size: usize) {
        (self.barred[one][other], self.barred[other][one]) = (true, true);
        let (high, low) = (one.min(other), one.max(other));
        if low == self.field.len() {
            return self.pairs.push((high, low));
        }
        // In a first round the better player has X on every other board.
        let board = self.pairs.len() + size - self.field.len();
        let side = self.field[high].sides.against(self.field[low].sides, Side::after(board));
        self.field[high].sides = self.field[high].sides.after(side);
        self.field[low].sides = self.field[low].sides.after(!side);
        self.pairs.push(if side == Side::X { (high, low) } else { (low, high) });
    }

    /// Whom a player may meet, the most fitting first.
    fn opponents(&self, one: usize, free: &[bool]) -> Vec<usize> {
        let rest = || (0..free.len()).filter(|&rank| free[rank]);
        let mut others: Vec<_> = rest().filter(|&other| self.may_meet(one, other)).collect();
        // Two who need one side cannot meet, so they must not come to be most of those who are left.
        for side in Side::BOTH {
            let needs = |rank: usize| {
                self.field.get(rank).is_some_and(|it| it.sides.needed() == Some(side))
            };
            if !needs(one) && 2 * rest().filter(|&rank| needs(rank)).count() > rest().count() {
                others.retain(|&other| needs(other));
            }
        }
        if !self.is_at_next_round(free.len()) {
            return others;
        }
        let Some(player) = self.field.get(one) else {
            others.retain(|&rank| !(self.spares_newcomers && self.field[rank].has_just_come));
            others.sort_by_key(|&rank| {
                let Contender { half_points, sides, .. } = self.field[rank];
                (half_points, Reverse(sides.games()), Reverse(rank))
            });
            return others;
        };
        // The top half of a group with one score meets its bottom half, in order.
        let scores_alike = |&rank: &usize| self.field[rank].half_points == player.half_points;
        let group: Vec<_> = rest().filter(scores_alike).collect();
        let opposite = group.get(group.len().saturating_sub(1) / 2).copied().unwrap_or(one);
        others.sort_by_cached_key(|&rank| {
            let (other, due) = (self.field[rank], player.sides.due());
            let both_due_one_side = due.is_some() && due == other.sides.due();
            (
                player.half_points.abs_diff(other.half_points),
                both_due_one_side,
                rank.abs_diff(opposite),
            )
        });
        others
    }
}
