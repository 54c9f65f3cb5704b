//! The end of a game, in words and as its line in the history.

use std::time::Instant;

use inarow_protocol::v2::{Ended, Start};
use inarow_protocol::{Outcome, Reason, Record, Side};
use inarow_records::{SavedGame, Swap2, can_end};

use super::{Rematch, Table};
use crate::drawing::BOLD;
use crate::sparring::history::Fate;
use crate::terminal::session::fault::Fault;
use crate::words;

impl Table {
    /// Ends the game, and gives the result in words and as a record.
    pub(in crate::terminal::session) fn end(
        &mut self,
        ended: &Ended,
        now: Instant,
    ) -> Result<(String, SavedGame), Fault> {
        let Ended { result, reason, .. } = *ended;
        self.check_is_about(ended.game)?;
        // A record that contradicts itself could not be read back.
        if !can_end(&self.game, result, reason) {
            return Err(Fault::impossible("a result that the board denies"));
        }
        let mut text = match &ended.note {
            Some(note) => match result.winner() {
                Some(side) => format!("{note} {BOLD}{}.{BOLD:#}", self.does(side, "win")),
                None if reason == Reason::Abandoned => format!("{BOLD}{note}{BOLD:#}"),
                None => format!("{note} {BOLD}A draw.{BOLD:#}"),
            },
            None => format!("{BOLD}{}{BOLD:#}", self.in_words(result, reason)),
        };
        text.extend(ended.unrated.then_some(" It is not rated, since a player had yet to move."));
        self.apply(ended.clone(), now)?;
        (self.away, self.is_found_again) = Default::default();
        if reason == Reason::Abandoned && self.level.is_none() || self.tournament.is_some() {
            self.rematch = Rematch::Off;
        }
        Ok((text, self.played(result, reason)))
    }

    fn in_words(&self, result: Outcome, reason: Reason) -> String {
        let Some(winner) = result.winner() else {
            return format!("A draw {}.", words::how(reason));
        };
        let wins = self.does(winner, "win");
        match reason {
            Reason::Line => format!("{wins} with {} in a row!", self.game.rules().run()),
            Reason::Resign => format!("{}. {wins}.", self.does(!winner, "resign")),
            Reason::Abandoned => format!("{wins}: {} left.", self.name(!winner)),
            _ => format!("{wins} {}.", words::how(reason)),
        }
    }

    pub(super) fn played(&self, result: Outcome, reason: Reason) -> SavedGame {
        let (names, moves) = (self.names.clone(), self.game.moves().to_vec());
        let (game, rules, is_practice) = (self.id.0, self.game.rules(), self.level.is_some());
        // The opener sits down as X.
        let opener = if self.you == self.sat_as { Side::X } else { Side::O };
        SavedGame {
            opening: Some(self.given()).filter(|&moves| moves > 0),
            swap2: (self.start == Start::Swap2 && self.sat_as.is_some())
                .then_some(Swap2 { opener }),
            you: self.you,
            level: self.level,
            auto: is_practice && self.practice.auto,
            helped: is_practice && self.practice.helped,
            ..Record { game, rules, x: names.x, o: names.o, moves, result, reason }.into()
        }
    }

    /// What the player may type after a game of theirs.
    pub(in crate::terminal::session) fn next_steps(&self, fate: Fate) -> &'static str {
        match (self.level, fate) {
            _ if self.tournament.is_some() => "standings, lobby (the games to watch), review",
            (Some(_), Fate::Lost) => "review (where it turned), undo, level N, new RULES, quit",
            (Some(_), _) => "review, level N, new RULES, quit",
            _ if self.rematch == Rematch::Off => "new (another opponent), review, quit",
            _ => "rematch, new (another opponent), review, say TEXT, quit",
        }
    }
}
