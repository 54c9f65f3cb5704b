//! What the engine is asked during a sitting, off the game loop's thread, and how it answers.

use inarow_engine::{Analysis, Engine, Limits, Options, Stop, Value};
use inarow_protocol::{Cell, Game};

use super::judge::{Judge, Verdict};
use super::report::Report;
use super::{Subject, words};
use crate::drawing::{BOLD, Board};

const HINT_NODES: u64 = 1_000_000;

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
    Hint(Option<Analysis>),
    Coach(Option<String>),
    Review {
        text: String,
        turning_ply: Option<usize>,
    },
}

impl Question {
    /// Searches for up to a few seconds, and reports through `tell`.
    pub(crate) fn answer(self, stop: &Stop, mut tell: impl FnMut(Answer)) {
        let answer = match self {
            Self::Hint(game) => {
                let limits = Limits { stop: stop.clone(), ..Limits::nodes(HINT_NODES) };
                Answer::Hint(Engine::new(Options::default()).analyze(game.position(), &limits))
            }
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

/// The best move, and why.
pub(crate) fn hint(game: &Game, analysis: &Analysis) -> String {
    let Some((&(cell, value), others)) = analysis.cells.split_first() else { return String::new() };
    let loses = |&(_, value): &(Cell, Value)| matches!(value, Value::Loss { .. });
    let mut reasons = Vec::new();
    reasons.extend(words::purpose(game.position(), cell).map(|does| format!("It {does}.")));
    reasons.push(match value {
        Value::Win { plies: 1 } => String::new(),
        Value::Win { plies } => format!("You win by force within {} moves.", plies.div_ceil(2)),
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
pub(crate) fn values(game: &Game, analysis: &Analysis) -> String {
    let is_partial = analysis.cells.len() < game.position().free_count();
    let rest = if is_partial { "\nCells left as dots were not worth weighing." } else { "" };
    format!("\n{}{}.{rest}", Board::of(game).with_values(&analysis.cells), Board::VALUE_KEY)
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
            let game = game(moves);
            Question::Hint(game.clone()).answer(&Stop::default(), |answer| {
                let Answer::Hint(Some(analysis)) = answer else { panic!("{answer:?}") };
                let text = strip_str(&hint(&game, &analysis)).to_string();
                assert!(text.contains(said), "{moves}: {text}");
            });
        }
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
