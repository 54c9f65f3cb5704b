//! The kinds of threat, in the words of a hint or a review.

/// What a stone makes, weakest first. The names are gomoku's, and hold for any run: a four is one
/// stone short of winning, and an open three is one short of a fork.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Threat {
    /// Nothing that must be answered.
    None,
    /// It threatens a fork.
    OpenThree,
    /// It threatens a fork on each of two lines.
    DoubleThree,
    /// It threatens to win next move.
    Four,
    /// It threatens to win next move, and to fork after the block.
    FourThree,
    /// It makes two ways to win next move.
    Fork,
    /// It wins.
    Win,
}
