//! The kinds of mistake, and the sentence that names what one overlooked.

use std::fmt;

use inarow_engine::{Threat, Value, threat};
use inarow_protocol::{Cell, Position};
use serde::{Deserialize, Serialize};

use crate::board::{is_forbidden, with_positions};
use crate::weigher::is_win;
use crate::words::{moves_to_win, prospect, with_clause};
use crate::{discs, tactics};

/// A stone with no other within so many cells takes no part in the game.
const REACH: u8 = 2;
/// Below this expected score, a fork in the expected line is what the move overlooked.
const UNDER_ATTACK: f64 = 0.1;

/// What a mistake or a blunder overlooked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mistake {
    /// There was a forced win.
    MissedWin,
    /// The other side wins with its next move.
    UnblockedWin,
    /// The other side keeps an open three.
    UnblockedThree,
    /// The other side wins by a double threat.
    AllowedFork,
    /// The other side wins by a longer series of threats.
    AllowedAttack,
    /// The move is forbidden, or the block that it makes necessary is.
    ForbiddenPoint,
    /// It is far from every stone.
    FarFromPlay,
    /// It gives up ground, though nothing is proven.
    WeakMove,
    /// With gravity, the other side wins on top of it.
    UnderAThreat,
}

impl Mistake {
    /// The kind in a few words, for a list.
    pub fn name(self) -> &'static str {
        match self {
            Self::MissedWin => "missed a win",
            Self::UnblockedWin => "did not block a win",
            Self::UnblockedThree => "left an open three",
            Self::AllowedFork => "allowed a fork",
            Self::AllowedAttack => "allowed a winning attack",
            Self::ForbiddenPoint => "overlooked a forbidden cell",
            Self::FarFromPlay => "played far from the stones",
            Self::WeakMove => "gave up ground",
            Self::UnderAThreat => "let a disc win on top",
        }
    }
}

/// It displays as the key under which it is stored and sent, which never changes.
impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Whether a move that turns a win into a loss has the loss as its plainer lesson.
pub(crate) fn is_loss_nearer(value: Value, best: Value) -> bool {
    matches!((value, best), (Value::Loss { plies: loss }, Value::Win { plies: win }) if loss < win)
}

/// A mistake or a blunder, before it has a name.
pub(crate) struct Lapse<'a> {
    pub(crate) before: &'a Position,
    pub(crate) cell: Cell,
    pub(crate) value: Value,
    pub(crate) best: Value,
    /// The play that is expected after it.
    pub(crate) sequel: &'a [Cell],
}

impl Lapse<'_> {
    /// Its kind, and sentences that name the threat but do not give the better move away.
    pub(crate) fn explain(&self) -> (Mistake, String) {
        let Self { before, cell, value, best, .. } = *self;
        let side = before.turn();
        let answer = before.after(cell).ok().zip(self.sequel.first().copied());
        let (kind, harm) = match (value, answer) {
            _ if is_forbidden(before, cell) => {
                (Mistake::ForbiddenPoint, format!("is forbidden to {side}, and loses."))
            }
            (Value::Loss { plies }, Some((after, reply))) => self.loss(&after, reply, plies - 1),
            _ => self.setback(answer),
        };
        match best {
            Value::Win { plies } if !is_loss_nearer(value, best) => {
                let win = match plies {
                    1 => "a win in one move".into(),
                    _ => format!("a forced win within {}", moves_to_win(plies)),
                };
                let rest = match value {
                    Value::Loss { .. } => format!(" It also {harm}"),
                    _ if is_win(value) => " It still wins, but the long way round.".into(),
                    _ => format!(" It leaves {side} {}.", prospect(value)),
                };
                (Mistake::MissedWin, format!("{cell} misses {win}.{rest}"))
            }
            Value::Draw => (kind, format!("{cell} throws away the draw. It {harm}")),
            _ => (kind, format!("{cell} {harm}")),
        }
    }

    /// How the other side wins within `plies`, starting with `reply`.
    fn loss(&self, after: &Position, reply: Cell, plies: u16) -> (Mistake, String) {
        let other = after.turn();
        let threatens = with_clause(reply, tactics::attack(after, reply));
        if let Some(above) = discs::win_on_top(self.before, self.cell) {
            return (Mistake::UnderAThreat, format!("lets {other} win on top of it, at {above}."));
        } else if let Some(at) = discs::deciding_threat(after, self.sequel) {
            let harm = format!(
                "leaves {other} a threat at {at} after {reply}, which wins when the other columns fill."
            );
            return (Mistake::AllowedAttack, harm);
        }
        match threat(after, reply, other) {
            Threat::Win => (Mistake::UnblockedWin, format!("lets {other} win at {reply}.")),
            _ if tactics::is_trap(after, reply) => {
                (Mistake::ForbiddenPoint, format!("lets {other} play {threatens}."))
            }
            Threat::Fork if tactics::has_open_three(after, other) => (
                Mistake::UnblockedThree,
                format!("leaves {other}'s open three: {reply} makes it a four with two open ends."),
            ),
            Threat::Fork | Threat::FourThree | Threat::DoubleThree if plies <= 7 => {
                (Mistake::AllowedFork, format!("lets {other} play {threatens}."))
            }
            _ => {
                let moves = moves_to_win(plies);
                let harm = format!("lets {other} force a win within {moves}, from {threatens}.");
                let kind =
                    if self.is_far() { Mistake::FarFromPlay } else { Mistake::AllowedAttack };
                (kind, harm)
            }
        }
    }

    fn setback(&self, answer: Option<(Position, Cell)>) -> (Mistake, String) {
        let (side, [from, to]) = (self.before.turn(), [self.best, self.value].map(prospect));
        let (kind, cause) = if self.is_far() {
            (Mistake::FarFromPlay, "is too far from the stones, and ")
        } else {
            (Mistake::WeakMove, "")
        };
        let mut harm = format!("{cause}takes {side} from {from} to {to}.");
        if let Some((after, reply)) = answer {
            let does = tactics::purpose(&after, reply).or_else(|| tactics::build_up(&after, reply));
            let is_double = |(position, cell): &(Position, Cell)| {
                let made = threat(position, *cell, !side);
                matches!(made, Threat::DoubleThree | Threat::FourThree | Threat::Fork)
            };
            let fork = with_positions(&after, self.sequel).step_by(2).skip(1).find(is_double);
            harm += &match fork.filter(|_| self.value.expected_score() < UNDER_ATTACK) {
                Some((_, at)) => {
                    format!(" {} answers {reply}, and works towards a fork such as {at}.", !side)
                }
                None => format!(" {} answers {}.", !side, with_clause(reply, does)),
            };
        }
        (kind, harm)
    }

    fn is_far(&self) -> bool {
        let distance = |(stone, _): (Cell, _)| {
            stone.column().abs_diff(self.cell.column()).max(stone.row().abs_diff(self.cell.row()))
        };
        let nearest = self.before.stones().map(distance).min();
        !self.before.rules().has_gravity() && nearest.is_some_and(|nearest| nearest > REACH)
    }
}
