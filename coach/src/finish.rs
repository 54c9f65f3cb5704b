//! How a game ended, and what decided it where no move did.

use inarow_engine::Value;
use inarow_protocol::{Outcome, Reason, Side};

use crate::Verdict;
use crate::weigher::worth_before;
use crate::words::{moves_to_win, outlook, prospect};

/// With this expected score a player is still in the game.
const ALIVE: f64 = 0.25;
/// Below this they are not, and above its complement they are winning.
const BEATEN: f64 = 0.1;

/// The end of a game, as far as it is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Finish {
    /// Who won.
    pub result: Option<Outcome>,
    /// Why. It is absent if the players had no say, as in a game that a runner has adjudicated.
    pub reason: Option<Reason>,
}

impl Finish {
    /// An end of which both are known.
    pub fn new(result: Outcome, reason: Reason) -> Self {
        Self { result: Some(result), reason: Some(reason) }
    }

    pub(crate) fn winner(self) -> Option<Side> {
        self.result?.winner()
    }

    /// Whether this side resigned, or agreed to a draw, with a proven win.
    pub(crate) fn gives_up_a_win(self, verdicts: &[Verdict], side: Side) -> bool {
        let is_by_choice = self.reason == Some(Reason::Agreement)
            || self.reason == Some(Reason::Resign) && self.winner() != Some(side);
        is_by_choice && matches!(standing(verdicts, side), Some(Value::Win { .. }))
    }

    /// The side that came off worse than its moves deserved, with a sentence on why.
    pub(crate) fn other_cause(
        self,
        verdicts: &[Verdict],
        you: Option<Side>,
    ) -> Option<(Side, String)> {
        let (side, least) = match self.result?.winner() {
            Some(winner) => (!winner, ALIVE),
            None if verdicts.last()?.score_of_x() > 0.5 => (Side::X, 1.0 - BEATEN),
            None => (Side::O, 1.0 - BEATEN),
        };
        let value = standing(verdicts, side)?;
        if value.expected_score() < least {
            return self.winner().and(lost_opening(verdicts, side)).map(|text| (side, text));
        }
        let who = if you == Some(side) { "You".into() } else { side.to_string() };
        let did = match self.reason {
            Some(Reason::Resign) => "resigned",
            Some(Reason::Agreement) => "agreed to a draw",
            _ if self.winner().is_none() => "drew",
            Some(Reason::Time) => "lost on time",
            Some(reason) if reason.is_forfeit() => "forfeited",
            _ => "lost",
        };
        let how = match value {
            // An organiser has overruled the board.
            Value::Win { plies: 0 } => "after winning on the board".into(),
            Value::Win { .. } if self.reason == Some(Reason::Time) => "while winning".into(),
            Value::Win { plies: 1 } => "with a win in one".into(),
            // On the other side's turn, its move is the first of those plies.
            Value::Win { plies } => {
                format!("with a win in {}", moves_to_win(plies - 1 + plies % 2))
            }
            Value::Draw => "in a drawn position".into(),
            _ => format!("with {}", prospect(value)),
        };
        Some((side, format!("{who} {did} {how}.")))
    }
}

/// What the position after these moves is worth to a side, counted from the next move.
fn standing(verdicts: &[Verdict], side: Side) -> Option<Value> {
    let last = verdicts.last()?;
    Some(match if last.side == side { last.value } else { worth_before(last.value) } {
        Value::Win { plies } => Value::Win { plies: plies - 1 - u16::from(last.side != side) },
        value => value,
    })
}

/// If the opening that was given left the loser beaten, and they never got back into the game.
fn lost_opening(verdicts: &[Verdict], loser: Side) -> Option<String> {
    let (opening, played) = verdicts.split_at(verdicts.partition_point(|it| it.is_given));
    let value = standing(opening, loser).filter(|value| value.expected_score() < BEATEN)?;
    let mut own = played.iter().filter(|verdict| verdict.side == loser);
    let left = if value.is_proven() { "lost".into() } else { format!("at {}", outlook(value)) };
    own.all(|it| it.best.expected_score() < ALIVE)
        .then(|| format!("The opening left {loser} {left}."))
}
