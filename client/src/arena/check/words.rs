//! What a check has found, in the words that the terminal, the grades and a student's page share.

use std::collections::BTreeMap;

use inarow_arena::check::{Failure, FailureKind, Scorecard};
use inarow_protocol::{Cell, format_moves};

/// Within each kind, those with the fewest stones come first.
pub(super) fn by_kind(card: &Scorecard) -> BTreeMap<FailureKind, Vec<&Failure>> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    card.failures.iter().for_each(|failure| kinds.entry(failure.kind).or_default().push(failure));
    kinds.values_mut().for_each(|failures| failures.sort_by_key(|it| it.game.moves().len()));
    kinds
}

pub(super) fn kinds(card: &Scorecard) -> String {
    let counted =
        |(kind, failures): (FailureKind, Vec<_>)| format!("{} {}", kind.names().1, failures.len());
    by_kind(card).into_iter().map(counted).collect::<Vec<_>>().join(", ")
}

pub(super) fn verdict(card @ Scorecard { name, positions, .. }: &Scorecard) -> String {
    match card.failures.len() {
        _ if *positions == 0 => format!("{name} could not be run."),
        0 => format!("{name} made no wrong move in {positions} positions."),
        wrong => format!("{name} was wrong in {wrong} of {positions} positions: {}.", kinds(card)),
    }
}

pub(super) fn caveats(
    Scorecard { name, positions, unasked, unproven, .. }: &Scorecard,
) -> Vec<String> {
    let unjudged = (*unproven > 0)
        .then(|| format!("The solver could not judge {unproven} of {name}'s moves in time."));
    let spared = (*unasked > 0 && *positions > 0).then(|| {
        format!("{name} kept hanging or failing to start, so {unasked} positions were not asked.")
    });
    unjudged.into_iter().chain(spared).collect()
}

/// The cells to mark on a failure's board: `?` for the move, and `*` for those that were right.
pub(super) fn marks(failure @ Failure { played, best, .. }: &Failure) -> Vec<(Cell, char)> {
    let right = best.iter().filter(|_| !is_lost(failure)).map(|&cell| (cell, '*'));
    played.iter().map(|&cell| (cell, '?')).chain(right).collect()
}

/// What was done, and what should have been.
pub(super) fn story(
    failure @ Failure { game, outcome, played, best, story, .. }: &Failure,
) -> [String; 2] {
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
        _ if is_lost(failure) => "Every move loses, and one must still be played.".into(),
        Some(_) => format!("{best} (*) wins."),
        None => format!("{best} (*) draws."),
    };
    [format!("{position}, with {} to move, {did}.", game.position().turn()), right]
}

fn is_lost(Failure { game, outcome, .. }: &Failure) -> bool {
    outcome.winner() == Some(!game.position().turn())
}
