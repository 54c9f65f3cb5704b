//! A game in progress, as its players are shown it.

use std::time::Duration;

use inarow_protocol::{BySide, Cell, Game, Reason, Side, Swap2Choice, Swap2Step};

use super::{Fault, Patience, TimeControl};

/// What a player can do when it is asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Move(Cell),
    Choose(Swap2Choice),
    Resign,
}

/// The stones, the players and the clocks. Until swap2 has settled the sides, its opener is X.
#[derive(Clone)]
pub(crate) struct GameState {
    pub(crate) number: u64,
    pub(crate) game: Game,
    pub(crate) names: BySide<String>,
    /// What swap2 waits for.
    pub(crate) step: Option<Swap2Step>,
    /// The choices made in swap2 so far.
    pub(crate) choices: Vec<(Swap2Step, Swap2Choice)>,
    /// For each player who has a clock. One who is into the margin is below zero.
    pub(crate) left_ms: BySide<Option<i64>>,
}

impl GameState {
    pub(crate) fn new(number: u64, game: Game, names: BySide<String>) -> Self {
        Self { number, game, names, step: None, choices: Vec::new(), left_ms: BySide::default() }
    }

    /// The player to ask, until the game is over.
    pub(crate) fn actor(&self) -> Option<Side> {
        self.game.turn().map(|turn| self.step.map_or(turn, Swap2Step::actor))
    }

    /// Places the next stone, or refuses it and changes nothing. A foul is refused too.
    pub(crate) fn play(&mut self, cell: Cell) -> Result<(), Fault> {
        let refuse = |what: &str| {
            let (column, row) = (cell.column(), cell.row());
            Err(Fault::illegal(format!("it played {cell} ({column},{row}), which {what}")))
        };
        if self.step.is_some_and(|step| !step.takes_stones()) {
            return refuse("is no answer in swap2: it had to choose a side");
        } else if self.game.play(cell).is_err() {
            let is_on_board = self.game.rules().contains(cell);
            return refuse(if is_on_board { "is taken" } else { "is off the board" });
        } else if self.game.ending().is_some_and(|ending| ending.reason == Reason::Illegal) {
            self.game.undo();
            let foul = self.game.position().foul(cell).map(|foul| foul.to_string());
            return refuse(&format!("is forbidden: it makes {}", foul.unwrap_or_default()));
        }
        self.step = self.step.map(|step| step.after_stones(self.game.moves().len()));
        Ok(())
    }

    /// Makes a choice in swap2, and says whether the players have exchanged sides.
    pub(crate) fn choose(&mut self, choice: Swap2Choice) -> Result<bool, Fault> {
        let taken = self.step.and_then(|step| Some((step, step.after_choice(choice)?)));
        let refused = || Fault::illegal("it made a choice that swap2 did not offer".into());
        let (step, next) = taken.ok_or_else(refused)?;
        self.choices.push((step, choice));
        self.step = next.step;
        if next.swaps {
            std::mem::swap(&mut self.names.x, &mut self.names.o);
            self.left_ms = self.left_ms.swapped();
        }
        Ok(next.swaps)
    }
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
