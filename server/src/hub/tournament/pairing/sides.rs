//! Sharing the first move as FIDE's rules share White.

use std::cmp::Ordering;

use inarow_protocol::Side;

/// The sides that a player has had.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sides {
    games: u32,
    /// Games as X, less games as O.
    balance: i32,
    /// A bit for each of the latest games, set for X. The lowest is the last game's.
    latest: u32,
}

impl Sides {
    pub(super) fn after(self, side: Side) -> Self {
        Self {
            games: self.games + 1,
            balance: self.balance + if side == Side::X { 1 } else { -1 },
            latest: self.latest << 1 | u32::from(side == Side::X),
        }
    }

    pub(super) fn games(self) -> u32 {
        self.games
    }

    /// The side that they had so many games before their last.
    fn earlier(self, games: u32) -> Option<Side> {
        let bit = self.latest.checked_shr(games).filter(|_| games < self.games)? & 1;
        Some(if bit == 1 { Side::X } else { Side::O })
    }

    /// The side that they have had less.
    fn rarer(self) -> Option<Side> {
        (self.balance != 0).then_some(if self.balance > 0 { Side::O } else { Side::X })
    }

    /// The only side with which they have neither three running, nor are more than two off even.
    pub(super) fn needed(self) -> Option<Side> {
        let twice_running = self.earlier(0).filter(|&last| Some(last) == self.earlier(1));
        twice_running.map(|side| !side).or(self.rarer().filter(|_| self.balance.abs() >= 2))
    }

    pub(super) fn allows(self, side: Side) -> bool {
        self.needed() != Some(!side)
    }

    /// The side that it is their turn to have.
    pub(super) fn due(self) -> Option<Side> {
        self.needed().or(self.rarer()).or(self.earlier(0).map(|last| !last))
    }

    pub(super) fn can_meet(self, other: Self) -> bool {
        self.needed().is_none() || self.needed() != other.needed()
    }

    /// The side that they get against the other. Where the two have equal claims they get the one
    /// that they are due, and with no games at all `first`.
    pub(super) fn against(self, other: Self, first: Side) -> Side {
        let claim = |it: Self| (it.needed().is_some(), it.balance.abs(), it.games > 0);
        let mut history = (0..).map_while(|back| self.earlier(back).zip(other.earlier(back)));
        let last_difference = history.find(|(own, theirs)| own != theirs);
        let side = match claim(self).cmp(&claim(other)) {
            Ordering::Less => other.due().map(|side| !side),
            Ordering::Equal if self.due() == other.due() => last_difference.map(|(own, _)| !own),
            _ => None,
        };
        side.or(self.due()).unwrap_or(first)
    }
}
