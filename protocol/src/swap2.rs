//! Swap2, the opening that makes gomoku fair: one player lays out a position, and the other picks
//! a side in it.
//!
//! Until the sides are settled the player who opens counts as X, and the other as O.

use serde::{Deserialize, Serialize};

use crate::Side;

/// What a swap2 opening waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Swap2Step {
    /// The opener places three stones: X, O, X.
    Open,
    /// The other player takes a side, or asks to add two stones.
    Choose,
    /// The player who asked to add two stones places them: O, X.
    Add,
    /// The opener takes a side.
    ChooseAgain,
}

/// The answer of a player who is to choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Swap2Choice {
    /// To play X. The other player, as O, moves next.
    X,
    /// To play O, and so move next.
    O,
    /// To place two more stones, and hand the choice back.
    Add,
}

/// Where a choice leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Swap2Turn {
    /// The next step, until the sides are settled.
    pub step: Option<Swap2Step>,
    /// Whether the players exchange sides, so that the opener plays O.
    pub swaps: bool,
}

impl Swap2Step {
    /// Who acts: X for the opener, and O for the other player.
    pub const fn actor(self) -> Side {
        match self {
            Self::Open | Self::ChooseAgain => Side::X,
            Self::Choose | Self::Add => Side::O,
        }
    }

    /// Whether the step waits for a stone, and not for a choice.
    pub const fn takes_stones(self) -> bool {
        matches!(self, Self::Open | Self::Add)
    }

    /// The step once the board holds this many stones.
    pub const fn after_stones(self, stones: usize) -> Self {
        match (self, stones) {
            (Self::Open, 3..) => Self::Choose,
            (Self::Add, 5..) => Self::ChooseAgain,
            _ => self,
        }
    }

    /// Where a choice leads, unless this step does not offer it.
    pub fn after_choice(self, choice: Swap2Choice) -> Option<Swap2Turn> {
        let side = match (self, choice) {
            (Self::Choose, Swap2Choice::Add) => {
                return Some(Swap2Turn { step: Some(Self::Add), swaps: false });
            }
            (Self::Choose | Self::ChooseAgain, Swap2Choice::X) => Side::X,
            (Self::Choose | Self::ChooseAgain, Swap2Choice::O) => Side::O,
            _ => return None,
        };
        Some(Swap2Turn { step: None, swaps: side != self.actor() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whoever_chooses_gets_the_side_that_they_name() {
        let swaps = |step: Swap2Step, choice| step.after_choice(choice).map(|turn| turn.swaps);
        assert_eq!(swaps(Swap2Step::Choose, Swap2Choice::X), Some(true));
        assert_eq!(swaps(Swap2Step::Choose, Swap2Choice::O), Some(false));
        assert_eq!(swaps(Swap2Step::ChooseAgain, Swap2Choice::X), Some(false));
        assert_eq!(swaps(Swap2Step::ChooseAgain, Swap2Choice::O), Some(true));
    }

    #[test]
    fn the_choice_is_handed_back_only_once() {
        assert_eq!(Swap2Step::Open.after_stones(2), Swap2Step::Open);
        let adding = Swap2Step::Open.after_stones(3).after_choice(Swap2Choice::Add).unwrap();
        let last = adding.step.unwrap().after_stones(5);
        assert_eq!((last, last.after_choice(Swap2Choice::Add)), (Swap2Step::ChooseAgain, None));
        assert_eq!(Swap2Step::Open.after_choice(Swap2Choice::X), None);
    }
}
