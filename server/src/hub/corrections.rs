//! The organiser gives a finished game another result, and its players hear of it.

use std::time::Duration;

use inarow_protocol::v2::{Corrected, ErrorCode, PastGame, SetResult};
use inarow_protocol::{Outcome, Side};

use super::connection::Doing;
use super::refusal::{Handled, Refusal};
use super::timers::Timer;
use super::{Change, ConnId, Correction, Departure, Hub, PastEntry};
use crate::limits::{MAX_DEVICES, SILENCE};
use crate::rate::Moment;

/// The time that is left to the games between two steps of a recount.
const RECOUNT_REST: Duration = Duration::from_millis(10);

impl Hub {
    pub(super) fn set_result(&mut self, &SetResult { game, result, .. }: &SetResult) -> Handled {
        if self.tables.get(&game).is_some_and(|table| table.is_live()) {
            let message = format!("game {game} is still being played: end it instead");
            return Err(Refusal::not_allowed(message));
        }
        let past = self.context.store_and_read()?.past_game(game)?.ok_or_else(|| {
            let message = format!("no game {game} has been played to an end");
            Refusal::new(ErrorCode::NoSuchGame, message)
        })?;
        if past.game.standing() == result {
            return Ok(());
        }
        if past.game.tournament.is_some() {
            return self.correct_pairing(&past, result);
        }
        self.correct(&past, result);
        Ok(())
    }

    /// Stores a game's new result and tells its players. It says whether the game now differs from
    /// how it ended.
    pub(super) fn correct(&mut self, past: &PastEntry, result: Option<Outcome>) -> bool {
        let PastGame { game, x, o, .. } = &past.game;
        tracing::info!(game = game.0, ?result, "result corrected");
        let correction = Correction { game: *game, played: past.game.played(), result };
        self.context.keep(Change::Correction(correction));
        self.context.timers.set_by(Timer::Recount, self.context.now + RECOUNT_REST);

        let mut conns = Vec::new();
        for (side, name) in Side::BOTH.into_iter().zip([x, o]) {
            let member = past.members[side];
            // A name with no key may be anybody's by now, and a room's game is nobody else's business.
            let is_theirs = |doing: Doing| {
                member.is_some() || !past.private || doing.seat().is_some_and(|it| it.0 == *game)
            };
            let named = self.guests.called(name).take(MAX_DEVICES);
            let own = named.filter(|(_, guest)| guest.member == member && is_theirs(guest.doing));
            conns.extend(own.map(|(conn, _)| conn));
            if let Some(member) = member {
                self.context.keep(Change::Untold(member, *game));
            }
        }
        conns.dedup();
        conns.iter().for_each(|&conn| self.await_hearing(conn));
        self.context.broadcast(conns, Corrected::new(*game, x, o).result(result));
        correction.is_a_change()
    }

    /// Takes the next step in bringing corrections to the ratings of later games. `now` is the real
    /// time, so that a hub which has fallen behind does not take many steps at once.
    pub(super) fn recount(&mut self, now: Moment) {
        // A full disk puts it off, and must not end it.
        if self.context.store().is_err()
            || self.context.last_stored().is_recounting().unwrap_or(false)
        {
            self.context.keep(Change::Recount);
            self.context.timers.set(Timer::Recount, now + RECOUNT_REST);
        }
    }

    /// Tells a member who has just come of the corrections that they may have missed.
    pub(super) fn repeat_corrections(&mut self, conn: ConnId) {
        let Some(member) = self.guests[conn].member else { return };
        for past in self.context.last_stored().untold(member).unwrap_or_default() {
            self.await_hearing(conn);
            self.context.send(conn, corrected(&past.game));
        }
    }

    /// A correction counts as heard once the link that it was sent on has stayed up for longer than
    /// a dead link goes unnoticed.
    fn await_hearing(&mut self, conn: ConnId) {
        self.context.timers.set(Timer::Heard(conn), self.context.now + 2 * SILENCE);
    }

    pub(super) fn note_hearing(&mut self, conn: ConnId) {
        if let Some(member) = self.guests.get(conn).and_then(|guest| guest.member) {
            self.context.keep(Change::Told(member));
        }
    }

    /// One who hangs up had a live link, and so has heard the corrections that were sent on it.
    pub(super) fn end_hearing(&mut self, conn: ConnId, departure: Departure) {
        if departure == Departure::Left && self.context.timers.due(Timer::Heard(conn)).is_some() {
            self.note_hearing(conn);
        }
        self.context.timers.cancel(Timer::Heard(conn));
    }
}

fn corrected(game: &PastGame) -> Corrected {
    Corrected::new(game.game, &game.x, &game.o).result(game.standing())
}
