//! What the engine is asked during a sitting, off the game loop's thread, and how it answers.

use inarow_engine::{Stop, Value};
use inarow_protocol::{Cell, Game};

use super::judge::Judge;
use super::report::Report;
use super::verdict::Verdict;
use super::{Subject, words};
use crate::drawing::{BOLD, Board, label};

#[derive(Debug)]
pub(crate) enum Question {
    /// What should the side to move play?
    Hint(Game),
    /// Did the last move throw something away?
    Coach(Game),
    /// Where did this game turn?
    Review(Subject),
}

#[derive(Debug)]
pub(crate) enum Answer {
    /// Not the answer yet.
    Progress {
        done: usize,
        steps: usize,
    },
    Hint(Hint),
    Coach(Option<String>),
    Review {
        text: String,
        turning_ply: Option<usize>,
    },
}

/// What the first `hint` in a position prints, and what the second does.
#[derive(Clone, Debug)]
pub(crate) struct Hint {
    pub(crate) reason: String,
    pub(crate) values: String,
}

impl Question {
    /// Searches for up to a few seconds, and reports through `tell`.
    pub(crate) fn answer(self, stop: &Stop, mut tell: impl FnMut(Answer)) {
        let answer = match self {
            Self::Hint(game) => Answer::Hint(hint(&game, stop)),
            Self::Coach(game) => Answer::Coach(coach(&game, stop)),
            Self::Review(subject) => {
                let progress = |done, steps| tell(Answer::Progress { done, steps });
                let mut report = Report::new(&subject, stop, progress);
                let turning_ply = report.turning_ply();
                Answer::Review { text: report.text(turning_ply), turning_ply }
            }
        };
        tell(answer);
    }
}

fn hint(game: &Game, stop: &Stop) -> Hint {
    let cells = Judge::new(stop).advise(game.position());
    Hint { reason: reason(game, &cells), values: values(game, &cells) }
}

/// The best move, and why.
fn reason(game: &Game, cells: &[(Cell, Value)]) -> String {
    let Some((&(cell, value), others)) = cells.split_first() else { return String::new() };
    let loses = |&(_, value): &(Cell, Value)| matches!(value, Value::Loss { .. });
    let mut reasons = Vec::new();
    reasons.extend(words::purpose(game.position(), cell).map(|does| format!("It {does}.")));
    reasons.push(match value {
        Value::Win { plies: 1 } => String::new(),
        Value::Win { plies } => {
            format!("You win by force within {} moves of your own.", plies.div_ceil(2))
        }
        Value::Loss { .. } => "Every move loses to best play; this one holds out longest.".into(),
        _ if game.position().free_count() == 1 => "It is the last free cell.".into(),
        _ if !others.is_empty() && others.iter().all(loses) => {
            "It is the only move that does not lose.".into()
        }
        Value::Draw => "It keeps the draw; nothing wins against best play.".into(),
        Value::Estimate(_) => {
            format!("Nothing is forced yet; it gives the best chances, {}.", words::prospect(value))
        }
    });
    format!("Hint: {BOLD}{cell}{BOLD:#}. {}", reasons.join(" ").trim_end())
}

/// The board with every move's value in its cell.
fn values(game: &Game, cells: &[(Cell, Value)]) -> String {
    let mut key = Vec::new();
    // Each kind of label is explained by the first of its kind, and only if it is on the board.
    for same_kind in [
        |value| matches!(value, Value::Win { .. }),
        |value| matches!(value, Value::Draw),
        |value| matches!(value, Value::Estimate(_)),
        |value| matches!(value, Value::Loss { .. }),
    ] {
        key.extend(cells.iter().find(|&&(_, value)| same_kind(value)).map(|&(_, it)| meaning(it)));
    }
    if cells.len() < game.position().free_count() {
        key.push("Cells left as dots were not worth weighing.".into());
    }
    format!("\n{}\n{}", Board::of(game).with_values(cells), key.join("\n"))
}

fn meaning(value: Value) -> String {
    let moves = |plies: u16| words::count(plies.into(), "move");
    let meaning = match value {
        Value::Win { plies } => format!("wins within {}, counting both sides", moves(plies)),
        Value::Draw => "draws".into(),
        Value::Loss { plies } => format!("loses within {}, counting both sides", moves(plies)),
        Value::Estimate(_) => format!("is an estimate: you would score {}", words::prospect(value)),
    };
    let (label, style) = label(value);
    format!("{style}{label}{style:#} {meaning}.")
}

fn coach(game: &Game, stop: &Stop) -> Option<String> {
    let last = game.moves().len().checked_sub(1)?;
    let judgement = Judge::new(stop).moves(game, last, |_, _| {}).pop()?;
    let is_lost = matches!(judgement.value, Value::Loss { .. });
    let harm = match (judgement.best, judgement.verdict()) {
        (_, Verdict::Best | Verdict::Good) => return None,
        (Value::Win { .. }, _) if is_lost => "throws away a win, and loses by force".into(),
        (Value::Win { .. }, _) if judgement.is_proven() => "throws away a win".into(),
        (Value::Win { .. }, _) => "passes up a forced win".into(),
        (Value::Draw, _) if is_lost => "throws away the draw: it loses by force".into(),
        _ if is_lost => "loses by force, and there was a better try".into(),
        (best, Verdict::Blunder) => {
            let [before, after] = [best, judgement.value].map(words::prospect);
            format!("seems to drop your chances from {before} to {after}")
        }
        _ => return None,
    };
    Some(format!("{BOLD}Coach:{BOLD:#} {} {harm}.", judgement.cell))
}

#[cfg(test)]
mod tests {
    use anstream::adapter::strip_str;
    use inarow_protocol::{Rules, parse_moves};

    use super::*;

    fn game(moves: &str) -> Game {
        Game::from_moves(Rules::TICTACTOE, &parse_moves(moves).unwrap()).unwrap()
    }

    #[test]
    fn a_hint_says_why() {
        for (moves, said) in [
            ("a1", "It is the only move that does not lose."),
            ("a1 a2 b1 b2", "Hint: c1. It wins."),
            ("a1 b2 b1", "Hint: c1. It blocks X's win, and threatens to win at a3."),
            ("b2 b1 a1 c3", "It makes a fork"),
            ("b2 b1 a1 c3 a3", "Every move loses"),
        ] {
            let text = strip_str(&hint(&game(moves), &Stop::default()).reason).to_string();
            assert!(text.contains(said), "{moves}: {text}");
        }
    }

    #[test]
    fn the_key_explains_only_the_labels_on_the_board() {
        let text = strip_str(&hint(&game("a1"), &Stop::default()).values).to_string();
        assert!(
            text.ends_with("\n\n= draws.\nL6 loses within 6 moves, counting both sides."),
            "{text}"
        );
    }

    #[test]
    fn the_coach_speaks_only_when_the_outcome_changes() {
        for (moves, said) in [
            ("b2 a1", None),
            ("b2 b1", Some("Coach: b1 throws away the draw: it loses by force.")),
            ("b2 b1 b3", Some("Coach: b3 throws away a win.")),
            ("b2 b1 a1 a3", None),
        ] {
            let text = coach(&game(moves), &Stop::default()).map(|t| strip_str(&t).to_string());
            assert_eq!(text.as_deref(), said, "{moves}");
        }
    }
}
