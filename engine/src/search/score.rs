//! Scores inside the search: estimates, presumed results and proven ones, on one scale.

use std::ops::{Add, Neg, Sub};

use crate::Value;
use crate::board::Spot;

/// A position's worth to the side to move.
///
/// A result is *presumed* when every move that was tried loses but others were pruned. The search
/// steers by such a result, and never announces it. Both kinds count plies from the root, so that
/// a quicker win scores higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(i32);

/// A move, its score, and the depth in plies of the last search that finished.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScoredMove {
    pub(crate) spot: Spot,
    pub(crate) score: Score,
    pub(crate) depth: u16,
}

const PROVEN: i32 = 30_000;
const PRESUMED: i32 = 20_000;
/// Wider than the longest game.
const BAND: i32 = 1000;
const MOST_ESTIMATED: i32 = 3000;

impl Score {
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(PROVEN + 1);

    #[inline]
    pub(crate) fn estimate(points: i32) -> Self {
        Self(points.clamp(-MOST_ESTIMATED, MOST_ESTIMATED))
    }

    /// A proven win by the move that is this many plies from the root.
    #[inline]
    pub(crate) const fn win_at(ply: usize) -> Self {
        Self(PROVEN - ply as i32)
    }

    #[inline]
    pub(crate) fn is_proven_win(self) -> bool {
        self.0 > PROVEN - BAND
    }

    #[inline]
    pub(crate) fn is_proven_loss(self) -> bool {
        (-self).is_proven_win()
    }

    /// Proven or presumed.
    #[inline]
    pub(crate) fn is_win(self) -> bool {
        self.0 > PRESUMED - BAND
    }

    #[inline]
    pub(crate) fn is_loss(self) -> bool {
        (-self).is_win()
    }

    /// This score for a position in which some moves were not tried.
    #[inline]
    pub(crate) fn without_proof(self) -> Self {
        if self.is_proven_loss() { self + (PROVEN - PRESUMED) } else { self }
    }

    /// Results in the table count from their own position, since the root moves.
    #[inline]
    pub(crate) fn to_table(self, ply: usize) -> i16 {
        (self.0 + self.result_sign() * ply as i32) as i16
    }

    #[inline]
    pub(crate) fn from_table(stored: i16, ply: usize) -> Self {
        let score = Self(stored.into());
        score - score.result_sign() * ply as i32
    }

    #[inline]
    fn result_sign(self) -> i32 {
        i32::from(self.is_win()) - i32::from(self.is_loss())
    }

    /// The score as points, with any result counted as the greatest estimate.
    #[inline]
    pub(crate) fn points(self) -> i32 {
        Self::estimate(self.0).0
    }

    /// The plies from the root to a proven result.
    pub(crate) fn plies(self) -> usize {
        (PROVEN - self.0.abs()) as usize
    }

    /// The score as it is reported. Only an exhaustive search proves a draw.
    pub(crate) fn value(self, exhaustive: bool) -> Value {
        let plies = self.plies() as u16;
        if self.is_proven_win() {
            Value::Win { plies }
        } else if self.is_proven_loss() {
            Value::Loss { plies }
        } else if exhaustive {
            Value::Draw
        } else {
            Value::Estimate(self.points())
        }
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline]
    fn add(self, points: i32) -> Self {
        Self(self.0 + points)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline]
    fn sub(self, points: i32) -> Self {
        Self(self.0 - points)
    }
}
