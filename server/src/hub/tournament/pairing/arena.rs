//! Arena pairing: whoever is free meets whoever they have not met for longest.

use std::collections::HashMap;

use inarow_protocol::Side;

use super::Pair;
use crate::hub::SavedTournament;

#[derive(Clone, Copy, Debug)]
pub(in crate::hub::tournament) struct Waiter {
    pub(in crate::hub::tournament) entrant: usize,
    /// Whether there is no point in waiting longer for a better opponent.
    pub(in crate::hub::tournament) takes_anyone: bool,
}

/// Games among those who wait, who are given with the longest waiting first.
pub(in crate::hub::tournament) fn pair(
    tournament: &SavedTournament,
    mut free: Vec<Waiter>,
) -> Vec<Pair> {
    let sides = tournament.sides(|pairing| !pairing.is_unplayed());
    let (mut last_meeting, mut last_opponent) = (HashMap::new(), HashMap::new());
    for (when, (x, o)) in
        tournament.pairings.iter().filter_map(|it| Some((it.x, it.o?))).enumerate()
    {
        last_meeting.insert((x.min(o), x.max(o)), when);
        last_opponent.extend([(x, o), (o, x)]);
    }
    // Those who need one side choose first, so that two who need the same are not left over.
    free.sort_by_key(|waiter| sides[waiter.entrant].needed().is_none());
    let mut pairs = Vec::new();
    while !free.is_empty() {
        let Waiter { entrant: one, takes_anyone } = free.remove(0);
        let drawbacks = |other: usize| {
            let have_just_met =
                last_opponent.get(&one) == Some(&other) && last_opponent.get(&other) == Some(&one);
            (!sides[one].can_meet(sides[other]), have_just_met)
        };
        let unfitness = |&at: &usize| {
            let other = free[at].entrant;
            (drawbacks(other), last_meeting.get(&(one.min(other), one.max(other))))
        };
        let best = (0..free.len()).min_by_key(unfitness);
        let will_do = |&at: &usize| takes_anyone || drawbacks(free[at].entrant) == (false, false);
        let Some(best) = best.filter(will_do) else { continue };
        let other = free.remove(best).entrant;
        pairs.push(match sides[one].against(sides[other], Side::X) {
            Side::X => (one, Some(other)),
            Side::O => (other, Some(one)),
        });
    }
    pairs
}
