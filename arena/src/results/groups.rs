//! The groups of players in which everyone has, by some chain, taken points from everyone else.

use super::sample::Sample;

/// Each player's group, and each group's size, by Kosaraju's two walks.
pub(super) fn groups(count: usize, duels: &[([usize; 2], Sample)]) -> (Vec<usize>, Vec<usize>) {
    let (mut took_from, mut gave_to) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for &([a, b], sample) in duels {
        for (taker, giver, sample) in [(a, b, sample), (b, a, sample.reversed())] {
            if sample.points() > 0.0 {
                took_from[taker].push(giver);
                gave_to[giver].push(taker);
            }
        }
    }
    let finished: Vec<usize> = (0..count).flat_map(walker(took_from)).collect();
    let members = finished.into_iter().rev().map(walker(gave_to));
    let (mut group, mut sizes) = (vec![0; count], Vec::new());
    for members in members.filter(|members| !members.is_empty()) {
        members.iter().for_each(|&player| group[player] = sizes.len());
        sizes.push(members.len());
    }
    (group, sizes)
}

/// Walks depth first from a player, and gives those whom no earlier walk reached, as it leaves them.
fn walker(mut next: Vec<Vec<usize>>) -> impl FnMut(usize) -> Vec<usize> {
    let mut is_reached = vec![false; next.len()];
    move |start| {
        let mut is_new = |player: usize| !std::mem::replace(&mut is_reached[player], true);
        let (mut path, mut left) = (Vec::from_iter(is_new(start).then_some(start)), Vec::new());
        while let Some(&player) = path.last() {
            match next[player].pop() {
                Some(other) => path.extend(is_new(other).then_some(other)),
                None => left.extend(path.pop()),
            }
        }
        left
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_players_share_a_group_just_if_each_has_a_chain_to_the_other() {
        const COUNT: usize = 7;
        let (win, mut random) =
            (Sample { games: [0, 0, 1], ..Sample::default() }, fastrand::Rng::with_seed(1));
        let pairs = || (0..COUNT).flat_map(|a| (0..COUNT).map(move |b| [a, b]));
        for _ in 0..200 {
            let duels: Vec<_> =
                pairs().filter(|_| random.u8(..5) == 0).map(|ends| (ends, win)).collect();
            let mut chain = [[false; COUNT]; COUNT];
            duels.iter().for_each(|&([a, b], _)| chain[a][b] = true);
            for via in 0..COUNT {
                pairs().for_each(|[a, b]| chain[a][b] |= a == b || chain[a][via] && chain[via][b]);
            }
            let (group, sizes) = groups(COUNT, &duels);
            assert!(pairs().all(|[a, b]| (group[a] == group[b]) == (chain[a][b] && chain[b][a])));
            assert_eq!(sizes[group[0]], group.iter().filter(|&&it| it == group[0]).count());
        }
    }
}
