//! The referee: who acts, what they may do, and what follows from it.

use crate::start::Start;
use crate::{Cell, Foul, Game, MoveError, Side, Swap2Choice, Swap2Step};

/// What a player can do on their turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Places the next stone, as a move or in swap2.
    Place(Cell),
    /// Makes a choice in swap2.
    Choose(Swap2Choice),
}

/// Why an action is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Illegal {
    /// The cell is taken or off the board, or the game is over.
    #[error(transparent)]
    Cell(#[from] MoveError),
    /// Renju keeps X from the cell.
    #[error("{0} makes {1}, which X may not do in renju")]
    Foul(Cell, Foul),
    /// A stone came where a choice is due.
    #[error("a side must be chosen before the next stone")]
    ChoiceIsDue,
    /// A choice came where a stone is due.
    #[error("there is no side to choose just now")]
    NoChoiceIsDue,
    /// This step of the opening offers other choices.
    #[error("stones are added only once: choose x or o")]
    ChoiceNotOffered,
}

/// What an action has changed besides the referee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Taken {
    /// Whether the players have exchanged sides. Their names and clocks go with them.
    pub swaps: bool,
}

/// Follows one game from its first stone: it says who acts, lists the legal actions, and takes one.
///
/// A server, a match and a client each ask one, so the rules are in no other place. Read its fields
/// freely, and change them only through its methods.
///
/// ```
/// use inarow_protocol::v2::Start;
/// use inarow_protocol::{Action, Game, Referee, Rules, Side, Swap2Choice};
///
/// let mut referee = Referee::new(Game::new(Rules::GOMOKU), Start::Swap2);
/// for cell in ["h8", "i9", "g7"] {
///     assert_eq!(referee.actor(), Some(Side::X));
///     referee.take(Action::Place(cell.parse()?))?;
/// }
/// assert_eq!(referee.legal_actions().count(), 3);
/// assert!(referee.take(Action::Choose(Swap2Choice::X))?.swaps);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Referee {
    /// The rules, the moves and the stones.
    pub game: Game,
    /// How the game gets its first stones.
    pub start: Start,
    /// What swap2 waits for, until the sides are settled. Until then its opener is X.
    pub swap2: Option<Swap2Step>,
    /// The number of moves that were given, or placed in swap2.
    pub opening: usize,
}

impl Referee {
    /// The referee of a game that is about to begin. Any moves in it are its opening.
    pub fn new(game: Game, start: Start) -> Self {
        let swap2 = (start == Start::Swap2).then_some(Swap2Step::Open);
        Self { opening: game.moves().len(), game, start, swap2 }
    }

    /// The referee of a game that is under way, from its fields as they were stored or sent.
    pub fn resume(game: Game, start: Start, swap2: Option<Swap2Step>, opening: usize) -> Self {
        Self { opening: opening.min(game.moves().len()), game, start, swap2 }
    }

    /// The player who is to act, until the board has decided the game. In swap2 that need not be
    /// the colour of the next stone.
    pub fn actor(&self) -> Option<Side> {
        self.game.turn().map(|turn| self.swap2.map_or(turn, Swap2Step::actor))
    }

    /// Whether the next action is a stone, and not a choice.
    pub fn takes_stone(&self) -> bool {
        self.game.ending().is_none() && self.swap2.is_none_or(Swap2Step::takes_stones)
    }

    /// The cells that the actor may take, in reading order.
    pub fn legal_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.takes_stone().then(|| self.game.position().legal_cells()).into_iter().flatten()
    }

    /// The choices that the actor may make.
    pub fn legal_choices(&self) -> impl Iterator<Item = Swap2Choice> + '_ {
        let choices = [Swap2Choice::X, Swap2Choice::O, Swap2Choice::Add].into_iter();
        choices.filter(|&choice| self.check(Action::Choose(choice)).is_ok())
    }

    /// Every action that [`take`](Self::take) accepts.
    pub fn legal_actions(&self) -> impl Iterator<Item = Action> + '_ {
        self.legal_cells().map(Action::Place).chain(self.legal_choices().map(Action::Choose))
    }

    /// Says why the actor may not do this, if they may not.
    pub fn check(&self, action: Action) -> Result<(), Illegal> {
        match action {
            Action::Place(cell) if self.game.ending().is_some() => {
                Err(MoveError::GameOver(cell).into())
            }
            Action::Place(_) if !self.takes_stone() => Err(Illegal::ChoiceIsDue),
            Action::Place(cell) => {
                let position = self.game.position();
                position.after(cell)?;
                position.foul(cell).map_or(Ok(()), |foul| Err(Illegal::Foul(cell, foul)))
            }
            Action::Choose(choice) => {
                let is_due = |step: &Swap2Step| !step.takes_stones() && self.actor().is_some();
                let step = self.swap2.filter(is_due).ok_or(Illegal::NoChoiceIsDue)?;
                step.after_choice(choice).map(drop).ok_or(Illegal::ChoiceNotOffered)
            }
        }
    }

    /// Carries out the actor's action. One that is refused changes nothing.
    pub fn take(&mut self, action: Action) -> Result<Taken, Illegal> {
        self.check(action)?;
        let mut swaps = false;
        match (action, self.swap2) {
            (Action::Place(cell), step) => {
                self.game.play(cell)?;
                if let Some(step) = step {
                    self.opening = self.game.moves().len();
                    self.swap2 = Some(step.after_stones(self.opening));
                }
            }
            (Action::Choose(choice), step) => {
                if let Some(next) = step.and_then(|step| step.after_choice(choice)) {
                    (self.swap2, swaps) = (next.step, next.swaps);
                }
            }
        }
        Ok(Taken { swaps })
    }

    /// The number of moves that stood before a side's last, unless that was part of the opening.
    pub fn last_turn_of(&self, side: Side) -> Option<usize> {
        (self.opening..self.game.moves().len()).rfind(|&moves| Side::after(moves) == side)
    }

    /// Whether the player has made a move that stands, or has had their say in swap2.
    pub fn has_acted(&self, side: Side) -> bool {
        match self.swap2 {
            Some(Swap2Step::Open | Swap2Step::Choose) => side == Side::X && self.opening > 0,
            _ => self.start == Start::Swap2 || self.last_turn_of(side).is_some(),
        }
    }

    /// Takes moves back until so many stand.
    pub fn take_back(&mut self, moves: usize) {
        while self.game.moves().len() > moves {
            self.game.undo();
        }
        self.opening = self.opening.min(moves);
    }

    /// The same game from its beginning: with the opening that was given, and before swap2.
    #[must_use]
    pub fn restarted(mut self) -> Self {
        self.take_back(if self.start == Start::Swap2 { 0 } else { self.opening });
        Self::new(self.game, self.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rules;

    #[test]
    fn it_takes_exactly_the_actions_that_it_lists() {
        let (mut rng, mut refusals) = (fastrand::Rng::with_seed(1), Vec::new());
        for (rules, start) in [("3,3,3", Start::Plain), ("7,7,5,renju", Start::Swap2)].repeat(20) {
            let rules: Rules = rules.parse().unwrap();
            let cells = rules.cells().chain(Cell::new(19, 19)).map(Action::Place);
            let choices = [Swap2Choice::X, Swap2Choice::O, Swap2Choice::Add].map(Action::Choose);
            let candidates: Vec<_> = cells.chain(choices).collect();
            let mut referee = Referee::new(Game::new(rules), start);
            loop {
                let legal: Vec<_> = referee.legal_actions().collect();
                for &action in &candidates {
                    let mut after = referee.clone();
                    let refusal = after.take(action).err();
                    assert_eq!(refusal.is_none(), legal.contains(&action), "{action:?}");
                    assert_eq!(refusal.is_some(), after == referee);
                    refusals.extend(refusal.map(|it| std::mem::discriminant(&it)));
                }
                assert_eq!(referee.actor().is_some(), !legal.is_empty());
                let Some(action) = rng.choice(legal) else { break };
                referee.take(action).unwrap();
            }
            assert_eq!(referee.restarted(), Referee::new(Game::new(rules), start));
        }
        assert_eq!(std::collections::HashSet::<_>::from_iter(refusals).len(), 5);
    }
}
