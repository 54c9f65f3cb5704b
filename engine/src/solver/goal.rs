//! What an attacker is asked to do, and what the table knows of such goals for one position.

use super::proofs::Fact;

/// More stones than any board has room for.
const UNLIMITED: u8 = u8::MAX;

/// To finish a line with at most so many more stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Goal {
    pub(super) stones: u8,
    /// Whether the defender must be under threat, of a win or a fork, at every turn.
    pub(super) is_forcing: bool,
}

impl Goal {
    /// To win at all.
    pub(super) const EVER: Self = Self::within(UNLIMITED);

    pub(super) const fn within(stones: u8) -> Self {
        Self { stones, is_forcing: false }
    }

    pub(super) const fn by_threats(stones: u8) -> Self {
        Self { stones, is_forcing: true }
    }

    pub(super) fn after_a_stone(self) -> Self {
        let stones =
            if self.stones == UNLIMITED { UNLIMITED } else { self.stones.saturating_sub(1) };
        Self { stones, ..self }
    }

    /// How many stones the defender places before the attacker's last.
    pub(super) fn defender_stones(self, attacker_moves: bool) -> u8 {
        self.stones.saturating_sub(attacker_moves.into())
    }
}

/// The goals settled so far in one position.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Known {
    /// The fewest stones known to be enough.
    enough: Option<u8>,
    /// The most stones known to be too few.
    too_few: u8,
    too_few_by_threats: u8,
    /// The move that last got the mover what they wanted.
    pub(super) best: Option<u16>,
}

impl Known {
    pub(super) fn answer(self, goal: Goal) -> Option<bool> {
        if self.enough.is_some_and(|enough| enough <= goal.stones) {
            return Some(true);
        }
        let by_threats = if goal.is_forcing { self.too_few_by_threats } else { 0 };
        (goal.stones <= self.too_few.max(by_threats)).then_some(false)
    }

    pub(super) fn with(mut self, goal: Goal, is_reached: bool, best: Option<usize>) -> Self {
        if is_reached {
            self.enough = Some(self.enough.map_or(goal.stones, |known| known.min(goal.stones)));
        } else if goal.is_forcing {
            self.too_few_by_threats = self.too_few_by_threats.max(goal.stones);
        } else {
            self.too_few = self.too_few.max(goal.stones);
        }
        Self { best: best.map(|cell| cell as u16).or(self.best), ..self }
    }
}

impl From<Option<Fact>> for Known {
    fn from(fact: Option<Fact>) -> Self {
        let Some(Fact { flag, bits }) = fact else { return Self::default() };
        let [enough, too_few, too_few_by_threats, ..] = bits.to_le_bytes();
        let best = ((bits >> 32) as u16).checked_sub(1);
        Self { enough: flag.then_some(enough), too_few, too_few_by_threats, best }
    }
}

impl From<Known> for Fact {
    fn from(known: Known) -> Self {
        let stones = [known.enough.unwrap_or(0), known.too_few, known.too_few_by_threats, 0];
        let best = known.best.map_or(0, |cell| u64::from(cell) + 1);
        Self {
            flag: known.enough.is_some(),
            bits: best << 32 | u64::from(u32::from_le_bytes(stones)),
        }
    }
}
