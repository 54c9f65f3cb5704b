//! Round-robin pairing by Berger's tables, which goes on working when players come late, sit a
//! round out or leave.

use std::collections::HashMap;

use inarow_protocol::Side;

use super::Pair;
use crate::hub::SavedTournament;

/// A game that has yet to be paired.
#[derive(Clone, Copy)]
struct Fixture {
    x: usize,
    o: usize,
    /// Its round in the table, from 0.
    round: usize,
    /// Whether the two have met, so that it has the sides of that game changed.
    is_return: bool,
}

/// The round in which two numbers of a table of even size meet, and whether the lower has X. All
/// count from 0.
fn berger(low: usize, high: usize, size: usize) -> (usize, bool) {
    if high == size - 1 {
        (2 * low % (size - 1), low < size / 2)
    } else {
        ((low + high) % (size - 1), (low + high) % 2 == 1)
    }
}

/// The next game of each two who have not withdrawn. A player's number is their place in the order
/// of entry, and one who withdraws after a game leaves theirs empty.
fn fixtures(tournament: &SavedTournament) -> Vec<Fixture> {
    let (entries, paired) = (&tournament.entries, tournament.ever_paired());
    let table: Vec<_> =
        (0..entries.len()).filter(|&at| paired[at] || !entries[at].withdrawn).collect();
    let (size, double) = (table.len().next_multiple_of(2), tournament.head.double);
    let mut meetings = HashMap::<_, Vec<usize>>::new();
    for (x, o) in tournament.pairings.iter().filter_map(|it| Some((it.x, it.o?))) {
        meetings.entry((x.min(o), x.max(o))).or_default().push(x);
    }
    let numbers = (0..table.len()).flat_map(|high| (0..high).map(move |low| (low, high)));
    let fixture = |(low, high): (usize, usize)| {
        let (one, other, rounds) = (table[low], table[high], size - 1);
        let (round, low_has_x) = berger(low, high, size);
        let (round, low_has_x) = match meetings.get(&(one, other)).map(Vec::as_slice) {
            // With its last two rounds changed over, the first half leads into the second with
            // nobody on one side three times running.
            None if double && size > 2 && table.len() == size && round + 2 >= rounds => {
                (2 * rounds - 3 - round, low_has_x)
            }
            None => (round, low_has_x),
            Some(&[x]) if double => (rounds + round, x != one),
            Some(_) => return None,
        };
        let (x, o) = if low_has_x { (one, other) } else { (other, one) };
        Some(Fixture { x, o, round, is_return: round >= rounds })
    };
    let is_on = |it: &Fixture| !entries[it.x].withdrawn && !entries[it.o].withdrawn;
    numbers.filter_map(fixture).filter(is_on).collect()
}

/// The table's next round. Those whose opponents are missing get the games that are overdue, or
/// else later ones.
pub(super) fn pair(tournament: &SavedTournament) -> Option<Vec<Pair>> {
    let (now, sides) = (tournament.head.round as usize, tournament.sides(|_| true));
    let mut fixtures = fixtures(tournament);
    fixtures.sort_by_key(|it| (it.round != now, it.round, it.x.min(it.o)));
    let mut is_free: Vec<_> = tournament.entries.iter().map(|entry| !entry.left_out).collect();
    let mut pairs = Vec::new();
    for Fixture { x, o, is_return, .. } in fixtures {
        if is_free[x] && is_free[o] {
            (is_free[x], is_free[o]) = (false, false);
            // Once games are out of the table's order, its sides may no longer alternate.
            let is_fair = |x: usize, o: usize| sides[x].allows(Side::X) && sides[o].allows(Side::O);
            let turns = !is_return && !is_fair(x, o) && is_fair(o, x);
            pairs.push(if turns { (o, Some(x)) } else { (x, Some(o)) });
        }
    }
    (!pairs.is_empty()).then_some(pairs)
}

/// The least number of rounds in which the remaining games can be played.
pub(super) fn rounds_left(tournament: &SavedTournament) -> u32 {
    let mut games_of = vec![0; tournament.entries.len()];
    for Fixture { x, o, is_return, .. } in fixtures(tournament) {
        let games = 1 + u32::from(tournament.head.double && !is_return);
        (games_of[x], games_of[o]) = (games_of[x] + games, games_of[o] + games);
    }
    let boards = (tournament.active().len() as u32 / 2).max(1);
    let busiest = games_of.iter().copied().max().unwrap_or(0);
    busiest.max((games_of.iter().sum::<u32>() / 2).div_ceil(boards))
}
