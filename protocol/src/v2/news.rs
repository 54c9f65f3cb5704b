//! A table's messages, filled in from its referee, so that a server and a match say the same.

use super::{
    Choose, Chosen, ErrorCode, Event, GameId, Legal, Move, Moved, Refusal, Request, Started, Undone,
};
use crate::{Action, BySide, Cell, Illegal, MoveError, Referee, Swap2Choice};

impl Referee {
    /// The free cells that the side to move may not take, as events give them: none is `None`.
    pub fn forbidden(&self) -> Option<Vec<Cell>> {
        Some(self.game.forbidden()).filter(|cells| !cells.is_empty())
    }

    /// Who acts and what they may do, until the board has decided the game.
    pub fn legal(&self) -> Option<Legal> {
        let legal = Legal::new(self.actor()?).cells(Vec::from_iter(self.legal_cells()));
        Some(legal.choices(Vec::from_iter(self.legal_choices())))
    }

    /// The game as it stands.
    pub fn started(&self, id: GameId, names: BySide<&str>) -> Started {
        Started::new(id, self.game.rules(), names.x, names.o, self.game.position().turn())
            .moves(self.game.moves())
            .forbidden(self.forbidden())
            .swap2(self.swap2)
            .start(self.start.unless_plain())
            .opening(self.opening as u16)
    }

    /// The stone that has just been placed on `cell`.
    pub fn moved(&self, id: GameId, cell: Cell) -> Moved {
        let (ply, colour) = (self.game.moves().len(), !self.game.position().turn());
        let moved = Moved::new(id, ply as u16, colour, cell).turn(self.game.turn());
        moved.forbidden(self.forbidden()).swap2(self.swap2)
    }

    /// The choice that has just been made, with the names as they stand after it.
    pub fn chosen(&self, id: GameId, by: &str, choice: Swap2Choice, names: BySide<&str>) -> Chosen {
        Chosen::new(id, by, choice, names.x, names.o, self.game.position().turn()).swap2(self.swap2)
    }

    /// The game after a takeback.
    pub fn undone(&self, id: GameId) -> Undone {
        Undone::new(id, self.game.moves(), self.game.position().turn()).forbidden(self.forbidden())
    }
}

impl Event {
    /// The event with its `legal` filled in, if it is one that gives somebody the turn.
    #[must_use]
    pub fn with_legal(mut self, referee: &Referee) -> Self {
        if let Self::Started(Started { legal, .. })
        | Self::Moved(Moved { legal, .. })
        | Self::Chosen(Chosen { legal, .. })
        | Self::Undone(Undone { legal, .. }) = &mut self
        {
            *legal = referee.legal();
        }
        self
    }
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        match action {
            Action::Place(cell) => Move::new(cell).into(),
            Action::Choose(choice) => Choose::new(choice).into(),
        }
    }
}

impl From<Illegal> for Refusal {
    fn from(illegal: Illegal) -> Self {
        let code = match illegal {
            Illegal::Cell(cause) if cause.is_floating() => ErrorCode::Forbidden,
            Illegal::Cell(MoveError::Occupied(_)) => ErrorCode::Occupied,
            Illegal::Cell(MoveError::OffBoard { .. }) => ErrorCode::OffBoard,
            Illegal::Foul(..) => ErrorCode::Forbidden,
            Illegal::Cell(_) => return Self::new(ErrorCode::BadMessage, illegal.to_string()),
            _ => return Self::new(ErrorCode::NotAllowed, illegal.to_string()),
        };
        Self::new(code, format!("{illegal}: choose another cell"))
    }
}
