//! `--level auto`: the level that a player's results have earned under each rule set.

use std::collections::BTreeMap;
use std::str::FromStr;

use inarow_coach::ladder::{Footing, REMEMBERED, Rung, next_level};
use inarow_protocol::text::folded;
use inarow_protocol::{Level, Rules, Side};
use inarow_records::SavedGame;

use super::history::{self, Fate};

/// How far back a rule set's last games are looked for, in games at a level that auto chose.
const MOST_SEARCHED: usize = 1000;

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
pub(crate) struct Ladder {
    /// The newest first.
    rungs: BTreeMap<Rules, Vec<Rung>>,
    is_unread: bool,
}

impl Ladder {
    /// The history's ladder, which is not read until a level is asked for.
    pub(crate) fn stored() -> Self {
        Self { is_unread: true, ..Self::default() }
    }

    pub(crate) fn level(&mut self, rules: Rules, footing: Footing) -> Level {
        next_level(self.rungs(rules), footing)
    }

    /// Counts a game that is not yet in the history, and says what it changes.
    pub(crate) fn note(&mut self, game: &SavedGame) -> Option<String> {
        let (rung, rules) = (rung(game)?, game.record.rules);
        self.rungs(rules).insert(0, rung);
        let (next, footing) = (self.level(rules, rung.footing), named(rung.footing));
        match history::fate(game)? {
            _ if next > rung.level => Some(format!("You move up to level {next} {footing}.")),
            _ if next < rung.level => Some(format!("Your next game {footing} is at level {next}.")),
            Fate::Won if game.helped => Some(format!("A win with help keeps level {next}.")),
            _ => None,
        }
    }

    /// Where auto stands for each footing that the player has had under these rules.
    pub(super) fn standing(&mut self, rules: Rules) -> Option<String> {
        let rungs = self.rungs(rules);
        let footings = [Footing::As(Side::X), Footing::As(Side::O), Footing::Even].into_iter();
        let levels: Vec<_> = (footings
            .filter(|&footing| rungs.iter().any(|it| it.footing == footing)))
        .map(|footing| format!("{} {}", next_level(rungs, footing), named(footing)))
        .collect();
        (!levels.is_empty())
            .then(|| format!("On {rules}, --level auto stands at {}.", levels.join(", ")))
    }

    fn rungs(&mut self, rules: Rules) -> &mut Vec<Rung> {
        // What is wrong with the history is told when a game is kept in it, or it is listed.
        if std::mem::take(&mut self.is_unread)
            && let Ok(games) = history::newest_first("\"auto\"", drop)
        {
            for game in games.map_while(Result::ok).take(MOST_SEARCHED) {
                let rungs = self.rungs.entry(game.record.rules).or_default();
                rungs.extend(rung(&game).filter(|_| rungs.len() < REMEMBERED));
            }
        }
        self.rungs.entry(rules).or_default()
    }
}

fn rung(game: &SavedGame) -> Option<Rung> {
    let is_even = game.swap2.is_some() || game.opening.is_some_and(|moves| moves > 0);
    Some(Rung {
        footing: if is_even { Footing::Even } else { Footing::As(game.you?) },
        level: game.level.filter(|_| game.auto)?,
        fate: match history::fate(game)? {
            Fate::Won if game.helped => Fate::Drew,
            fate => fate,
        },
    })
}

fn named(footing: Footing) -> String {
    match footing {
        Footing::As(side) => format!("as {side}"),
        Footing::Even => "from an opening".into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_unhelped_wins_climb_and_each_rule_set_has_its_own_level() {
        for (result, helped, auto, next) in [
            ("x", false, true, "3.2"),
            ("x", true, true, "3"),
            ("draw", false, true, "3"),
            ("o", true, true, "2.8"),
            ("x", false, false, "2"),
        ] {
            let game = json!({"game": 1, "rules": "3,3,3", "x": "ada", "o": "bot", "moves": [],
                "result": result, "reason": "time", "you": "x", "level": 3, "auto": auto,
                "helped": helped});
            let mut ladder = Ladder::default();
            ladder.note(&serde_json::from_value(game.clone()).unwrap());
            let mut level = |rules| ladder.level(rules, Footing::As(Side::X)).to_string();
            assert_eq!([level(Rules::TICTACTOE), level(Rules::GOMOKU)], [next, "2"], "{game}");
        }
    }
}
