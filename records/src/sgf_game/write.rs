//! Writes a game as SGF.

use std::fmt::Write;

use inarow_protocol::{Reason, Record, Side};

use crate::remarks;
use crate::rows::Rows;
use crate::saved_game::SavedGame;
use crate::sgf::points::Coordinates;
use crate::sgf::spelling::{colour, preamble};
use crate::sgf::{Source, bracketed};

/// The game as one SGF tree, with all that its file had. A file of several is a collection.
///
/// `rows` is how they are counted, if not as is usual for the game's rules.
pub fn write(saved: &SavedGame, rows: Option<Rows>) -> String {
    match &saved.source {
        Some(source) => source.tree().to_sgf(),
        None => source(saved, rows).text().to_owned() + "\n",
    }
}

impl SavedGame {
    /// The tree whose main line is this game. `rows` is as in [`to_sgf`](crate::to_sgf).
    pub fn to_source(&self, rows: Option<Rows>) -> Source {
        self.source.as_deref().cloned().unwrap_or_else(|| source(self, rows))
    }
}

fn source(saved: &SavedGame, rows: Option<Rows>) -> Source {
    let Record { game, rules, x, o, moves, .. } = &saved.record;
    let board = Coordinates { rules: *rules, rows: Rows::chosen_or_usual(rows, *rules) };
    let (black, white, result) = (bracketed(x), bracketed(o), result(saved, Side::X));
    let mut text = format!("(;{}GN[{game}]PB{black}PW{white}RE[{result}]", preamble(*rules));
    if let Some(name) = &saved.tournament_name {
        let _ = write!(text, "EV{}", bracketed(name));
    }
    let remarks = remarks::write(saved);
    if !remarks.is_empty() {
        let _ = write!(text, "GC{}", bracketed(&remarks));
    }
    let root = text.len();
    for (index, &cell) in moves.iter().enumerate() {
        let _ = write!(text, ";{}[{}]", colour(Side::after(index)), board.point(cell));
        if let Some(eval) = saved.eval(index) {
            let _ = write!(text, "C[{eval}]");
        }
    }
    Source::new(&(text + ")"), root, board)
}

/// `first` is the colour of whoever moved first, with Black as X.
pub(super) fn result(saved: &SavedGame, first: Side) -> String {
    let how = match saved.reason() {
        Some(Reason::Resign) => "R",
        Some(Reason::Time) => "T",
        Some(reason) if reason.is_forfeit() => "F",
        _ => "",
    };
    match saved.result().map(|result| result.winner()) {
        Some(Some(winner)) => {
            format!("{}+{how}", colour(if winner == Side::X { first } else { !first }))
        }
        Some(None) => "0".into(),
        None if saved.annulled => "Void".into(),
        None => "?".into(),
    }
}
