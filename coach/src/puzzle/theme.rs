//! What a puzzle is about and how hard it is, both read from the line that wins.

use std::str::FromStr;

use inarow_engine::{Threat, threat};
use inarow_protocol::text::{folded, quoted};
use inarow_protocol::{Cell, Position, Rules, Variant};
use serde::{Deserialize, Serialize};

use crate::board::with_positions;
use crate::tactics;

/// The rating of a win in one, and what each move before it adds, by how little it forces.
const EASIEST: i32 = 600;
const A_FOUR: i32 = 130;
const A_THREE: i32 = 220;
const A_QUIET_MOVE: i32 = 400;
const A_TRAP: i32 = 300;

/// What a puzzle is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    /// A win in one move.
    One,
    /// One stone makes two threats.
    Fork,
    /// Every move threatens to win at once.
    Fours,
    /// The win needs a threat that is less than a four.
    Threes,
    /// The other side threatens to win by force.
    Defence,
    /// In renju, a four that X may not block.
    Trap,
}

impl Theme {
    /// Every theme, the easiest first.
    pub const ALL: [Self; 6] =
        [Self::One, Self::Fork, Self::Fours, Self::Threes, Self::Defence, Self::Trap];

    /// The word that asks for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::One => "one",
            Self::Fork => "fork",
            Self::Fours => "fours",
            Self::Threes => "threes",
            Self::Defence => "defence",
            Self::Trap => "trap",
        }
    }

    /// What to look for, as a sentence.
    pub fn clue(self) -> &'static str {
        match self {
            Self::One => "One stone completes a line.",
            Self::Fork => "Look for a fork: one stone that makes two threats.",
            Self::Fours => "Threaten to win with every move, until one block is not enough.",
            Self::Threes => "Threats to win at once are not enough: build up to a fork.",
            Self::Defence => "Find the other side's win first, as if it were their move.",
            Self::Trap => "Make a four that X could only block on a forbidden cell.",
        }
    }

    /// Whether the rules can have such a puzzle at all.
    pub fn fits(self, rules: Rules) -> bool {
        self != Self::Trap || rules.variant() == Variant::Renju
    }
}

impl FromStr for Theme {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = folded(text).replace("defense", "defence");
        Self::ALL.into_iter().find(|theme| theme.name() == word).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("{} is not a theme: choose from {names}", quoted(text))
        })
    }
}

/// The theme and the rating of a line that wins for the side to move.
pub(super) fn of_win(position: &Position, line: &[Cell]) -> (Theme, i32) {
    let (mut made, mut has_trap) = (Vec::new(), false);
    for (before, cell) in with_positions(position, line).step_by(2) {
        has_trap |= tactics::is_trap(&before, cell);
        // A block that the defender's own four forces is nothing to find.
        if made.is_empty() || !before.would_win(cell, !before.turn()) {
            made.push(threat(&before, cell, before.turn()));
        }
    }
    let theme = match made[..] {
        [Threat::Win] => Theme::One,
        _ if has_trap => Theme::Trap,
        [Threat::Fork, _] | [Threat::FourThree | Threat::DoubleThree, _, _] => Theme::Fork,
        _ if made.iter().all(|&made| made >= Threat::Four) => Theme::Fours,
        _ => Theme::Threes,
    };
    let points = made.iter().map(|made| match made {
        Threat::Win => 0,
        Threat::None => A_QUIET_MOVE,
        Threat::OpenThree | Threat::DoubleThree => A_THREE,
        Threat::Four | Threat::FourThree | Threat::Fork => A_FOUR,
    });
    (theme, EASIEST + points.sum::<i32>() + if has_trap { A_TRAP } else { 0 })
}

/// About the rating of a puzzle whose line, a win or a threat, is so many plies long.
pub(super) fn rating_of_length(plies: u16) -> i32 {
    EASIEST + i32::from(plies.saturating_sub(1) / 2) * (A_FOUR + A_THREE) / 2
}
