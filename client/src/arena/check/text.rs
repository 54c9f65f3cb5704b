//! A check's results as a person reads them.

use anstyle::{AnsiColor, Style};
use inarow_arena::check::{Failure, Scorecard};

use super::words;
use crate::drawing::{BOLD, Drawing, GOOD, Note, columns};

const BAD: Style = AnsiColor::Yellow.on_default().bold();
/// The failures of each kind that are drawn, for one player.
const DRAWN: usize = 2;

/// One player's simplest failures, or a table of scores for several.
pub(super) fn of(cards: &[Scorecard]) -> String {
    match cards {
        [card] => details(card),
        _ => table(cards),
    }
}

fn details(card: &Scorecard) -> String {
    let mut text = String::new();
    for (kind, failures) in words::by_kind(card) {
        text += &format!("{BOLD}{}: {}{BOLD:#}\n\n", kind.names().1, failures.len());
        text.extend(failures.into_iter().take(DRAWN).map(drawn));
    }
    let problem = card.problem.iter().filter(|_| card.positions == 0);
    let lines = [words::verdict(card)].into_iter().chain(problem.map(|why| format!("Why: {why}.")));
    text + &lines.chain(words::caveats(card)).map(|line| line + "\n").collect::<String>()
}

fn table(cards: &[Scorecard]) -> String {
    let row = |card: &Scorecard| {
        let (asked, wrong) = (card.positions.to_string(), card.failures.len().to_string());
        let mistakes = card.problem.clone().unwrap_or_else(|| words::kinds(card));
        [card.name.clone(), asked, wrong, format!("{:.1}%", card.percent()), mistakes]
    };
    let rows: Vec<[String; 5]> = cards.iter().map(row).collect();
    let table = columns(["Player", "Positions", "Wrong", "Right", "Mistakes"], &rows);
    let caveats: String = cards.iter().flat_map(words::caveats).map(|line| line + "\n").collect();
    format!(
        "{}\n\n{caveats}To see the failures drawn, check one player alone, or add --pages DIR.\n",
        table.trim_end()
    )
}

fn drawn(failure: &Failure) -> String {
    let note = |(cell, mark): (_, char)| Note {
        cell,
        text: mark.into(),
        style: if mark == '?' { BAD } else { GOOD },
    };
    let notes = Vec::from_iter(words::marks(failure).into_iter().map(note));
    let board = Drawing::of(&failure.game).with_notes(&notes).to_string();
    format!("{}\n{}\n\n", board.trim_end(), words::story(failure).join("\n"))
}
