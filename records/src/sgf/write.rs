//! Writes a game as SGF.

use std::fmt::Write;

use inarow_protocol::{Reason, Record, Side};

use super::syntax::bracketed;
use super::{IN_A_ROW, USUAL_RUN, WITH_GRAVITY};
use crate::rows::Rows;
use crate::saved_game::SavedGame;
use crate::{remarks, rule_names};

/// The game as one SGF tree on one line. A file of several is a collection.
///
/// `rows` is how they are counted, if not as is usual for the game's rules.
pub fn write(saved: &SavedGame, rows: Option<Rows>) -> String {
    let Record { game, rules, x, o, moves, .. } = &saved.record;
    let rows = Rows::chosen_or_usual(rows, *rules);
    let size = match (rules.width(), rules.height()) {
        (width, height) if width == height => width.to_string(),
        (width, height) => format!("{width}:{height}"),
    };
    let rule_set = match rules.run() {
        run if rules.has_gravity() => format!("{run}{IN_A_ROW}{WITH_GRAVITY}"),
        USUAL_RUN => rule_names::written(rules.variant()).into(),
        run => format!("{run}{IN_A_ROW}"),
    };
    let (version, black, white) = (env!("CARGO_PKG_VERSION"), bracketed(x), bracketed(o));
    let mut text = format!(
        "(;FF[4]GM[4]CA[UTF-8]AP[inarow:{version}]SZ[{size}]RU[{rule_set}]GN[{game}]PB{black}PW{white}RE[{}]",
        result(saved)
    );
    if let Some(name) = &saved.tournament_name {
        let _ = write!(text, "EV{}", bracketed(name));
    }
    let remarks = remarks::write(saved);
    if !remarks.is_empty() {
        let _ = write!(text, "GC{}", bracketed(&remarks));
    }
    for (index, cell) in moves.iter().enumerate() {
        let row = char::from(b'a' + rows.from_top(cell.row(), *rules));
        let _ = write!(text, ";{}[{}{row}]", colour(Side::after(index)), cell.letter());
        if let Some(eval) = saved.eval(index) {
            let _ = write!(text, "C[{eval}]");
        }
    }
    text + ")\n"
}

fn colour(side: Side) -> char {
    if side == Side::X { 'B' } else { 'W' }
}

fn result(saved: &SavedGame) -> String {
    let how = match saved.reason() {
        Some(Reason::Resign) => "R",
        Some(Reason::Time) => "T",
        Some(reason) if reason.is_forfeit() => "F",
        _ => "",
    };
    match saved.result().map(|result| result.winner()) {
        Some(Some(winner)) => format!("{}+{how}", colour(winner)),
        Some(None) => "0".into(),
        None if saved.annulled => "Void".into(),
        None => "?".into(),
    }
}
