//! What to play, and why.

use std::cmp::Reverse;

use inarow_engine::Value;
use inarow_protocol::{Cell, Position};

use crate::weigher::{Weighed, is_hopeless, is_loss};
use crate::words::{moves_to_win, prospect};
use crate::{Coach, discs, tactics};

/// The move to play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// The move.
    pub cell: Cell,
    /// What it is worth to its side.
    pub value: Value,
    /// Why, in a sentence or two that call the move "it".
    pub text: String,
}

/// One of a position's best moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The move.
    pub cell: Cell,
    /// What it is worth to its side.
    pub value: Value,
    /// The move's value and what it does: `about 55%, makes an open three`.
    pub text: String,
}

/// The hint for a game that is not over.
pub fn hint(coach: &mut Coach, position: &Position) -> Option<Hint> {
    let mut weigher = coach.weigher();
    let (cell, value) = weigher.best(position)?;
    let reason = match value {
        Value::Win { plies: 1 } => String::new(),
        Value::Win { plies } => {
            let slowly = discs::deciding_threat(position, &weigher.expected_line(position));
            let how =
                slowly.map(|at| format!(": your threat at {at} wins when the other columns fill"));
            format!(
                "You win by force within {} of your own{}.",
                moves_to_win(plies),
                how.unwrap_or_default()
            )
        }
        Value::Loss { .. } => "Every move loses to best play; this one holds out longest.".into(),
        _ if position.free_count() == 1 => "It is the last free cell.".into(),
        _ => holding_reason(position, (cell, value), &weigher.ranking(position)),
    };
    let does = tactics::purpose(position, cell).or_else(|| tactics::build_up(position, cell));
    let does = does.map(|does| format!("It {does}. ")).unwrap_or_default();
    Some(Hint { cell, value, text: (does + &reason).trim_end().into() })
}

fn holding_reason(position: &Position, (cell, value): Weighed, ranking: &[Weighed]) -> String {
    let others_lose = ranking.iter().all(|&(other, value)| other == cell || is_loss(value));
    let has_gravity = position.rules().has_gravity();
    match value {
        _ if others_lose
            && (has_gravity || ranking.len() == position.free_count())
            && value.is_proven() =>
        {
            "It is the only move that does not lose.".into()
        }
        Value::Draw => "It keeps the draw; nothing wins against best play.".into(),
        _ if is_hopeless(value) => "The game looks lost; this is the best try.".into(),
        _ if others_lose && ranking.len() > 1 => {
            let near = if has_gravity { "" } else { " near the stones" };
            format!("Any other move{near} loses; this leaves {}.", prospect(value))
        }
        _ => format!("It gives the best chances that the engine finds, {}.", prospect(value)),
    }
}

/// Up to `count` moves of a game that is not over, best first. The first is the hint's, unless the
/// closer look that each of them gets here proves another to be better.
pub fn best_moves(coach: &mut Coach, position: &Position, count: usize) -> Vec<Candidate> {
    let mut weigher = coach.weigher();
    let Some((first, best)) = weigher.best(position) else { return Vec::new() };
    let others = weigher.ranking(position).into_iter().filter(|&(cell, _)| cell != first);
    let mut moves = vec![(first, best)];
    for (cell, glimpsed) in others.take(count.saturating_sub(1)) {
        let value = if glimpsed.is_proven() { glimpsed } else { weigher.worth(position, cell) };
        // The hint's move won the one search that compared them; a higher estimate is noise.
        moves.push((cell, if value.is_proven() { value } else { value.min(best) }));
    }
    moves.sort_by_key(|&(_, value)| Reverse(value));
    let candidate =
        |(cell, value)| Candidate { cell, value, text: described(position, cell, value) };
    moves.into_iter().take(count).map(candidate).collect()
}

/// A move's value and what it does: `about 55%, makes an open three`.
pub(crate) fn described(position: &Position, cell: Cell, value: Value) -> String {
    let mut text = match value {
        Value::Win { plies: 1 } => return "wins".into(),
        Value::Win { plies } => format!("wins within {}", moves_to_win(plies)),
        Value::Draw => "draws".into(),
        Value::Loss { plies } => format!("loses within {}", moves_to_win(plies)),
        Value::Estimate(_) => prospect(value),
    };
    text.extend(tactics::purpose(position, cell).map(|does| format!(", {does}")));
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{game, last_verdict};
    use crate::weigher::is_win;

    fn hinted(rules: &str, moves: &str) -> Hint {
        hint(&mut Coach::default(), game(rules, moves).position()).unwrap()
    }

    #[test]
    fn a_hint_says_why() {
        for (moves, said) in [
            ("a1", "It is the only move that does not lose."),
            ("a1 a2 b1 b2", "It wins."),
            ("a1 b2 b1", "It blocks X's win, and threatens to win at a3."),
            ("b2 b1 a1 c3", "It makes a fork"),
            ("b2 b1 a1 c3 a3", "Every move loses"),
        ] {
            let text = hinted("3,3,3", moves).text;
            assert!(text.contains(said), "{moves}: {text}");
        }
    }

    #[test]
    fn a_loss_that_a_verdict_proves_is_a_win_in_the_next_hint() {
        for moves in ["h8 j6 g7 e5", "h8 a1 i9 a3", "h8 h9 i8 i9 j8 a1"] {
            let (verdict, hint) = (last_verdict("gomoku", moves), hinted("gomoku", moves));
            assert!(!is_loss(verdict.value) || is_win(hint.value), "{verdict:?} {hint:?}");
        }
        assert!(is_loss(last_verdict("gomoku", "h8 h9 i8 i9 j8 a1").value));
    }

    #[test]
    fn the_coach_never_faults_a_hint_and_the_ranking_starts_with_it() {
        for moves in ["h8", "i8 h7 h9 j7 g8", "h8 h9 i8 i9 j8"] {
            let hint = hinted("gomoku", moves);
            let verdict = last_verdict("gomoku", &format!("{moves} {}", hint.cell));
            assert!(!verdict.grade.is_error(), "{verdict:?}");
            let ranked = best_moves(&mut Coach::default(), game("gomoku", moves).position(), 3);
            assert_eq!(ranked.len(), 3);
            assert!(ranked[0].cell == hint.cell || ranked[0].value.is_proven(), "{ranked:?}");
            assert!(ranked.is_sorted_by_key(|candidate| Reverse(candidate.value)));
        }
    }
}
