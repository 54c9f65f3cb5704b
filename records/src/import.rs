//! Builds a game from another program's file, and replays it under the rules, which overrule the file.

use inarow_protocol::text::{MAX_NAME, printable};
use inarow_protocol::{Cell, Game, Outcome, Reason, Record, Rules, Side, Variant};

use crate::decoding;
use crate::eval::Eval;
use crate::record_line::can_end;
use crate::rule_names::note_on_guess;
use crate::saved_game::{Missing, SavedGame};

/// The length of a board's side. One that is far too long is left for the rules to refuse.
pub(crate) fn side_length(text: &str) -> Option<u8> {
    text.trim().parse::<u64>().ok().map(|length| length.try_into().unwrap_or(u8::MAX))
}

impl SavedGame {
    /// A game of which only the rules are known so far.
    pub fn imported(rules: Rules) -> Self {
        let (x, o, moves) = Default::default();
        let (result, reason) = (Outcome::Draw, Reason::Agreement);
        let record = Record { game: 1, rules, x, o, moves, result, reason };
        Self { missing: Missing::Result, ..record.into() }
    }

    pub(crate) fn add_move(&mut self, cell: Cell, eval: Option<Eval>) {
        // No game goes on for longer, so the rest of a longer list need not be held.
        if self.record.moves.len() < Rules::MAX_CELLS + 2 {
            self.record.moves.push(cell);
            self.evals.push(eval);
        }
    }

    /// Gives the game its result, and its reason if that is known.
    pub fn set_end(&mut self, result: Outcome, reason: Option<Reason>) {
        let stand_in = if result == Outcome::Draw { Reason::Agreement } else { Reason::Resign };
        (self.record.result, self.record.reason) = (result, reason.unwrap_or(stand_in));
        self.missing = if reason.is_some() { Missing::Nothing } else { Missing::Reason };
    }

    /// What to tell of rules that had to be guessed.
    pub fn note_on_guess(&self) -> Option<String> {
        self.rules_are_guessed.then(|| note_on_guess(self.record.rules))
    }

    /// Notes any bytes of these texts, or of the names, that could not be decoded.
    pub(crate) fn check_text<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) {
        let is_damaged = texts.into_iter().any(decoding::has_hex)
            || Side::BOTH.into_iter().any(|side| decoding::has_hex(self.name(side)));
        if is_damaged && !self.notes.iter().any(|note| note == decoding::NOTE) {
            self.notes.push(decoding::NOTE.into());
        }
    }

    /// Whether the moves could be those of another rule set, and would end otherwise under it.
    fn may_end_otherwise(&self) -> bool {
        let ending = |rules| {
            let game = Game::from_moves(rules, &self.record.moves).ok()?;
            Some(game.ending().map(|ending| ending.result))
        };
        let (own, rules) = (ending(self.record.rules), self.record.rules);
        let others = Variant::ALL.iter().filter_map(|&variant| rules.with_variant(variant).ok());
        others.filter_map(ending).any(|other| Some(other) != own)
    }

    /// Replays the moves under the rules, which have the last word, and notes what that changes.
    pub(crate) fn refereed(mut self) -> Result<Self, String> {
        self.check_text([]);
        if self.rules_are_guessed && self.may_end_otherwise() {
            self.notes.extend(self.note_on_guess());
        }
        let (game, foul) = self.play_legal_moves()?;
        let end = game.ending().map(|ending| (ending.result, ending.reason));
        match (end.or(foul.map(|side| (Outcome::win_for(!side), Reason::Illegal))), self.result()) {
            _ if self.corrected => {}
            (Some((result, reason)), given) => {
                if given.is_some_and(|given| given != result) {
                    self.notes.push("the file gives another result than its moves do".into());
                }
                self.set_end(result, Some(reason));
            }
            (None, Some(result)) if !can_end(&game, result, self.record.reason) => {
                self.set_end(result, None);
            }
            _ => {}
        }
        let length = game.moves().len();
        self.record.moves.truncate(length);
        self.evals.truncate(length);
        if self.evals.iter().all(Option::is_none) {
            self.evals = Vec::new();
        }
        self.opening = self.opening.map(|opening| opening.min(length));
        [self.record.x, self.record.o] = Side::BOTH.map(|side| match short_name(self.name(side)) {
            name if name.is_empty() => side.to_string(),
            name => name,
        });
        Ok(self)
    }

    /// The game as far as it is legal, and the side whose foul stopped it. A foul is left out of
    /// the moves, as it is in a match.
    fn play_legal_moves(&mut self) -> Result<(Game, Option<Side>), String> {
        let mut game = Game::new(self.record.rules);
        for (index, &cell) in self.record.moves.iter().enumerate() {
            let (ply, is_last) = (index + 1, index + 1 == self.record.moves.len());
            let Some(side) = game.turn() else {
                self.notes.push(format!("move {index} ends the game, so the rest are left out"));
                break;
            };
            if let Some(foul) = game.position().foul(cell) {
                let rest = if is_last { "it is" } else { "it and the rest are" };
                self.notes
                    .push(format!("move {ply} loses, and {rest} left out: {cell} makes {foul}"));
                self.fault = Some(format!("{cell} makes {foul}"));
                return Ok((game, Some(side)));
            }
            match game.play(cell) {
                Ok(()) => {}
                // Managers save the illegal move by which an engine lost.
                Err(cause) if is_last && index > 0 => {
                    self.notes.push(format!("move {ply} is left out: {cause}"));
                    if self.reason() == Some(Reason::Abandoned) {
                        self.record.reason = Reason::Illegal;
                    }
                }
                Err(cause) => return Err(format!("move {ply}: {cause}")),
            }
        }
        Ok((game, None))
    }
}

/// A name as it can stand in a table or another program's file. A hash stands for what is cut off,
/// so that two which begin alike stay two.
pub(crate) fn short_name(name: &str) -> String {
    const LONGEST: usize = 2 * MAX_NAME;
    let name = printable(name);
    let name = name.trim();
    if name.chars().count() <= LONGEST {
        return name.into();
    }
    let start: String = name.chars().take(LONGEST - 9).collect();
    format!("{start}…{:08x}", crc32fast::hash(name.as_bytes()))
}

#[cfg(test)]
mod tests {
    use inarow_protocol::{format_moves, parse_moves};

    use super::*;

    fn refereed(rules: Rules, moves: &str, result: Option<Outcome>) -> SavedGame {
        let mut saved = SavedGame::imported(rules);
        parse_moves(moves).unwrap().into_iter().for_each(|cell| saved.add_move(cell, None));
        if let Some(result) = result {
            saved.set_end(result, None);
        }
        saved.refereed().unwrap()
    }

    #[test]
    fn six_in_a_row_end_a_game_as_its_rules_say() {
        let moves = "a1 a3 b1 c3 c1 e3 e1 g3 f1 i3 d1 k3";
        let end = |rules| {
            let saved = refereed(rules, moves, None);
            (saved.record.moves.len(), saved.result(), saved.reason(), saved.notes.len())
        };
        assert_eq!(end(Rules::GOMOKU), (11, Some(Outcome::X), Some(Reason::Line), 1));
        assert_eq!(end(Rules::STANDARD), (12, None, None, 0));
        assert_eq!(end(Rules::RENJU), (10, Some(Outcome::O), Some(Reason::Illegal), 1));
    }

    #[test]
    fn a_guess_is_noted_where_other_rules_would_end_the_game_otherwise() {
        for (moves, matters) in [
            ("a1 a3 b1 c3 c1 e3 e1 g3 f1 i3 d1", true),
            ("a1 a3 b1 c3 c1 e3 e1 g3 f1 i3 d1 k3", true),
            ("g8 a1 i8 c1 h7 e1 h9 g1 h8", true),
            // Play went on past what renju forbids.
            ("g8 a1 i8 c1 h7 e1 h9 g1 h8 a3", false),
            ("a1 a3 b1 c3 c1 e3 d1 g3 e1", false),
        ] {
            let mut saved =
                SavedGame { rules_are_guessed: true, ..SavedGame::imported(Rules::GOMOKU) };
            saved.record.moves = parse_moves(moves).unwrap();
            let notes = saved.refereed().unwrap().notes;
            assert_eq!(notes.iter().any(|note| note.contains("--rules")), matters, "{moves}");
        }
    }

    #[test]
    fn long_names_that_begin_alike_stay_apart() {
        let [a, b] = ["a", "b"].map(|end| short_name(&("long ".repeat(20) + end)));
        assert!(a != b && short_name(&a) == a, "{a}");
    }

    #[test]
    fn a_foul_loses_and_is_named() {
        let saved = refereed(Rules::RENJU, "g8 a1 i8 c1 h7 e1 h9 g1 h8", Some(Outcome::O));
        assert_eq!(format_moves(&saved.record.moves), "g8 a1 i8 c1 h7 e1 h9 g1");
        assert_eq!(saved.fault.unwrap(), "h8 makes two open threes");
        assert_eq!(saved.notes, ["move 9 loses, and it is left out: h8 makes two open threes"]);
    }

    #[test]
    fn the_board_overrules_the_file() {
        let saved = refereed(Rules::TICTACTOE, "a1 a2 b1 b2 c1", Some(Outcome::O));
        assert_eq!((saved.result(), saved.notes.len()), (Some(Outcome::X), 1));
    }
}
