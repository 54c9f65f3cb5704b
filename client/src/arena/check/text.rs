//! A check's results as a person reads them.

use std::collections::BTreeMap;

use anstyle::{AnsiColor, Style};
use inarow_arena::check::{Failure, FailureKind, Scorecard};
use inarow_protocol::format_moves;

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
    let Scorecard { name, positions, failures, .. } = card;
    let mut text = String::new();
    for (kind, failures) in by_kind(card) {
        text += &format!("{BOLD}{}: {}{BOLD:#}\n\n", kind.names().1, failures.len());
        text.extend(failures.into_iter().take(DRAWN).map(drawn));
    }
    text += &match failures.len() {
        0 => format!("{name} made no wrong move in {positions} positions.\n"),
        wrong => {
            format!("{name} was wrong in {wrong} of {positions} positions: {}.\n", kinds(card))
        }
    };
    text + &caveats(card)
}

fn table(cards: &[Scorecard]) -> String {
    let row = |card: &Scorecard| {
        let (asked, wrong) = (card.positions, card.failures.len());
        // Rounded down, so that only a faultless player has 100%.
        let right =
            (1000 * (asked - wrong - card.unproven) / (asked - card.unproven).max(1)) as f64;
        let right = format!("{:.1}%", right / 10.0);
        [card.name.clone(), asked.to_string(), wrong.to_string(), right, kinds(card)]
    };
    let rows: Vec<[String; 5]> = cards.iter().map(row).collect();
    let table = columns(["Player", "Positions", "Wrong", "Right", "Mistakes"], &rows);
    let caveats: String = cards.iter().map(caveats).collect();
    format!("{}\n\n{caveats}Check one player alone to see its failures drawn.\n", table.trim_end())
}

/// Within each kind, those with the fewest stones come first.
fn by_kind(card: &Scorecard) -> BTreeMap<FailureKind, Vec<&Failure>> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    card.failures.iter().for_each(|failure| kinds.entry(failure.kind).or_default().push(failure));
    kinds.values_mut().for_each(|failures| failures.sort_by_key(|it| it.game.moves().len()));
    kinds
}

fn kinds(card: &Scorecard) -> String {
    let counted =
        |(kind, failures): (FailureKind, Vec<_>)| format!("{} {}", kind.names().1, failures.len());
    by_kind(card).into_iter().map(counted).collect::<Vec<_>>().join(", ")
}

fn caveats(Scorecard { name, unasked, unproven, .. }: &Scorecard) -> String {
    let mut text = String::new();
    if *unproven > 0 {
        text += &format!("The solver could not judge {unproven} of {name}'s moves in time.\n");
    }
    if *unasked > 0 {
        text += &format!(
            "{name} kept hanging or failing to start, so {unasked} positions were not asked.\n"
        );
    }
    text
}

fn drawn(Failure { game, outcome, played, best, story, .. }: &Failure) -> String {
    let side = game.position().turn();
    let is_lost = outcome.winner() == Some(!side);
    let right = best.iter().filter(|_| !is_lost).map(|&cell| (cell, "*", GOOD));
    let marks = played.iter().map(|&cell| (cell, "?", BAD)).chain(right);
    let notes: Vec<Note> =
        marks.map(|(cell, text, style)| Note { cell, text: text.into(), style }).collect();
    let board = Drawing::of(game).with_notes(&notes).to_string();
    let position = match game.moves() {
        [] => "On the empty board".into(),
        moves => format!("After {}", format_moves(moves)),
    };
    let did = match (story, played) {
        (None, Some(cell)) => format!("it played {cell} (?)"),
        (story, _) => story.clone().unwrap_or_default(),
    };
    let best = best.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ");
    let right = match outcome.winner() {
        _ if is_lost => "Every move loses, and one must still be played".into(),
        Some(_) => format!("{best} (*) wins"),
        None => format!("{best} (*) draws"),
    };
    format!("{}\n{position}, with {side} to move, {did}.\n{right}.\n\n", board.trim_end())
}
