//! One player's results, and the difference in strength that they show.

use std::ops::AddAssign;

/// The normal distribution's 97.5th percentile.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;

/// Counts of results, each indexed by the half points scored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sample {
    /// Every game: losses, draws, wins.
    pub(super) games: [u64; 3],
    /// Pairs of games that shared an opening.
    pub(super) pairs: [u64; 5],
    /// The games that are in no pair.
    pub(super) singles: [u64; 3],
}

/// What a sample shows. A figure that it cannot give is infinite or NaN.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    /// Points a game, from 0 to 1.
    pub(super) score: f64,
    pub(super) elo: f64,
    /// The ends of the 95% interval.
    pub(super) low: f64,
    pub(super) high: f64,
    /// The likelihood of superiority.
    pub(super) los: f64,
}

impl Estimate {
    pub(super) fn margin(self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

impl Sample {
    /// Counts a game, with the other game of its pair if that has been counted.
    pub(super) fn add(&mut self, half_points: usize, partner: Option<usize>) {
        self.games[half_points] += 1;
        match partner {
            Some(other) => {
                self.singles[other] -= 1;
                self.pairs[half_points + other] += 1;
            }
            None => self.singles[half_points] += 1,
        }
    }

    /// The same games as the opponent saw them.
    pub(super) fn reversed(mut self) -> Self {
        self.games.reverse();
        self.pairs.reverse();
        self.singles.reverse();
        self
    }

    pub(super) fn count(self) -> u64 {
        self.games.iter().sum()
    }

    pub(super) fn points(self) -> f64 {
        self.games[2] as f64 + self.games[1] as f64 / 2.0
    }

    /// The squared distances of the points from what this score would give. A pair is one
    /// observation, since its two games owe much to the same opening.
    pub(super) fn squares(self, score: f64) -> f64 {
        let squares = |counts: &[u64], games: f64| -> f64 {
            let deviation = |half_points: usize| half_points as f64 / 2.0 - games * score;
            counts.iter().enumerate().map(|(index, &n)| n as f64 * deviation(index).powi(2)).sum()
        };
        squares(&self.pairs, 2.0) + squares(&self.singles, 1.0)
    }

    pub(super) fn estimate(self) -> Estimate {
        let score = self.points() / self.count() as f64;
        let deviation = self.squares(score).sqrt() / self.count() as f64;
        if deviation > 0.0 {
            let (low, high) = (elo(score - Z_95 * deviation), elo(score + Z_95 * deviation));
            let los = normal((score - 0.5) / deviation);
            return Estimate { score, elo: elo(score), low, high, los };
        }
        // Results that never varied say nothing of their spread. Wins against losses still count.
        let [losses, _, wins] = self.games.map(|count| count as f64);
        let los = normal((wins - losses) / (wins + losses).max(1.0).sqrt());
        Estimate { score, elo: elo(score), low: f64::NAN, high: f64::NAN, los }
    }
}

impl AddAssign for Sample {
    fn add_assign(&mut self, other: Self) {
        let own = self.games.iter_mut().chain(&mut self.pairs).chain(&mut self.singles);
        let others = other.games.into_iter().chain(other.pairs).chain(other.singles);
        own.zip(others).for_each(|(count, more)| *count += more);
    }
}

/// The logistic Elo difference at which this score is expected.
fn elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

/// The standard normal distribution function, by its Taylor series about zero.
fn normal(z: f64) -> f64 {
    if z.abs() > 8.0 {
        return f64::from(u8::from(z > 0.0));
    }
    let terms = (1..150).scan(z, |term, n| {
        *term *= z * z / f64::from(2 * n + 1);
        Some(*term)
    });
    let density = (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt();
    (0.5 + density * (z + terms.sum::<f64>())).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(counts: &[u64]) -> Sample {
        match *counts {
            [a, b, c] => Sample { games: [a, b, c], singles: [a, b, c], ..Sample::default() },
            [a, b, c, d, e] => Sample {
                games: [2 * a + b, b + 2 * c + d, d + 2 * e],
                pairs: [a, b, c, d, e],
                ..Sample::default()
            },
            _ => unreachable!(),
        }
    }

    /// The figures are from the tests of Disservin/fastchess at 74deac23 (MIT), recomputed.
    #[test]
    fn estimates_agree_with_fastchess() {
        for (counts, elo, margin, los) in [
            (&[89, 123, 76][..], -15.69, 30.46, 0.1553),
            (&[96, 111, 136], 40.70, 30.43, 0.996),
            (&[356, 0, 34], -407.99, 63.16, 0.0),
            (&[34, 54, 63, 64, 75], 55.58, 27.65, 1.0),
            (&[332, 433, 498, 333, 334], -8.64, 10.33, 0.0505),
            (&[7895, 8757, 5685, 568, 9999], -21.04, 2.95, 0.0),
        ] {
            let found = of(counts).estimate();
            assert!((found.elo - elo).abs() < 0.006, "{counts:?}: {found:?}");
            assert!((found.margin() - margin).abs() < 0.006, "{counts:?}: {found:?}");
            assert!((found.los - los).abs() < 0.0005, "{counts:?}: {found:?}");
            assert!((of(counts).reversed().estimate().elo + elo).abs() < 0.006);
        }
    }

    #[test]
    fn results_that_never_vary_claim_no_margin() {
        let (sweep, draws) = (of(&[0, 0, 0, 0, 3]).estimate(), of(&[0, 9, 0]).estimate());
        assert!(sweep.elo.is_infinite() && sweep.margin().is_nan() && sweep.los > 0.99);
        assert!(draws.elo == 0.0 && draws.margin().is_nan() && draws.los == 0.5);
    }
}
