//! Sending the public games to the analysis boards, from the first time that one is used: the past
//! a few at a time, the newest first, and then each game that ends or changes.

use std::time::Duration;

use inarow_protocol::GameId;

use super::timers::Timer;
use super::{Change, Effect, Hub, PastEntry};
use crate::coach::saved_game;
use crate::limits::MAX_COLLECTED;
use crate::rate::Moment;
use crate::study::Task;

/// A read holds up every table, so each is short, and is followed by a rest.
const BATCH: u32 = 100;
const REST: Duration = Duration::from_millis(3);
/// Changes wait so long, to be read together.
pub(super) const DELAY: Duration = Duration::from_secs(1);

/// The part of the past that has yet to be read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Uncollected {
    before: GameId,
    room: usize,
}

/// The finished game that a change may add, alter or take back.
pub(super) fn game_in(change: &Change) -> Option<GameId> {
    match change {
        Change::Finished(finished) => Some(GameId(finished.record.game)),
        Change::Correction(correction) => Some(correction.game),
        Change::Playing(game) => Some(game.id),
        _ => None,
    }
}

fn is_shown(entry: &PastEntry) -> bool {
    !entry.private && !entry.game.annulled
}

impl Hub {
    /// Brings the boards up to date, as far as one short read can.
    pub(super) fn collect(&mut self, now: Moment) {
        let Some(touched) = self.context.touched.replace(Vec::new()) else {
            self.uncollected = Some(Uncollected { before: GameId(u64::MAX), room: MAX_COLLECTED });
            return self.collect(now);
        };
        if touched.is_empty() && self.uncollected.is_none() {
            return;
        }
        // The log says why a register cannot be read. A game that it cannot give is left out.
        let Ok(register) = self.context.store_and_read() else {
            self.context.touched = Some(touched);
            return;
        };
        let shown = |game| register.past_game(game).ok().flatten().filter(is_shown);
        let mut games = Vec::from_iter(touched.into_iter().map(|game| (game, shown(game))));
        if let Some(Uncollected { before, room }) = self.uncollected {
            let older = register.history(None, before, BATCH).unwrap_or_default();
            let before =
                older.last().filter(|_| older.len() == BATCH as usize).map(|it| it.game.game);
            games.extend(older.into_iter().filter(is_shown).map(|it| (it.game.game, Some(it))));
            let room = room.checked_sub(games.len());
            self.uncollected = before.zip(room).map(|(before, room)| Uncollected { before, room });
        }
        let games = games.into_iter().map(|(id, entry)| (id, entry.map(|it| saved_game(it.game))));
        let task = Task::Games { games: games.collect(), is_partial: self.uncollected.is_some() };
        self.context.effects.push(Effect::Study(Box::new(task)));
        if self.uncollected.is_some() {
            self.context.timers.set(Timer::Collect, now + REST);
        }
    }
}
