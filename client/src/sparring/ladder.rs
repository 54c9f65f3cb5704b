//! `--level auto`: the level that a player's results have earned under each rule set.

use std::collections::BTreeMap;
use std::str::FromStr;

use inarow_protocol::text::folded;
use inarow_protocol::{Level, Rules};

use super::history::{Fate, Played};

const FIRST_RUNG: u8 = 2;

/// The level that a player asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LevelChoice {
    Fixed(Level),
    Auto,
}

impl Default for LevelChoice {
    fn default() -> Self {
        Self::Fixed(Level::default())
    }
}

impl FromStr for LevelChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if folded(text) == "auto" {
            return Ok(Self::Auto);
        }
        text.parse().map(Self::Fixed).map_err(|error| format!("{error}, or auto"))
    }
}

/// It is worked out from the history, so there is no second file to fall out of step.
#[derive(Debug, Default)]
pub(crate) struct Ladder(BTreeMap<Rules, Level>);

impl Ladder {
    pub(crate) fn after(games: &[Played]) -> Self {
        let mut ladder = Self::default();
        games.iter().for_each(|played| ladder.note(played));
        ladder
    }

    pub(crate) fn level(&self, rules: Rules) -> Level {
        self.0.get(&rules).copied().unwrap_or_else(|| rung(FIRST_RUNG))
    }

    /// A win without help goes up a level, and a loss goes down one.
    pub(crate) fn note(&mut self, played: &Played) {
        let (true, Some(level), Some(fate)) = (played.auto, played.level, played.fate()) else {
            return;
        };
        let next = match fate {
            Fate::Won if !played.helped => level.get() + 1,
            Fate::Lost => level.get() - 1,
            _ => level.get(),
        };
        self.0.insert(played.record.rules, rung(next));
    }

    pub(super) fn rungs(&self) -> impl Iterator<Item = (Rules, Level)> {
        self.0.iter().map(|(&rules, &level)| (rules, level))
    }
}

fn rung(number: u8) -> Level {
    Level::try_from(number.max(Level::MIN.get())).unwrap_or(Level::MAX)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_unhelped_wins_climb_and_each_rule_set_has_its_own_rung() {
        for (level, result, helped, auto, next) in [
            (3, "x", false, true, 4),
            (5, "x", false, true, 5),
            (3, "x", true, true, 3),
            (3, "draw", false, true, 3),
            (4, "o", true, true, 3),
            (1, "o", false, true, 1),
            (4, "x", false, false, FIRST_RUNG),
        ] {
            let played = json!({"game": 1, "rules": "3,3,3", "x": "ada", "o": "bot", "moves": [],
                "result": result, "reason": "time", "you": "x", "level": level, "auto": auto,
                "helped": helped});
            let ladder = Ladder::after(&[serde_json::from_value(played.clone()).unwrap()]);
            assert_eq!(ladder.level(Rules::TICTACTOE).get(), next, "{played}");
            assert_eq!(ladder.level(Rules::GOMOKU).get(), FIRST_RUNG);
        }
    }
}
