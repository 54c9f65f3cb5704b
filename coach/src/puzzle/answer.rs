//! What a move in a puzzle comes to.

use inarow_engine::Value;
use inarow_protocol::{Cell, Position};

use super::{Puzzle, Theme};
use crate::Coach;
use crate::board::winning_cells;
use crate::grade::Grade;
use crate::line::{Step, play_out, told};
use crate::tactics;
use crate::weigher::{Weigher, is_loss, is_win, scaled};
use crate::words::{moves_to_win, prospect, with_clause};

/// How much longer a move is searched before it is called neither right nor wrong.
const CLOSER_LOOK: f64 = 5.0;
/// The expected score from which a move may well win, though that is not proven.
const PROMISING: f64 = 0.9;

/// Where a move leaves a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It is solved.
    Solved,
    /// The move is right so far. Play it, and this reply.
    GoOn(Cell),
    /// The move is wrong, as these moves after it show.
    Refuted(Vec<Step>),
    /// Nothing is proven for or against the move. It is not played, and costs nothing.
    Unproven,
}

/// The answer to a move in a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    /// Where it leaves the puzzle.
    pub progress: Progress,
    /// What the move comes to, in a sentence or two.
    pub text: String,
}

impl Puzzle {
    /// Judges a move in `position`, which is the puzzle's own or follows from moves that were
    /// right so far. `None` if the cell is not free.
    pub fn answer(&self, coach: &mut Coach, position: &Position, cell: Cell) -> Option<Response> {
        let after = position.after(cell).ok()?;
        if position.would_win(cell, position.turn()) {
            return Some(Response { progress: Progress::Solved, text: format!("{cell} wins.") });
        }
        let is_listed =
            after.stones().count() == self.moves.len() + 1 && self.solutions.contains(&cell);
        let judge = if self.theme == Theme::Defence { defend } else { attack };
        let (engine, limits) = (&mut coach.engine, &coach.limits);
        let mut at = |limits| judge(&mut Weigher::new(engine, limits), position, cell, is_listed);
        let longer = scaled(limits, CLOSER_LOOK);
        at(limits).or_else(|| at(&longer)).or_else(|| {
            let text = match self.theme {
                Theme::Defence => {
                    format!("{cell} is not proven to lose, but another holds better.")
                }
                _ => format!("{cell} looks strong, but no win is proven after it."),
            };
            Some(Response { progress: Progress::Unproven, text })
        })
    }
}

/// The response to a move that should win, if it is clear.
fn attack(
    weigher: &mut Weigher<'_>,
    position: &Position,
    cell: Cell,
    is_listed: bool,
) -> Option<Response> {
    let value = weigher.worth(position, cell);
    let is_proven = is_listed
        || is_win(value)
        || weigher.first_choice(position).is_some_and(|(best, it)| best == cell && is_win(it));
    if !is_proven {
        return (value.expected_score() < PROMISING)
            .then(|| refute(weigher, position, cell, value));
    }
    let after = position.after(cell).ok()?;
    let reply = most_stubborn(weigher, &after)?;
    let text = format!("{cell} is right. {} answers {reply}.", after.turn());
    Some(Response { progress: Progress::GoOn(reply), text })
}

/// The response to a move that should hold, if it is clear.
fn defend(
    weigher: &mut Weigher<'_>,
    position: &Position,
    cell: Cell,
    is_listed: bool,
) -> Option<Response> {
    let value = weigher.worth(position, cell);
    if is_loss(value) && !is_listed {
        return Some(refute(weigher, position, cell, value));
    }
    let after = position.after(cell).ok()?;
    let is_forcing = !winning_cells(&after, position.turn()).is_empty();
    if is_forcing && !is_listed && !value.is_proven() {
        let (reply, _) = weigher.first_choice(&after)?;
        let text =
            format!("{cell} only puts the question off: {} blocks at {reply}.", after.turn());
        return Some(Response { progress: Progress::GoOn(reply), text });
    }
    // A defence need not also win, where one could.
    let enough = weigher.best(position)?.1.min(Value::Draw);
    let holds = is_listed || !Grade::of(value, enough).is_error();
    let does = tactics::purpose(position, cell).map(|does| format!(" It {does}."));
    let text = format!("{cell} holds.{}", does.unwrap_or_default());
    holds.then_some(Response { progress: Progress::Solved, text })
}

/// The reply that loses last, among those after which the win is still within one search.
fn most_stubborn(weigher: &mut Weigher<'_>, position: &Position) -> Option<Cell> {
    let (natural, _) = weigher.first_choice(position)?;
    let (longest, _) = *weigher.ranking(position).first()?;
    let [usual, other] = [natural, longest].map(|cell| weigher.worth(position, cell));
    Some(if is_loss(other) && (other > usual || !is_loss(usual)) { longest } else { natural })
}

fn refute(weigher: &mut Weigher<'_>, position: &Position, cell: Cell, value: Value) -> Response {
    let (side, line) = (position.turn(), play_out(weigher, position, cell));
    let steps = told(position, &line).split_off(1);
    let mut text = match value {
        Value::Loss { plies } if !steps.is_empty() => {
            format!("{cell} loses within {}.", moves_to_win(plies))
        }
        Value::Loss { .. } => format!("{cell} is forbidden."),
        _ => format!("{cell} lets the win go, and leaves {side} {}.", prospect(value)),
    };
    if let Some(Step { side, cell, text: does }) = steps.first() {
        let does = Some(does.clone()).filter(|does| !does.is_empty());
        text += &format!(" {side} answers {}.", with_clause(*cell, does));
    }
    Response { progress: Progress::Refuted(steps), text }
}
