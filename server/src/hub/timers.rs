//! Every deadline that the hub waits for.

use std::collections::BTreeSet;

use foldhash::HashMap;
use inarow_protocol::GameId;
use inarow_protocol::v2::TournamentId;

use super::ids::{ConnId, Seat};
use crate::rate::Moment;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Timer {
    /// The connection has not said hello.
    Hello(ConnId),
    /// No person has answered the connection's seek.
    Bot(ConnId),
    /// The side to move is out of time.
    Flag(GameId),
    /// The player has not come back.
    Grace(GameId, Seat),
    /// The tournament may have games to start, or be over.
    Pair(TournamentId),
    /// Its entrants have yet to hear of its last change.
    Standings(TournamentId),
    /// The lobby's lists may have changed.
    Lobby,
}

#[derive(Debug, Default)]
pub(super) struct Timers {
    queue: BTreeSet<(Moment, Timer)>,
    due: HashMap<Timer, Moment>,
}

impl Timers {
    /// Starts the timer, or moves it.
    pub(super) fn set(&mut self, timer: Timer, due: Moment) {
        if let Some(earlier) = self.due.insert(timer, due) {
            self.queue.remove(&(earlier, timer));
        }
        self.queue.insert((due, timer));
    }

    /// Starts the timer, unless it is due by then anyway.
    pub(super) fn set_by(&mut self, timer: Timer, due: Moment) {
        if self.due(timer).is_none_or(|earlier| due < earlier) {
            self.set(timer, due);
        }
    }

    pub(super) fn cancel(&mut self, timer: Timer) {
        if let Some(due) = self.due.remove(&timer) {
            self.queue.remove(&(due, timer));
        }
    }

    pub(super) fn due(&self, timer: Timer) -> Option<Moment> {
        self.due.get(&timer).copied()
    }

    pub(super) fn next(&self) -> Option<Moment> {
        self.queue.first().map(|&(due, _)| due)
    }

    pub(super) fn pop_due(&mut self, now: Moment) -> Option<(Moment, Timer)> {
        let first = *self.queue.first().filter(|&&(due, _)| due <= now)?;
        self.cancel(first.1);
        Some(first)
    }
}
