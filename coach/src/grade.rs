//! How good a move was, from its value and that of the best move there was.

use std::f64::consts::LN_2;

use inarow_engine::Value;
use serde::Serialize;

/// A mistake halves the mover's odds, and a blunder cuts them to a fifth. Both are logarithms.
const MISTAKE: f64 = LN_2;
const BLUNDER: f64 = 1.61;
/// Outside these odds, about 2% and 95%, estimates differ more by the search's horizon than by the
/// move. A proof counts as a little further out.
const LEAST_ODDS: f64 = -4.0;
const MOST_ODDS: f64 = 3.0;
const A_PROOF: f64 = 0.5;
/// A win or a loss within so many plies is one that a person can be expected to see.
const IN_SIGHT: u16 = 7;
/// A result within an open three's reach, and how much later it must come to be another lesson.
const AT_HAND: u16 = 4;
const MUCH_LATER: u16 = 6;

/// How good a move was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// No better move was found.
    Best,
    /// It gives up little.
    Good,
    /// It halves the mover's odds, or overlooks a short forced line.
    Mistake,
    /// It cuts the odds to a fifth, as any change of a proven outcome does.
    Blunder,
}

impl Grade {
    pub(crate) fn of(value: Value, best: Value) -> Self {
        let overlooks = match (best, value) {
            (Value::Win { plies: soon }, Value::Win { plies: late })
            | (Value::Loss { plies: late }, Value::Loss { plies: soon }) => {
                soon <= AT_HAND && late >= soon + MUCH_LATER
            }
            (Value::Win { plies }, _) | (_, Value::Loss { plies }) => plies <= IN_SIGHT,
            _ => false,
        };
        match log_odds(best) - log_odds(value) {
            _ if value >= best => Self::Best,
            BLUNDER.. => Self::Blunder,
            MISTAKE.. => Self::Mistake,
            _ if overlooks => Self::Mistake,
            _ => Self::Good,
        }
    }

    /// Whether it is a mistake or a blunder.
    pub fn is_error(self) -> bool {
        self >= Self::Mistake
    }

    /// The grade as a word in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Good => "good",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }
}

pub(crate) fn log_odds(value: Value) -> f64 {
    match value {
        Value::Win { .. } => MOST_ODDS + A_PROOF,
        Value::Draw => 0.0,
        Value::Loss { .. } => LEAST_ODDS - A_PROOF,
        Value::Estimate(points) => {
            (f64::from(points) / f64::from(Value::ESTIMATE_SCALE)).clamp(LEAST_ODDS, MOST_ODDS)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn percent(percent: f64) -> Value {
        let log_odds = (percent / (100.0 - percent)).ln();
        Value::Estimate((log_odds * f64::from(Value::ESTIMATE_SCALE)) as i32)
    }

    #[test]
    fn grades_follow_odds_so_the_side_that_is_behind_can_blunder() {
        let (win, loss) = (|plies| Value::Win { plies }, |plies| Value::Loss { plies });
        for (best, value, grade) in [
            (percent(20.0), percent(15.0), Grade::Good),
            (percent(20.0), percent(10.0), Grade::Mistake),
            (percent(12.0), percent(1.0), Grade::Blunder),
            (percent(55.0), percent(45.0), Grade::Good),
            (percent(2.0), loss(20), Grade::Good),
            (percent(2.0), loss(4), Grade::Mistake),
            (win(21), percent(99.0), Grade::Good),
            (win(5), percent(99.0), Grade::Mistake),
            (win(1), win(5), Grade::Good),
            (win(1), win(9), Grade::Mistake),
            (loss(12), loss(2), Grade::Mistake),
            (win(9), Value::Draw, Grade::Blunder),
        ] {
            assert_eq!(Grade::of(value, best), grade, "{best:?} to {value:?}");
        }
    }
}
