//! A game in progress, as its players are shown it.

use std::time::Duration;

use inarow_protocol::{Action, BySide, Illegal, MoveError, Referee, Side, Swap2Choice};

use super::{Fault, Patience, TimeControl};

/// The referee, the players and the clocks. Until swap2 has settled the sides, its opener is X.
#[derive(Clone)]
pub(crate) struct GameState {
    pub(crate) number: u64,
    pub(crate) referee: Referee,
    pub(crate) names: BySide<String>,
    /// The choices made so far, which a script is told of when its turn comes.
    pub(crate) choices: Vec<Swap2Choice>,
    /// For each player who has a clock. One who is into the margin is below zero.
    pub(crate) left_ms: BySide<Option<i64>>,
}

impl GameState {
    pub(crate) fn new(number: u64, referee: Referee, names: BySide<String>) -> Self {
        Self { number, referee, names, choices: Vec::new(), left_ms: BySide::default() }
    }

    /// Has the referee take the action, and says whether the players have exchanged sides.
    pub(crate) fn take(&mut self, action: Action) -> Result<bool, Fault> {
        let swaps = self.referee.take(action).map_err(|illegal| fault(action, illegal))?.swaps;
        if let Action::Choose(choice) = action {
            self.choices.push(choice);
        }
        if swaps {
            std::mem::swap(&mut self.names.x, &mut self.names.o);
            self.left_ms = self.left_ms.swapped();
        }
        Ok(swaps)
    }
}

/// A cell is also given as the Gomocup protocol writes it.
fn fault(action: Action, illegal: Illegal) -> Fault {
    let Action::Place(cell) = action else {
        return Fault::illegal(format!("its choice was refused: {illegal}"));
    };
    let why = match illegal {
        Illegal::Cell(MoveError::Occupied(_)) => "which is taken".into(),
        Illegal::Cell(cause) if cause.is_floating() => "which would float".into(),
        Illegal::Cell(MoveError::OffBoard { .. }) => "which is off the board".into(),
        Illegal::Foul(_, foul) => format!("which is forbidden: it makes {foul}"),
        _ => format!("but {illegal}"),
    };
    Fault::illegal(format!("it played {cell} ({},{}), {why}", cell.column(), cell.row()))
}

/// A game from one player's seat.
#[derive(Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub(crate) state: &'a GameState,
    pub(crate) side: Side,
    pub(crate) seed: u64,
    pub(crate) time: TimeControl,
}

impl Turn<'_> {
    /// What the player is told is on its clock, which is never less than nothing.
    pub(super) fn left(&self) -> Option<Duration> {
        self.state.left_ms[self.side].map(|ms| Duration::from_millis(ms.max(0) as u64))
    }

    /// The time after which a program has lost.
    pub(super) fn allowance(&self, patience: Patience) -> Duration {
        self.time.allowance(self.state.left_ms[self.side], patience.margin)
    }
}
