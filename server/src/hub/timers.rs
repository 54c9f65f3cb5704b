//! Every deadline that the hub waits for.

use std::collections::BTreeSet;

use foldhash::HashMap;
use inarow_protocol::GameId;
use inarow_protocol::v2::TournamentId;

use super::codes::Grant;
use super::ids::{ConnId, Seat};
use super::quota::{Owner, Quota};
use super::secrets::Secret;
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
    /// None of the game's players has come back.
    Deserted(GameId),
    /// The player whom the connection has challenged has not come back.
    Challenge(ConnId),
    /// The opener of a room has not come back.
    Room(Secret),
    /// One who had a puzzle has not come back.
    Puzzle(Secret),
    /// A code is too old.
    Code(Grant),
    /// The time is to be stored, for the clocks that run.
    Pulse,
    /// The tournament may have games to start, or be over.
    Pair(TournamentId),
    /// Its entrants have yet to hear of its last change.
    Standings(TournamentId),
    /// The lobby's lists may have changed.
    Lobby,
    /// A correction has yet to reach some ratings.
    Recount,
    /// The connection has outlasted the news of a correction.
    Heard(ConnId),
    /// Some finished games have yet to reach the analysis boards.
    Collect,
}

#[derive(Debug)]
pub(super) struct Timers {
    queue: BTreeSet<(Moment, Timer)>,
    due: HashMap<Timer, Moment>,
    /// The timers that end what is kept for someone who is away.
    kept: Quota<Timer>,
}

impl Timers {
    pub(super) fn new(max_kept: usize) -> Self {
        Self { queue: BTreeSet::new(), due: HashMap::default(), kept: Quota::new(max_kept) }
    }

    /// Starts the timer that ends something kept. If too much is kept, another falls due at once.
    pub(super) fn set_kept(&mut self, timer: Timer, due: Moment, owner: Owner) {
        self.set(timer, due);
        if let Some(surplus) = self.kept.add(timer, owner) {
            self.set(surplus, Moment::ZERO);
        }
    }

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
            // A flag is cancelled at every move, and is never among them.
            if !matches!(timer, Timer::Flag(_)) {
                self.kept.remove(timer);
            }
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
