//! Arena pairing: whoever is free meets whoever they have not met for longest.

use std::collections::HashMap;

use super::{Pair, with_sides};

#[derive(Clone, Copy, Debug)]
pub(super) struct Waiter {
    /// The place in the order of entry.
    pub(super) place: usize,
    /// Games as X, less games as O.
    pub(super) balance: i32,
    /// Whether there is no point in waiting longer for someone other than the last opponent.
    pub(super) takes_anyone: bool,
}

/// Games among those who wait, who are given with the longest waiting first.
pub(super) fn pair(waiting: &[Waiter], played: &[Pair]) -> Vec<Pair> {
    let (mut last_meeting, mut last_opponent) = (HashMap::new(), HashMap::new());
    for (when, (x, o)) in played.iter().filter_map(|&(x, o)| Some((x, o?))).enumerate() {
        last_meeting.insert((x.min(o), x.max(o)), (when, x));
        last_opponent.extend([(x, o), (o, x)]);
    }
    let met =
        |a: &Waiter, b: &Waiter| last_meeting.get(&(a.place.min(b.place), a.place.max(b.place)));
    let (mut free, mut pairs) = (waiting.to_vec(), Vec::new());
    while !free.is_empty() {
        let one = free.remove(0);
        let will_do = |other: &Waiter| {
            let have_just_met = last_opponent.get(&one.place) == Some(&other.place)
                && last_opponent.get(&other.place) == Some(&one.place);
            !have_just_met || one.takes_anyone
        };
        let candidates = (0..free.len()).filter(|&at| will_do(&free[at]));
        let Some(best) = candidates.min_by_key(|&at| met(&one, &free[at])) else { continue };
        let other = free.remove(best);
        pairs.push(match met(&one, &other) {
            Some(&(_, x)) if x == one.place => (other.place, Some(one.place)),
            Some(_) => (one.place, Some(other.place)),
            None => with_sides(one.place, other.place, |place| {
                if place == one.place { one.balance } else { other.balance }
            }),
        });
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waiters(places: &[usize], takes_anyone: bool) -> Vec<Waiter> {
        places.iter().map(|&place| Waiter { place, balance: 0, takes_anyone }).collect()
    }

    #[test]
    fn four_meet_each_other_before_any_two_meet_again_with_the_sides_changed() {
        let mut played = Vec::new();
        for _ in 0..4 {
            played.extend(pair(&waiters(&[0, 1, 2, 3], false), &played));
        }
        let played: Vec<_> = played.into_iter().map(|(x, o)| (x, o.unwrap())).collect();
        assert_eq!(played, [(0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2), (1, 0), (3, 2)]);
    }

    #[test]
    fn two_who_have_just_met_play_again_only_for_want_of_others() {
        let played = [(0, Some(1))];
        assert_eq!(pair(&waiters(&[0, 1], false), &played), []);
        assert_eq!(pair(&waiters(&[0, 1], true), &played), [(1, Some(0))]);
    }
}
