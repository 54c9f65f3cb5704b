//! What every other program's game goes through: its file is one witness, and the rules another.

use inarow_protocol::text::{MAX_NAME, printable};
use inarow_protocol::{Cell, Game, Outcome, Reason, Record, Rules, Side, Variant};

use crate::eval::Eval;
use crate::record_line::can_end;
use crate::saved_game::{Missing, SavedGame};

/// The name of each variant in SGF and PSQ, with the Gomocup's number for it.
const RULE_SETS: [(Variant, &str, &str); 5] = [
    (Variant::Freestyle, "Freestyle", "0"),
    (Variant::Exact, "Standard", "1"),
    (Variant::Renju, "Renju", "4"),
    (Variant::CaroOverline, "Caro-overline", "8"),
    (Variant::Caro, "Caro", "9"),
];

/// Other words for them. Renju is often named by its federation or its opening rule.
const OTHER_NAMES: [(Variant, &str); 5] = [
    (Variant::Exact, "exact"),
    (Variant::Renju, "rif"),
    (Variant::Renju, "soosyrv"),
    (Variant::Renju, "taraguchi"),
    (Variant::Renju, "yamaguchi"),
];

pub(crate) fn rule_set_name(variant: Variant) -> &'static str {
    RULE_SETS.iter().find(|(known, ..)| *known == variant).map_or(variant.name(), |set| set.1)
}

/// The board under the rule set that a file names, in words such as `Standard2` or `Renju (RIF)`.
pub(crate) fn under_rule_set(board: Rules, name: &str) -> Rules {
    let name = name.trim().to_ascii_lowercase().replace([' ', '_'], "-");
    let has = |word: &str| {
        let starts_word = |at: usize| !name[..at].ends_with(char::is_alphabetic);
        name.match_indices(&word.to_ascii_lowercase()).any(|(at, _)| starts_word(at))
    };
    // Renju comes first, since `Standard Renju` is renju.
    let named = RULE_SETS.iter().filter(|(_, word, number)| has(word) || name == *number);
    let others = OTHER_NAMES.iter().filter(|(_, word)| has(word)).map(|other| other.0);
    let variants = named.map(|set| set.0).chain(others);
    let variant =
        variants.min_by_key(|&variant| (variant != Variant::Renju, variant == Variant::Exact));
    variant.and_then(|variant| board.with_variant(variant).ok()).unwrap_or(board)
}

/// The length of a board's side. One that is far too long is left for the rules to refuse.
pub(crate) fn side_length(text: &str) -> Option<u8> {
    text.trim().parse::<u64>().ok().map(|length| length.try_into().unwrap_or(u8::MAX))
}

impl SavedGame {
    /// A game of which only the rules are known so far.
    pub(crate) fn imported(rules: Rules) -> Self {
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

    pub(crate) fn set_end(&mut self, result: Outcome, reason: Option<Reason>) {
        let stand_in = if result == Outcome::Draw { Reason::Agreement } else { Reason::Resign };
        (self.record.result, self.record.reason) = (result, reason.unwrap_or(stand_in));
        self.missing = if reason.is_some() { Missing::Nothing } else { Missing::Reason };
    }

    /// Replays the moves under the rules, which have the last word, and notes what that changes.
    pub(crate) fn refereed(mut self) -> Result<Self, String> {
        let (game, foul) = self.play_legal_moves()?;
        let end = game.ending().map(|ending| (ending.result, ending.reason));
        match (end.or(foul.map(|side| (Outcome::win_for(!side), Reason::Illegal))), self.result()) {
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
                }
                Err(cause) => return Err(format!("move {ply}: {cause}")),
            }
        }
        Ok((game, None))
    }
}

/// A name as it can stand in a table or another program's file.
pub(crate) fn short_name(name: &str) -> String {
    printable(name).trim().chars().take(2 * MAX_NAME).collect()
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
    fn rule_sets_are_known_by_their_names_and_numbers() {
        for (variant, names) in [
            (Variant::Freestyle, &["", "0", "Freestyle15_1", "Fastgame", "Gomoku", "Tariff"][..]),
            (Variant::Exact, &["1", "Standard2", "gomoku (exactly five)"]),
            (Variant::Renju, &["4", "RENJU", "RIF", "Standard Renju", "Soosyrv-8"]),
            (Variant::Caro, &["9", "Caro", "Gomocup2024_Caro1", "standard caro"]),
            (Variant::CaroOverline, &["8", "Caro overline"]),
        ] {
            for name in names.iter().chain([&rule_set_name(variant)]) {
                assert_eq!(under_rule_set(Rules::GOMOKU, name).variant(), variant, "{name}");
            }
        }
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
