//! A client's copy of one game, which referees the server as the server referees the players.

use crate::v2::{Event, Move, Start, Started, TournamentId};
use crate::{BySide, Cell, Clock, Ending, Game, GameId, Level, Side, Swap2Step};

/// What a server said of a game that cannot be so.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Impossible(String);

fn impossible(what: impl ToString) -> Impossible {
    Impossible(what.to_string())
}

/// A game as the server's events have told it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mirror {
    /// The game's number.
    pub id: GameId,
    /// Its rules, moves and stones.
    pub game: Game,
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
    /// How it gets its first stones.
    pub start: Start,
    /// What swap2 waits for, until the sides are settled.
    pub swap2: Option<Swap2Step>,
    /// The number of moves that were given, or placed in swap2.
    pub opening: usize,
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
        Ok(Self {
            id: started.game,
            game: Game::from_moves(started.rules, &started.moves).map_err(impossible)?,
            names: BySide { x: started.x.clone(), o: started.o.clone() },
            you: started.you,
            level: started.level,
            clock: started.clock,
            left_ms: started.left_ms,
            start: started.start.unwrap_or_default(),
            swap2: started.swap2,
            opening: usize::from(started.opening).min(started.moves.len()),
            rated: started.rated,
            tournament: started.tournament,
            ending: None,
        })
    }

    /// Takes in `moved`, `chosen`, `undone` or `ended`, if it is about this game.
    pub fn apply(&mut self, event: &Event) -> Result<(), Impossible> {
        match event {
            Event::Moved(moved) if moved.game == self.id => {
                let (ply, side) = (usize::from(moved.ply), moved.side);
                let is_due = ply == self.game.moves().len() + 1 && self.game.turn() == Some(side);
                if !is_due || self.ending.is_some() {
                    return Err(impossible(format!("move {ply} by {side} is out of turn")));
                }
                self.game.play(moved.cell).map_err(impossible)?;
                if self.swap2.is_some() {
                    self.opening = ply;
                }
                (self.swap2, self.left_ms) = (moved.swap2, moved.left_ms);
            }
            Event::Chosen(chosen) if chosen.game == self.id => {
                if self.swap2.and_then(|step| step.after_choice(chosen.choice)).is_none() {
                    return Err(impossible("a choice that swap2 does not offer"));
                }
                self.names = BySide { x: chosen.x.clone(), o: chosen.o.clone() };
                (self.you, self.swap2, self.left_ms) = (chosen.you, chosen.swap2, chosen.left_ms);
            }
            Event::Undone(undone) if undone.game == self.id => {
                if !self.game.moves().starts_with(&undone.moves) {
                    return Err(impossible("a takeback to a position that never was"));
                }
                while self.game.moves().len() > undone.moves.len() {
                    self.game.undo();
                }
                (self.ending, self.rated, self.left_ms) = (None, false, undone.left_ms);
            }
            Event::Ended(ended) if ended.game == self.id => {
                let (result, reason, line) = (ended.result, ended.reason, ended.line.clone());
                self.ending = Some(Ending { result, reason, line });
            }
            _ => {}
        }
        Ok(())
    }

    /// The player who is to move or to choose, until the game is over.
    pub fn actor(&self) -> Option<Side> {
        let turn = self.game.turn().filter(|_| self.ending.is_none())?;
        Some(self.swap2.map_or(turn, Swap2Step::actor))
    }

    /// Whether we have a seat, and the game is not over.
    pub fn is_playing(&self) -> bool {
        self.you.is_some() && self.ending.is_none()
    }

    /// Whether it is for us to place a stone, as a move or in swap2.
    pub fn awaits_our_stone(&self) -> bool {
        self.awaits_us() && self.swap2.is_none_or(Swap2Step::takes_stones)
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
