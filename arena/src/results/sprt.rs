//! The sequential probability ratio test, in its generalised form, on logistic Elo.

use std::str::FromStr;

use super::sample::Sample;

const MAX_ELO: f64 = 1000.0;
/// Stands in for a count of zero, so that every result stays possible under both hypotheses.
const NEARLY_NONE: f64 = 1e-3;

/// A test of H0, that the first player is `elo[0]` ahead, against H1, that it is `elo[1]` ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub(super) elo: [f64; 2],
    /// The chance of accepting H1 when H0 is true.
    pub(super) alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub(super) beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) enum Decision {
    H0,
    H1,
    #[serde(rename = "undecided")]
    Undecided,
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<f64>> =
            text.split(',').map(|part| part.trim().parse().ok()).collect();
        let (low, high, alpha, beta) = match numbers.as_deref() {
            Some(&[low, high]) => (low, high, 0.05, 0.05),
            Some(&[low, high, alpha, beta]) => (low, high, alpha, beta),
            _ => return Err("write ELO0,ELO1 like 0,5, or ELO0,ELO1,ALPHA,BETA"),
        };
        if !(-MAX_ELO <= low && low < high && high <= MAX_ELO) {
            return Err("ELO0 must be below ELO1, and both between -1000 and 1000");
        }
        if ![alpha, beta].iter().all(|&chance| chance > 0.0 && chance < 0.5) {
            return Err("ALPHA and BETA must be between 0 and 0.5");
        }
        Ok(Self { elo: [low, high], alpha, beta })
    }
}

impl Sprt {
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub(super) fn bounds(self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    pub(super) fn decision(self, llr: f64) -> Decision {
        match self.bounds() {
            [lower, _] if llr <= lower => Decision::H0,
            [_, upper] if llr >= upper => Decision::H1,
            _ => Decision::Undecided,
        }
    }

    /// The log-likelihood ratio of the finished pairs, or of the games where none are paired.
    pub(super) fn llr(self, sample: Sample) -> f64 {
        match sample {
            Sample { games: [0, 0, 0], .. } => 0.0,
            Sample { pairs: [0, 0, 0, 0, 0], games, .. } => self.llr_of(games),
            Sample { pairs, .. } => self.llr_of(pairs),
        }
    }

    fn llr_of<const N: usize>(self, counts: [u64; N]) -> f64 {
        let counts = counts.map(|count| (count as f64).max(NEARLY_NONE));
        let [null, other] = self.elo.map(|elo| 1.0 / (1.0 + 10f64.powf(-elo / 400.0)));
        log_likelihood(counts, other) - log_likelihood(counts, null)
    }
}

/// The counts' log-likelihood, less a constant, under the likeliest distribution with this mean.
///
/// That one divides each observed share by `1 + λ·(score − mean)`, for the λ that gives the mean.
fn log_likelihood<const N: usize>(counts: [f64; N], mean: f64) -> f64 {
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        let offset = |index: usize| index as f64 / (N - 1) as f64 - mean;
        counts.iter().enumerate().map(|(index, count)| count * term(offset(index))).sum()
    };
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..f64::MANTISSA_DIGITS {
        let lambda = low.midpoint(high);
        if sum(&|offset| offset / (1.0 + lambda * offset)) > 0.0 {
            low = lambda;
        } else {
            high = lambda;
        }
    }
    -sum(&|offset| (low.midpoint(high) * offset).ln_1p())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test(text: &str) -> Sprt {
        text.parse().unwrap()
    }

    /// The figures are from the tests of Disservin/fastchess at 74deac23 (MIT), recomputed.
    #[test]
    fn ratios_agree_with_fastchess() {
        for (found, expected) in [
            (test("0.5,2.5").llr_of([21184, 40708, 21404]), -1.57),
            (test("0,2").llr_of([57030, 106593, 57433]), -2.59),
            (test("0.5,2.5").llr_of([223, 9863, 21279, 10037, 246]), -3.07),
            (test("0,2").llr_of([871, 26175, 55983, 26678, 821]), -4.98),
        ] {
            assert!((found - expected).abs() < 0.006, "{found} is not {expected}");
        }
    }

    #[test]
    fn results_that_never_vary_decide_in_the_end_but_not_at_once() {
        let sprt = test("0,20");
        let decision = |pairs| sprt.decision(sprt.llr_of::<5>(pairs));
        assert_eq!(
            [decision([0, 0, 0, 0, 3]), decision([0, 0, 3, 0, 0])],
            [Decision::Undecided; 2]
        );
        assert_eq!(decision([0, 0, 0, 0, 99]), Decision::H1);
        assert_eq!([decision([0, 0, 99, 0, 0]), decision([99, 0, 0, 0, 0])], [Decision::H0; 2]);
    }

    #[test]
    fn equal_players_pass_no_more_often_than_alpha_allows() {
        let (sprt, mut random) = (test("0,80"), fastrand::Rng::with_seed(1));
        let mut passes = 0;
        for _ in 0..300 {
            let mut pairs = [0; 5];
            while sprt.decision(sprt.llr_of(pairs)) == Decision::Undecided {
                pairs[random.usize(..3) + random.usize(..3)] += 1;
            }
            passes += u32::from(sprt.decision(sprt.llr_of(pairs)) == Decision::H1);
        }
        assert!((3..=24).contains(&passes), "{passes} of 300");
    }

    #[test]
    fn an_impossible_test_is_refused() {
        for text in ["5", "5,0", "0,0", "0,nan", "0,2000", "0,5,0,0.05", "0,5,0.05"] {
            assert!(text.parse::<Sprt>().is_err(), "{text}");
        }
    }
}
