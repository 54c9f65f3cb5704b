//! Ratings fitted to all the games at once, by maximum likelihood, as Ordo fits them.

use std::f64::consts::LN_10;

use super::groups::groups;
use super::sample::{Sample, Z_95};

/// Elo points for each unit of log odds.
const SCALE: f64 = 400.0 / LN_10;
/// The most players that get margins. Each costs about as much as a step of the fit.
const MAX_WITH_MARGINS: usize = 500;

/// One player's strength.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rating {
    /// The mean of all players' is 0.
    pub(crate) elo: f64,
    /// Half of the 95% interval, against the mean of the players whose ratings are firm.
    pub(crate) margin: Option<f64>,
    /// False if only clean sweeps, or no games, join the player to the largest group.
    pub(crate) is_firm: bool,
}

/// The games between two players, or between two groups of them.
#[derive(Clone, Copy)]
struct Edge {
    ends: [usize; 2],
    games: f64,
    /// The first end's.
    points: f64,
    /// The log odds by which the first end is ahead when both ends are rated alike.
    lead: f64,
}

/// The ratings of `count` players, from the first player's results in each of the duels.
///
/// A sweep has no finite rating. So the fit is made within each group in which everyone has, by
/// some chain, taken points from everyone else. Then the groups are placed as if each sweep had
/// been a quarter of a point short.
pub(super) fn fit(count: usize, duels: &[([usize; 2], Sample)]) -> Vec<Rating> {
    let edge = |&(ends, sample): &([usize; 2], Sample)| Edge {
        ends,
        games: sample.count() as f64,
        points: sample.points(),
        lead: 0.0,
    };
    let (group, sizes) = groups(count, duels);
    let (within, across): (Vec<_>, Vec<_>) =
        duels.iter().copied().partition(|([a, b], _)| group[*a] == group[*b]);
    let edges: Vec<Edge> = within.iter().map(edge).collect();
    let own = likeliest(count, &edges);

    let mut games_across = vec![0.0_f64; sizes.len()];
    for (ends, sample) in &across {
        ends.iter().for_each(|&end| games_across[group[end]] += sample.count() as f64);
    }
    let softened = |Edge { ends: [a, b], games, points, .. }| {
        let shared = 0.25 * games / games_across[group[a]].min(games_across[group[b]]);
        let (ends, points) = ([group[a], group[b]], points.clamp(shared, games - shared));
        Edge { ends, games, points, lead: own[a] - own[b] }
    };
    let places = likeliest(sizes.len(), &across.iter().map(edge).map(softened).collect::<Vec<_>>());

    let strength = |player: usize| own[player] + places[group[player]];
    let mean = (0..count).map(strength).sum::<f64>() / count as f64;
    let largest = group.iter().copied().min_by_key(|&group| std::cmp::Reverse(sizes[group]));
    let is_firm = |player: usize| Some(group[player]) == largest && sizes[group[player]] > 1;
    let weights = weights(&edges, &own);
    // The spread that the results really show, which draws and paired openings narrow.
    let margin = |player: usize| {
        let share = |other: usize| f64::from(is_firm(other)) / sizes[group[player]] as f64;
        let contrast = (0..count).map(|other| f64::from(other == player) - share(other)).collect();
        let pull = solve(&edges, &weights, contrast);
        let variance = |&([a, b], sample): &([usize; 2], Sample)| {
            (pull[a] - pull[b]).powi(2) * sample.squares(expected(own[a] - own[b]))
        };
        Z_95 * SCALE * within.iter().map(variance).sum::<f64>().sqrt()
    };
    let rating = |player: usize| Rating {
        elo: SCALE * (strength(player) - mean),
        margin: (is_firm(player) && count <= MAX_WITH_MARGINS)
            .then(|| margin(player))
            .filter(|&margin| margin > 0.01),
        is_firm: is_firm(player),
    };
    (0..count).map(rating).collect()
}

fn expected(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl Edge {
    fn expected(&self, strengths: &[f64]) -> f64 {
        expected(self.lead + strengths[self.ends[0]] - strengths[self.ends[1]])
    }
}

/// How fast each edge's expected points grow with its first end's strength.
fn weights(edges: &[Edge], strengths: &[f64]) -> Vec<f64> {
    let weight = |edge: &Edge| {
        let score = edge.expected(strengths);
        edge.games * score * (1.0 - score)
    };
    edges.iter().map(weight).collect()
}

/// The log odds at which everyone's expected points are their real ones, by Newton's method.
fn likeliest(count: usize, edges: &[Edge]) -> Vec<f64> {
    const MAX_STEPS: usize = 200;
    let mut strengths = vec![0.0; count];
    for _ in 0..MAX_STEPS {
        let mut surplus = vec![0.0; count];
        for edge in edges {
            let more = edge.points - edge.games * edge.expected(&strengths);
            surplus[edge.ends[0]] += more;
            surplus[edge.ends[1]] -= more;
        }
        let step = solve(edges, &weights(edges, &strengths), surplus);
        let change = |edge: &Edge| (step[edge.ends[0]] - step[edge.ends[1]]).abs();
        let longest = edges.iter().map(change).fold(0.0, f64::max);
        // A long step would overshoot where the curve is flat.
        strengths.iter_mut().zip(&step).for_each(|(at, by)| *at += by / longest.max(1.0));
        if longest < 1e-6 {
            break;
        }
    }
    strengths
}

/// The changes in strength that would add `points` to each end, by conjugate gradients.
fn solve(edges: &[Edge], weights: &[f64], points: Vec<f64>) -> Vec<f64> {
    const MAX_ROUNDS: usize = 1000;
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut found, mut direction, mut rest) = (vec![0.0; points.len()], points.clone(), points);
    let mut size = dot(&rest, &rest);
    let small = (size * 1e-14).max(1e-14);
    for _ in 0..MAX_ROUNDS {
        let mut effect = vec![0.0; rest.len()];
        for (&Edge { ends: [a, b], .. }, weight) in edges.iter().zip(weights) {
            let flow = weight * (direction[a] - direction[b]);
            effect[a] += flow;
            effect[b] -= flow;
        }
        let length = size / dot(&direction, &effect);
        if size < small || !length.is_finite() {
            break;
        }
        found.iter_mut().zip(&direction).for_each(|(at, by)| *at += length * by);
        rest.iter_mut().zip(&effect).for_each(|(at, by)| *at -= length * by);
        let before = std::mem::replace(&mut size, dot(&rest, &rest));
        direction.iter_mut().zip(&rest).for_each(|(at, rest)| *at = rest + *at * size / before);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each duel is two players and the first one's losses, draws and wins.
    fn ratings(count: usize, duels: &[(usize, usize, [u64; 3])]) -> Vec<Rating> {
        let duel = |&(a, b, games)| ([a, b], Sample { games, singles: games, ..Sample::default() });
        fit(count, &duels.iter().map(duel).collect::<Vec<_>>())
    }

    fn rounded(ratings: &[Rating]) -> Vec<f64> {
        ratings.iter().map(|rating| rating.elo.round()).collect()
    }

    #[test]
    fn two_players_share_their_difference_and_its_margin() {
        let games = [96, 111, 136];
        let estimate = Sample { games, singles: games, ..Sample::default() }.estimate();
        let first = ratings(2, &[(0, 1, games)])[0];
        assert!((2.0 * first.elo - estimate.elo).abs() < 1e-3);
        assert!((2.0 * first.margin.unwrap() - estimate.margin()).abs() < 0.2);
    }

    /// The figures are those of michiguel/Ordo, run on the same games with `-a 0 -z 200.24`.
    #[test]
    fn a_round_robin_agrees_with_ordo() {
        let mut duels = vec![(0, 5, [0, 6, 4]), (1, 5, [0, 7, 3]), (2, 5, [0, 7, 3])];
        duels.extend([(3, 4, [1, 0, 9]), (3, 5, [9, 0, 1]), (4, 5, [9, 0, 1])]);
        duels.extend([(0, 1), (0, 2), (1, 2)].map(|(a, b)| (a, b, [0, 10, 0])));
        duels.extend((0..3).flat_map(|a| [3, 4].map(|b| (a, b, [0, 0, 10]))));
        let ordo = [276.4, 267.7, 267.7, -325.3, -606.1, 119.7];
        for (found, expected) in ratings(6, &duels).iter().zip(ordo) {
            assert!((found.elo - expected).abs() < 0.06, "{found:?} is not {expected}");
        }
    }

    #[test]
    fn one_game_puts_its_winner_ahead() {
        assert_eq!(rounded(&ratings(2, &[(0, 1, [0, 0, 1])])), [95.0, -95.0]);
    }

    #[test]
    fn a_long_chain_adds_up() {
        let duels: Vec<_> = (0..60).map(|at| (at, at + 1, [1, 0, 10])).collect();
        let expected: Vec<f64> = (0..=60).map(|at| 400.0 * f64::from(30 - at)).collect();
        assert_eq!(rounded(&ratings(61, &duels)), expected);
    }

    #[test]
    fn a_sweep_moves_no_other_difference_and_claims_no_margin() {
        let found = ratings(4, &[(0, 1, [0, 0, 9]), (1, 2, [1, 0, 10]), (2, 0, [9, 0, 0])]);
        assert!((found[1].elo - found[2].elo - 400.0).abs() < 1e-3);
        assert!(found[0].elo > found[1].elo + 400.0);
        let firm: Vec<_> = found.iter().map(|at| (at.is_firm, at.margin.is_some())).collect();
        assert_eq!(firm, [(false, false), (true, true), (true, true), (false, false)]);
        assert!(found.iter().map(|rating| rating.elo).sum::<f64>().abs() < 1e-6);
    }

    #[test]
    fn nineteen_margins_in_twenty_hold_the_true_rating() {
        let (truth, mut random) = ([-150.0, -20.0, 50.0, 120.0], fastrand::Rng::with_seed(1));
        let mut held = 0;
        for _ in 0..250 {
            let duels = [(0, 1), (1, 2), (2, 3), (0, 2)].map(|(a, b): (usize, usize)| {
                let score = expected((truth[a] - truth[b]) / SCALE);
                let wins = (0..100).filter(|_| random.f64() < score).count() as u64;
                (a, b, [100 - wins, 0, wins])
            });
            let found = ratings(4, &duels).into_iter().zip(truth);
            held += found.filter(|(at, truth)| (at.elo - truth).abs() < at.margin.unwrap()).count();
        }
        assert!((925..=975).contains(&held), "{held} of 1000");
    }
}
