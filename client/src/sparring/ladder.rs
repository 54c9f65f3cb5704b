//! `--level auto`: the level that a player's results have earned under each rule set.

use std::collections::BTreeMap;
use std::str::FromStr;

use inarow_coach::ladder::{AutoGame, Beginning, REMEMBERED, next_level};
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
    auto_games: BTreeMap<Rules, Vec<AutoGame>>,
    is_unread: bool,
}

impl Ladder {
    /// The history's ladder, which is not read until a level is asked for.
    pub(crate) fn stored() -> Self {
        Self { is_unread: true, ..Self::default() }
    }

    pub(crate) fn level(&mut self, rules: Rules, beginning: Beginning) -> Level {
        next_level(self.auto_games(rules), beginning)
    }

    /// Counts a game that is not yet in the history, and says what it changes. If it `has_ended`
    /// before, this end takes the place of that one.
    pub(crate) fn note(&mut self, game: &SavedGame, has_ended: bool) -> Option<String> {
        let (auto_game, rules) = (auto_game(game)?, game.record.rules);
        let auto_games = self.auto_games(rules);
        auto_games.splice(..usize::from(has_ended).min(auto_games.len()), [auto_game]);
        let (next, beginning) =
            (self.level(rules, auto_game.beginning), named(auto_game.beginning));
        match history::fate(game)? {
            _ if next > auto_game.level => {
                Some(format!("You move up to level {next} {beginning}."))
            }
            _ if next < auto_game.level => {
                Some(format!("Your next game {beginning} is at level {next}."))
            }
            Fate::Won if game.helped => Some(format!("A win with help keeps level {next}.")),
            _ => None,
        }
    }

    /// Where auto stands for each beginning that the player has had under these rules.
    pub(super) fn standing(&mut self, rules: Rules) -> Option<String> {
        let auto_games = self.auto_games(rules);
        let beginnings =
            [Beginning::As(Side::X), Beginning::As(Side::O), Beginning::Even].into_iter();
        let levels: Vec<_> = (beginnings
            .filter(|&beginning| auto_games.iter().any(|it| it.beginning == beginning)))
        .map(|beginning| format!("{} {}", next_level(auto_games, beginning), named(beginning)))
        .collect();
        (!levels.is_empty())
            .then(|| format!("On {}, --level auto stands at {}.", rules.name(), levels.join(", ")))
    }

    fn auto_games(&mut self, rules: Rules) -> &mut Vec<AutoGame> {
        // What is wrong with the history is told when a game is kept in it, or it is listed.
        if std::mem::take(&mut self.is_unread)
            && let Ok(games) = history::newest_first("\"auto\"", drop)
        {
            for game in games.map_while(Result::ok).take(MOST_SEARCHED) {
                let auto_games = self.auto_games.entry(game.record.rules).or_default();
                auto_games.extend(auto_game(&game).filter(|_| auto_games.len() < REMEMBERED));
            }
        }
        self.auto_games.entry(rules).or_default()
    }
}

fn auto_game(game: &SavedGame) -> Option<AutoGame> {
    let is_opened = game.swap2.is_some() || game.opening.is_some_and(|moves| moves > 0);
    let (beginning, level) =
        (Beginning::of(game.you?, is_opened), game.level.filter(|_| game.auto)?);
    Some(AutoGame::new(beginning, level, history::fate(game)?, game.helped))
}

fn named(beginning: Beginning) -> String {
    match beginning {
        Beginning::As(side) => format!("as {side}"),
        Beginning::Even => "from an opening".into(),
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
            ladder.note(&serde_json::from_value(game.clone()).unwrap(), false);
            let mut level = |rules| ladder.level(rules, Beginning::As(Side::X)).to_string();
            assert_eq!([level(Rules::TICTACTOE), level(Rules::GOMOKU)], [next, "2"], "{game}");
        }
    }
}
