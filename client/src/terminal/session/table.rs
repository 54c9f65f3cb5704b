//! The game on the screen: the server's account of it, and what only this client knows.

use std::ops::Deref;
use std::time::{Duration, Instant};

use inarow_protocol::client::Mirror;
use inarow_protocol::v2::{Event, Start, Started};
use inarow_protocol::{BySide, Cell, Offer, Side};

use super::Fault;

/// What only the client knows about a game against the bot.
#[derive(Clone, Debug, Default)]
pub(super) struct Practice {
    /// Whether the ladder chose the level.
    pub(super) auto: bool,
    pub(super) helped: bool,
    /// Set when this carries on an earlier game from some position: what to say in place of the
    /// usual opening lines.
    pub(super) sequel: Option<String>,
    /// Whether that earlier game is in the running score already.
    pub(super) scored: bool,
    /// How many of that earlier game's moves were given.
    pub(super) given: Option<usize>,
    /// A balanced opening that has yet to be played from the other side.
    pub(super) to_return: Option<Vec<Cell>>,
}

/// Where a rematch with a person stands, from our side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rematch {
    Possible,
    Asked,
    /// The other player has gone.
    Off,
}

/// A seat that is held for its player.
#[derive(Clone, Copy)]
pub(super) struct Absence {
    pub(super) forfeits_at: Instant,
    pub(super) stops_the_clock: bool,
}

/// It reads as its [`Mirror`], which only the server's events change.
pub(super) struct Table {
    mirror: Mirror,
    pub(super) practice: Practice,
    /// Our side as the game began. Swap2 may change it, so one who comes back later cannot tell.
    pub(super) sat_as: Option<Side>,
    /// Our move, until the server has answered it.
    pub(super) sent: Option<Cell>,
    /// The other player's offer, while it stands.
    pub(super) offer: Option<Offer>,
    pub(super) rematch: Rematch,
    pub(super) away: BySide<Option<Absence>>,
    /// Whether we are asking the player about going on with this game.
    pub(super) is_found_again: bool,
    /// When the mirror's times were the times left.
    timed_at: Instant,
}

impl Deref for Table {
    type Target = Mirror;

    fn deref(&self) -> &Mirror {
        &self.mirror
    }
}

impl Table {
    pub(super) fn new(started: &Started, practice: Practice, now: Instant) -> Result<Self, Fault> {
        Ok(Self {
            mirror: Mirror::new(started).map_err(Fault::impossible)?,
            practice,
            sat_as: started
                .you
                .filter(|_| started.start != Some(Start::Swap2) || started.swap2.is_some()),
            sent: None,
            offer: None,
            rematch: Rematch::Possible,
            away: BySide::default(),
            is_found_again: false,
            timed_at: now,
        })
    }

    /// Takes in a move, a choice, a takeback or the end. Each of them ends any offer.
    pub(super) fn apply(&mut self, event: impl Into<Event>, now: Instant) -> Result<(), Fault> {
        self.mirror.apply(&event.into()).map_err(Fault::impossible)?;
        (self.sent, self.offer, self.timed_at) = (None, None, now);
        Ok(())
    }

    pub(super) fn time_left(&self, side: Side, now: Instant) -> Option<Duration> {
        let spent = if self.running() == Some(side) { now - self.timed_at } else { Duration::ZERO };
        Some(Duration::from_millis(self.left_ms?[side]).saturating_sub(spent))
    }

    /// The side whose time passes.
    pub(super) fn running(&self) -> Option<Side> {
        self.actor().filter(|&side| !self.away[side].is_some_and(|away| away.stops_the_clock))
    }

    pub(super) fn grace_left(&self, side: Side, now: Instant) -> Option<Duration> {
        Some(self.away[side]?.forfeits_at.saturating_duration_since(now))
    }

    /// Says whether that player had been away.
    pub(super) fn welcome_back(&mut self, side: Side, now: Instant) -> bool {
        if self.actor() == Some(side) && self.running().is_none() {
            self.timed_at = now;
        }
        self.away[side].take().is_some()
    }

    pub(super) fn awaits_our_move(&self) -> bool {
        self.awaits_our_stone() && self.sent.is_none()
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

    /// `you`, or the player's name.
    pub(super) fn name(&self, side: Side) -> &str {
        if self.you == Some(side) { "you" } else { &self.names[side] }
    }

    /// `You play` or `bob plays`, from the verb `play`.
    pub(super) fn does(&self, side: Side, verb: &str) -> String {
        match self.you == Some(side) {
            true => format!("You {verb}"),
            false => format!("{} {verb}s", self.names[side]),
        }
    }

    /// How many of the moves were nobody's choice at this table or the ones that it carries on.
    pub(super) fn given(&self) -> usize {
        self.practice.given.unwrap_or(self.opening)
    }
}
