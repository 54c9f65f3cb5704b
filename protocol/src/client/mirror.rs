//! A client's copy of one game, which referees the server as the server referees the players.

use crate::v2::{Away, Back, Event, Move, Started, TournamentId};
use crate::{Action, BySide, Cell, Clock, Ending, Game, GameId, Level, Referee, Side};

/// What a server said of a game that cannot be so.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Impossible(String);

fn impossible(what: impl ToString) -> Impossible {
    Impossible(what.to_string())
}

/// A game as the server's events have told it. It reads as its [`Referee`], so `mirror.game` has
/// the moves and `mirror.legal_actions()` what may be done.
#[derive(Clone, Debug, PartialEq, derive_more::Deref)]
#[non_exhaustive]
pub struct Mirror {
    /// The game's number.
    pub id: GameId,
    #[deref]
    referee: Referee,
    /// The players. During swap2 the opener is X.
    pub names: BySide<String>,
    /// Our side; none for a spectator.
    pub you: Option<Side>,
    /// The level of the server's bot, if it plays.
    pub level: Option<Level>,
    /// The game's clock, if it has one.
    pub clock: Option<Clock>,
    /// Each side's milliseconds left, when the server last said.
    pub left_ms: Option<BySide<u64>>,
    /// Whether the result changes the players' ratings.
    pub rated: bool,
    /// The tournament that it belongs to.
    pub tournament: Option<TournamentId>,
    /// How it ended, once the server has said so.
    pub ending: Option<Ending>,
}

impl Mirror {
    /// The game that `started` tells of.
    pub fn new(started: &Started) -> Result<Self, Impossible> {
        let game = Game::from_moves(started.rules, &started.moves).map_err(impossible)?;
        let start = started.start.unwrap_or_default();
        Ok(Self {
            id: started.game,
            referee: Referee::resume(game, start, started.swap2, started.opening.into()),
            names: BySide { x: started.x.clone(), o: started.o.clone() },
            you: started.you,
            level: started.level,
            clock: started.clock,
            left_ms: started.left_ms,
            rated: started.rated,
            tournament: started.tournament,
            ending: None,
        })
    }

    /// Takes in `moved`, `chosen`, `undone` or `ended`, if it is about this game, and the
    /// clocks of `away` and `back`.
    pub fn apply(&mut self, event: &Event) -> Result<(), Impossible> {
        match event {
            Event::Moved(moved) if moved.game == self.id => {
                let (ply, side) = (usize::from(moved.ply), moved.side);
                let is_due = ply == self.game.moves().len() + 1 && self.game.turn() == Some(side);
                if !is_due || self.ending.is_some() {
                    return Err(impossible(format!("move {ply} by {side} is out of turn")));
                }
                self.referee.take(Action::Place(moved.cell)).map_err(impossible)?;
                self.left_ms = moved.left_ms;
            }
            Event::Chosen(chosen) if chosen.game == self.id => {
                self.referee.take(Action::Choose(chosen.choice)).map_err(impossible)?;
                self.names = BySide { x: chosen.x.clone(), o: chosen.o.clone() };
                (self.you, self.left_ms) = (chosen.you, chosen.left_ms);
            }
            Event::Undone(undone) if undone.game == self.id => {
                if !self.game.moves().starts_with(&undone.moves) {
                    return Err(impossible("a takeback to a position that never was"));
                }
                self.referee.take_back(undone.moves.len());
                (self.ending, self.rated, self.left_ms) = (None, false, undone.left_ms);
            }
            Event::Ended(ended) if ended.game == self.id => {
                let (result, reason, line) = (ended.result, ended.reason, ended.line.clone());
                self.ending = Some(Ending { result, reason, line });
                self.rated &= !ended.unrated;
            }
            Event::Away(Away { left_ms, .. }) | Event::Back(Back { left_ms, .. }) => {
                self.left_ms = left_ms.or(self.left_ms);
            }
            _ => {}
        }
        Ok(())
    }

    /// The player who is to move or to choose, until the game is over.
    pub fn actor(&self) -> Option<Side> {
        self.referee.actor().filter(|_| self.ending.is_none())
    }

    /// Whether we have a seat, and the game is not over.
    pub fn is_playing(&self) -> bool {
        self.you.is_some() && self.ending.is_none()
    }

    /// Whether it is for us to place a stone, as a move or in swap2.
    pub fn awaits_our_stone(&self) -> bool {
        self.awaits_us() && self.takes_stone()
    }

    /// Whether it is for us to choose in swap2.
    pub fn awaits_our_choice(&self) -> bool {
        self.awaits_us() && !self.awaits_our_stone()
    }

    fn awaits_us(&self) -> bool {
        self.you.is_some() && self.actor() == self.you
    }

    /// The request that places the next stone here, and does so once however often it is sent.
    pub fn move_to(&self, cell: Cell) -> Move {
        Move::new(cell).ply(u16::try_from(self.game.moves().len() + 1).ok())
    }
}
