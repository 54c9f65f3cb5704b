//! The rule sets, and which lines win under each.

use std::fmt;

use crate::Side;

/// Which lines win, and which moves are forbidden. All but freestyle and gravity have a run
/// of five.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Variant {
    /// The run wins, and so does any longer line.
    #[default]
    Freestyle,
    /// Standard gomoku: only exactly five win.
    Exact,
    /// X wins only with exactly five, and may not make a [`Foul`](crate::Foul).
    Renju,
    /// Only exactly five win, and not with the other side's stones at both ends.
    Caro,
    /// As [`Caro`](Self::Caro), and any longer line wins.
    CaroOverline,
    /// Freestyle on an upright board, as in Connect Four: a stone takes the lowest free cell of its
    /// column, and row 1 is the bottom.
    Gravity,
}

impl Variant {
    /// Every variant. Its place here is its number in bincode.
    pub const ALL: &[Self] =
        &[Self::Freestyle, Self::Exact, Self::Renju, Self::Caro, Self::CaroOverline, Self::Gravity];

    /// The word that follows the three numbers of the rules.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Freestyle => "freestyle",
            Self::Exact => "exact",
            Self::Renju => "renju",
            Self::Caro => "caro",
            Self::CaroOverline => "caro-overline",
            Self::Gravity => "gravity",
        }
    }

    /// What is special about it, as one sentence for people.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Freestyle => "A longer line wins too.",
            Self::Exact => "Six or more in a row win nothing.",
            Self::Renju => "X may not make two open threes, two fours, or six in a row.",
            Self::Caro => "Five that are blocked at both ends win nothing, and nor do six.",
            Self::CaroOverline => "Five that are blocked at both ends win nothing, but six do.",
            Self::Gravity => "A disc falls to the lowest free cell of its column.",
        }
    }

    /// Whether an unbroken line of `side` wins. It is `excess` stones longer than the run, and
    /// `shut_in` if the other side's stones touch both its ends.
    #[inline]
    pub const fn wins(self, side: Side, excess: usize, shut_in: bool) -> bool {
        match self {
            Self::Freestyle | Self::Gravity => true,
            Self::Exact => excess == 0,
            Self::Renju => excess == 0 || matches!(side, Side::O),
            Self::Caro => excess == 0 && !shut_in,
            Self::CaroOverline => excess > 0 || !shut_in,
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
