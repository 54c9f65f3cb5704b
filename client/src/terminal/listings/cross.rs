//! A tournament's cross table.

use inarow_protocol::v2::{Entrant, Mark, Pairing, Tournament};
use inarow_protocol::{Outcome, Side};

use super::tournament::{heading, is_swap2, points};
use crate::drawing::{FAINT, columns};

/// The cross table of an arena or a long round robin shows each player's latest games.
const MOST_RESULTS: usize = 40;

/// A row for each player, with their games in order: `+3x` is a win as X against number 3.
pub(in crate::terminal) fn cross(it: &Tournament) -> String {
    if it.players.is_empty() {
        return heading(it);
    }
    let mut pairings: Vec<&Pairing> = it.pairings.iter().collect();
    pairings.sort_by_key(|pairing| (pairing.round, pairing.game.map(|game| game.0)));
    let has_marks = pairings.iter().any(|pairing| pairing.mark.is_some());
    let width = it.players.len().to_string().len() + 3 + usize::from(has_marks);
    let row = |(index, player): (u32, &Entrant)| {
        let own = pairings.iter().filter(|pairing| pairing.x == index || pairing.o == Some(index));
        let mut results = Vec::new();
        for pairing in own {
            // A round that was missed leaves its column empty.
            let missed = (pairing.round.min(it.round) as usize).saturating_sub(results.len() + 1);
            results.extend(vec![".".to_owned(); missed.min(MOST_RESULTS)]);
            results.push(result(pairing, index));
        }
        let shown = &results[results.len().saturating_sub(MOST_RESULTS)..];
        let results = shown.iter().map(|result| format!("{result:width$}")).collect();
        [(index + 1).to_string(), player.name.clone(), points(player.points), results]
    };
    let rows: Vec<_> = (0..).zip(&it.players).map(row).collect();
    let table = columns(["No.", "Player", "Points", "Games"], &rows);
    let x = if is_swap2(it) { "opener" } else { "X" };
    let key = format!("+3x won as {x} against number 3; - lost, = drew, ? playing, 0 no result");
    let marks = if has_marks { "\n  f by forfeit, * corrected by the organiser" } else { "" };
    format!("{}{table}  {FAINT}{key}{marks}{FAINT:#}", heading(it))
}

fn result(pairing: &Pairing, player: u32) -> String {
    let Some(o) = pairing.o else { return "bye".into() };
    let (side, opponent, letter) =
        if pairing.x == player { (Side::X, o, 'x') } else { (Side::O, pairing.x, 'o') };
    let sign = match pairing.result.map(Outcome::winner) {
        Some(Some(winner)) if winner == side => '+',
        Some(Some(_)) => '-',
        Some(None) => '=',
        None if pairing.over => '0',
        None => '?',
    };
    let mark = match pairing.mark {
        Some(Mark::Forfeit) => "f",
        Some(Mark::Corrected) => "*",
        _ => "",
    };
    format!("{sign}{}{letter}{mark}", u64::from(opponent) + 1)
}
