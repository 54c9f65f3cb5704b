//! What is played: the house's game where players name no other, and how any game opens.

use inarow_protocol::v2::Start;
use inarow_protocol::{Cell, Clock, Game, Referee, Rules};

use super::refusal::{Handled, Refusal};

/// The game that is played when the players name no other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct House {
    pub(crate) rules: Option<Rules>,
    pub(crate) clock: Option<Clock>,
    pub(crate) start: Start,
}

impl House {
    /// The rules that were asked for, or else the house's.
    pub(super) fn rules_for(&self, asked: Option<Rules>) -> Rules {
        asked.or(self.rules).unwrap_or_default()
    }

    /// The house's start goes with the house's rules alone.
    pub(super) fn start_for(&self, rules: Rules) -> Start {
        if rules == self.rules_for(None) { self.start } else { Start::Plain }
    }

    /// Fills in what was not asked for, and checks that the game can be played.
    pub(super) fn game_for(
        &self,
        rules: Option<Rules>,
        start: Option<Start>,
    ) -> Handled<(Rules, Start)> {
        let rules = self.rules_for(rules);
        let start = start.unwrap_or(self.start_for(rules));
        opened(rules, start, &[], 0).map(|_| (rules, start))
    }

    /// Says why the house's game cannot be played, if it cannot.
    pub(crate) fn check(&self) -> Result<(), String> {
        self.game_for(None, None).map(drop).map_err(|refusal| refusal.message)
    }
}

/// The game before its first move, which must leave something to play for.
pub(super) fn opened(rules: Rules, start: Start, given: &[Cell], seed: u64) -> Handled<Referee> {
    if start != Start::Plain && !given.is_empty() {
        return Err(Refusal::bad("give either an opening or a way to start, not both"));
    }
    let moves = match start {
        Start::Plain => given.to_vec(),
        Start::Swap2 => {
            rules.swap2_fault().map_or(Ok(Vec::new()), |fault| Err(Refusal::bad(fault)))?
        }
        Start::Balanced => inarow_engine::book_opening(rules, seed).ok_or_else(|| {
            Refusal::bad(format!("the server has no even openings for {rules}: give one yourself"))
        })?,
        _ => return Err(Refusal::bad("start with plain, swap2 or balanced")),
    };
    let fault = match Game::from_moves(rules, &moves) {
        Ok(game) if game.ending().is_none() => return Ok(Referee::new(game, start)),
        Ok(_) => "its last move ends the game".to_owned(),
        Err(cause) => cause.to_string(),
    };
    Err(Refusal::bad(format!("give an opening that can be played on {rules}: {fault}")))
}
