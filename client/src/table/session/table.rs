//! The client's copy of one game, which referees the server as the server referees the players.

use std::time::{Duration, Instant};

use inarow_protocol::{BySide, Cell, Clock, Ending, Game, GameId, Level, Offer, Side, Started};

use super::Fault;
use crate::sparring::{Hint, Subject};

/// What only the client knows about a game against the bot.
#[derive(Clone, Debug, Default)]
pub(super) struct Terms {
    /// Whether the ladder chose the level.
    pub(super) auto: bool,
    pub(super) helped: bool,
    /// Set when this carries on an earlier game from some position: what to say in place of the
    /// usual opening lines.
    pub(super) sequel: Option<String>,
    /// Whether that earlier game is in the running score already.
    pub(super) scored: bool,
}

/// Where a rematch with a person stands, from our side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rematch {
    Possible,
    Asked,
    /// The other player has gone.
    Off,
}

pub(super) struct Table {
    pub(super) id: GameId,
    pub(super) game: Game,
    pub(super) names: BySide<String>,
    pub(super) you: Option<Side>,
    pub(super) level: Option<Level>,
    pub(super) clock: Option<Clock>,
    pub(super) terms: Terms,
    pub(super) ending: Option<Ending>,
    /// The moves there were when we sat down, which the server refuses to take back.
    pub(super) opening: usize,
    /// Our move, until the server has answered it.
    pub(super) sent: Option<Cell>,
    /// The other player's offer, while it stands.
    pub(super) offer: Option<Offer>,
    /// Our offer, until the server has passed it on or refused it.
    pub(super) offering: Option<Offer>,
    pub(super) rematch: Rematch,
    /// When each absent player will forfeit.
    pub(super) away: BySide<Option<Instant>>,
    /// Whether we are asking the player about going on with this game.
    pub(super) is_found_again: bool,
    /// The last hint, while the position stands.
    pub(super) hinted: Option<Hint>,
    /// The coach's remark, kept until the bot has answered.
    pub(super) remark: Option<String>,
    pub(super) turning_ply: Option<usize>,
    /// The times left, and when that was.
    left: Option<(BySide<Duration>, Instant)>,
}

impl Table {
    pub(super) fn new(started: Started, terms: Terms, now: Instant) -> Result<Self, Fault> {
        let mut table = Self {
            id: started.game,
            game: Game::new(started.rules),
            names: BySide { x: started.x, o: started.o },
            you: started.you,
            level: started.level,
            clock: started.clock,
            terms,
            ending: None,
            opening: started.moves.len(),
            sent: None,
            offer: None,
            offering: None,
            rematch: Rematch::Possible,
            away: BySide::default(),
            is_found_again: false,
            hinted: None,
            remark: None,
            turning_ply: None,
            left: None,
        };
        table.set_moves(&started.moves)?;
        table.set_times(started.left_ms, now);
        Ok(table)
    }

    pub(super) fn set_moves(&mut self, moves: &[Cell]) -> Result<(), Fault> {
        self.game = Game::from_moves(self.game.rules(), moves).map_err(Fault::impossible)?;
        (self.ending, self.remark) = (None, None);
        self.position_changed();
        Ok(())
    }

    pub(super) fn play(&mut self, ply: u16, side: Side, cell: Cell) -> Result<(), Fault> {
        if usize::from(ply) != self.game.moves().len() + 1 || self.turn() != Some(side) {
            return Err(Fault::impossible(format!("move {ply} by {side} is out of turn")));
        }
        self.game.play(cell).map_err(Fault::impossible)?;
        self.position_changed();
        Ok(())
    }

    fn position_changed(&mut self) {
        (self.sent, self.hinted) = (None, None);
    }

    pub(super) fn set_times(&mut self, left_ms: Option<BySide<u64>>, now: Instant) {
        self.left = left_ms.map(|left| (left.map(Duration::from_millis), now));
    }

    pub(super) fn time_left(&self, side: Side, now: Instant) -> Option<Duration> {
        let (left, since) = self.left?;
        let spent = if self.turn() == Some(side) { now - since } else { Duration::ZERO };
        Some(left[side].saturating_sub(spent))
    }

    pub(super) fn turn(&self) -> Option<Side> {
        self.game.turn().filter(|_| self.ending.is_none())
    }

    pub(super) fn awaits_our_move(&self) -> bool {
        self.you.is_some() && self.turn() == self.you && self.sent.is_none()
    }

    /// How many moves stand once play is back at our last turn.
    pub(super) fn our_last_turn(&self) -> Option<usize> {
        let played = self.game.moves().len() + usize::from(self.sent.is_some());
        (0..played).rfind(|&index| Some(Side::after(index)) == self.you)
    }

    /// The other player's name; for a spectator, O's.
    pub(super) fn opponent(&self) -> &str {
        &self.names[!self.you.unwrap_or(Side::X)]
    }

    /// `You play` or `bob plays`, from the verb `play`.
    pub(super) fn does(&self, side: Side, verb: &str) -> String {
        match self.you == Some(side) {
            true => format!("You {verb}"),
            false => format!("{} {verb}s", self.names[side]),
        }
    }

    pub(super) fn subject(&self) -> Subject {
        Subject {
            number: None,
            names: self.names.clone(),
            game: self.game.clone(),
            result: self.ending.as_ref().map(|ending| ending.result),
            reason: self.ending.as_ref().map(|ending| ending.reason),
            you: self.you,
            level: self.level,
        }
    }
}
