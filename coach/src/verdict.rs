//! One move, weighed against the best that there was.

use inarow_engine::Value;
use inarow_protocol::{Cell, Game, Position, Side};

use crate::Coach;
use crate::board::is_forbidden;
use crate::grade::{Grade, log_odds};
use crate::mistake::{Lapse, Mistake};
use crate::tactics;
use crate::weigher::{Weighed, Weigher, is_hopeless, is_loss, is_win};
use crate::words::{listed, prospect, with_clause};

const MOST_BETTER: usize = 4;
/// With more free cells, listing the moves that are as good as the best costs a whole search.
const FEW_CELLS: usize = 16;
/// Odds whose logarithms are closer than this differ only by the search's noise.
const NOISE: f64 = 0.3;

/// What the coach makes of one move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The number of the move, from 1.
    pub ply: usize,
    /// Who played it.
    pub side: Side,
    /// Where.
    pub cell: Cell,
    /// How good it was.
    pub grade: Grade,
    /// What it is worth to its side.
    pub value: Value,
    /// What the best move was worth.
    pub best: Value,
    /// Clearly better moves, best first.
    pub better: Vec<Cell>,
    /// After an error, the first of the better moves with the play that is expected to follow.
    pub better_line: Vec<Cell>,
    /// The other side's best answer, unless the move ends the game.
    pub reply: Option<Cell>,
    /// Its kind, if it is a mistake or a blunder.
    pub mistake: Option<Mistake>,
    /// Whether it belongs to an opening that was given, and so is nobody's choice.
    pub is_given: bool,
    /// What the move did or overlooked, in a sentence or two that name no better move.
    pub text: String,
    /// `Better was b1, which ...`, or nothing.
    pub advice: String,
}

impl Verdict {
    /// Whether both values are certain.
    pub fn is_proven(&self) -> bool {
        self.value.is_proven() && self.best.is_proven()
    }

    /// Whether it is an error after which its side loses, or all but.
    pub fn is_fatal(&self) -> bool {
        self.grade.is_error() && is_hopeless(self.value)
    }

    /// Whether it may make a [puzzle](crate::Puzzle::from_mistake).
    pub(crate) fn may_make_a_puzzle(&self) -> bool {
        self.is_fatal() || self.grade.is_error() && is_win(self.best)
    }

    /// What the verdict rests on, in a few words.
    pub fn basis(&self) -> &'static str {
        match (self.best, self.value) {
            _ if self.is_proven() => "proven",
            (_, Value::Loss { .. }) => "the loss is proven",
            (Value::Win { .. }, _) => "the win is proven",
            _ => "estimate",
        }
    }

    /// The score that X can expect after the move, from 0 to 1.
    pub fn score_of_x(&self) -> f64 {
        let score = self.value.expected_score();
        if self.side == Side::X { score } else { 1.0 - score }
    }

    /// The expected score that the move gave up.
    pub(crate) fn cost(&self) -> f64 {
        self.best.expected_score() - self.value.expected_score()
    }
}

/// The verdict on a move in a game that is not over, unless the cell is not free.
pub fn judge(coach: &mut Coach, before: &Position, cell: Cell) -> Option<Verdict> {
    weigh(&mut coach.weigher(), before, cell, false)
}

/// The verdict on a game's last move, if it was a mistake or a blunder.
pub fn remark(coach: &mut Coach, game: &Game) -> Option<Verdict> {
    let mut before = game.clone();
    let cell = before.undo()?;
    judge(coach, before.position(), cell).filter(|verdict| verdict.grade.is_error())
}

pub(crate) fn weigh(
    weigher: &mut Weigher<'_>,
    before: &Position,
    cell: Cell,
    is_given: bool,
) -> Option<Verdict> {
    let (side, after) = (before.turn(), before.after(cell).ok()?);
    let (value, (choice, best)) = if is_given {
        let value = weigher.worth(before, cell);
        (value, (cell, value))
    } else {
        compare(weigher, before, cell)?
    };
    let is_over = before.would_win(cell, side) || is_forbidden(before, cell);
    let sequel = if is_over { Vec::new() } else { weigher.expected_line(&after) };
    let grade = if is_given { Grade::Good } else { Grade::of(value, best) };
    let is_clear = value.is_proven() || log_odds(best) - log_odds(value) > NOISE;
    let better = match grade {
        Grade::Best => Vec::new(),
        Grade::Good if is_given || !is_clear => Vec::new(),
        _ => as_good_as(weigher, before, (choice, best), value),
    };
    let (mistake, text) = if grade.is_error() {
        let (mistake, text) = Lapse { before, cell, value, best, sequel: &sequel }.explain();
        (Some(mistake), text)
    } else if is_given {
        (None, format!("{cell} is part of the opening that was given."))
    } else {
        (None, approval(before, cell, value))
    };
    let better_line = better.first().filter(|_| grade.is_error());
    let better_line = better_line.map(|&it| weigher.line_from(before, it)).unwrap_or_default();
    let reply = sequel.first().copied();
    let (ply, advice) = (before.rules().area() - after.free_count(), advice(before, &better));
    Some(Verdict {
        ply,
        side,
        cell,
        grade,
        value,
        best,
        better,
        better_line,
        reply,
        mistake,
        is_given,
        text,
        advice,
    })
}

/// The move's value, and the best move with its own, which is never less.
fn compare(weigher: &mut Weigher<'_>, before: &Position, cell: Cell) -> Option<(Value, Weighed)> {
    let mut best = weigher.first_choice(before)?;
    let value = match weigher.worth(before, cell) {
        _ if best.0 == cell && best.1.is_proven() => best.1,
        // Where every move is proven to lose, this one does.
        value if is_loss(best.1) && !is_loss(value) => best.1,
        value => value,
    };
    // Only a move that looks bad is worth the searches that make sure of it.
    if Grade::of(value, best.1).is_error() {
        best = weigher.best(before)?;
    }
    Some((value, if best.0 == cell || value >= best.1 { (cell, value) } else { best }))
}

/// The best move, and on a nearly full board the others that come to the same.
fn as_good_as(
    weigher: &mut Weigher<'_>,
    before: &Position,
    (choice, best): Weighed,
    played: Value,
) -> Vec<Cell> {
    let mut others = Vec::new();
    if best.is_proven() && before.free_count() <= FEW_CELLS {
        let keeps = |value: Value| value.is_proven() && log_odds(value) == log_odds(best);
        let is_same_outcome = keeps(played);
        others = weigher.ranking(before);
        others.retain(|&(cell, value)| {
            cell != choice && if is_same_outcome { value >= best } else { keeps(value) }
        });
        others.sort_by_key(|&(cell, value)| (std::cmp::Reverse(value), cell));
    }
    [choice].into_iter().chain(others.into_iter().map(|(cell, _)| cell)).take(MOST_BETTER).collect()
}

fn approval(before: &Position, cell: Cell, value: Value) -> String {
    let leaves = format!("leaves {} {}", before.turn(), prospect(value));
    match tactics::purpose(before, cell) {
        Some(does) if value == (Value::Win { plies: 1 }) => format!("{cell} {does}."),
        Some(does) => format!("{cell} {does}. That {leaves}."),
        None => format!("{cell} {leaves}."),
    }
}

fn advice(before: &Position, better: &[Cell]) -> String {
    let Some((&first, others)) = better.split_first() else { return String::new() };
    let mut text = format!("Better was {}.", with_clause(first, tactics::purpose(before, first)));
    if !others.is_empty() {
        text += &format!(" Or else {}.", listed(others, "or"));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::last_verdict;

    #[test]
    fn an_error_is_named_for_what_it_overlooked() {
        for (rules, moves, kind, said) in [
            ("3,3,3", "b2 b1", Mistake::AllowedAttack, "b1 throws away the draw."),
            ("3,3,3", "b2 b1 b3", Mistake::MissedWin, "It leaves X a draw."),
            ("3,3,3", "a1 b2 b1 a3", Mistake::UnblockedWin, "lets X win at c1."),
            ("gomoku", "h8 a1", Mistake::FarFromPlay, "a1 "),
            ("gomoku", "h8 h9 i8 i9 j8 a1", Mistake::UnblockedThree, "leaves X's open three"),
            ("gomoku", "h8 a1 i8 a3 j8 a5 k8 l8 o1", Mistake::MissedWin, "a win in one move"),
            // The sixth stone wins nothing here, and O's four is open to the right.
            ("standard", "a1 a3 b1 b3 c1 c3 e1 o9 f1 d3 d1", Mistake::UnblockedWin, "win at e3"),
            ("renju", "f8 a1 g8 c1 h6 e1 h7 g1 h8", Mistake::ForbiddenPoint, "forbidden to X"),
            ("renju", "f8 d4 g8 e5 h9 f6 c3 o1 h10", Mistake::ForbiddenPoint, "h8, which is forb"),
        ] {
            let verdict = last_verdict(rules, moves);
            assert_eq!(verdict.mistake, Some(kind), "{moves}: {verdict:?}");
            assert!(verdict.text.contains(said), "{moves}: {}", verdict.text);
            assert!(verdict.advice.starts_with("Better was"), "{moves}: {verdict:?}");
        }
    }

    #[test]
    fn a_move_that_keeps_the_outcome_is_no_error() {
        for moves in ["b2 a1", "b2 b1 a1 a3"] {
            assert!(!last_verdict("3,3,3", moves).grade.is_error(), "{moves}");
        }
    }
}
