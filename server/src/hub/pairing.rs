//! From a seek or a rematch to a table.

use inarow_protocol::{BySide, ErrorCode, Event, Game, GameId, Opponent, Rules, Seek, Side};

use super::guest::Doing;
use super::io::{Refusal, Verdict};
use super::lobby::{Venue, Wish};
use super::table::{Seat, Table};
use super::timers::Timer;
use super::{ConnId, Hub, Terms, names};

impl Hub {
    /// A seek takes the place of the connection's earlier one.
    pub(super) fn seek(&mut self, conn: ConnId, seek: Seek) -> Verdict {
        self.check_free(conn)?;
        let Seek { rules, opponent, level, side, room, clock, opening, seed } = seek;
        let room = room.as_deref().map(names::room).transpose()?;
        let opponent = opponent.unwrap_or_default();
        let falls_back = opponent == Opponent::Any && room.is_none();
        let venue = Venue { room, opening: opening.unwrap_or_default() };
        let wish = Wish { conn, venue, rules, clock, side, level: level.unwrap_or_default(), seed };
        let bot_after = self.house.settings.bot_after;

        if opponent == Opponent::Bot {
            return self.pair(&wish, None);
        }
        if let Some(partner) = self.lobby.partner(&wish).cloned() {
            return self.pair(&partner, Some(&wish));
        }
        if falls_back && bot_after.is_zero() {
            return self.pair(&wish, None);
        }
        opened(wish.rules.unwrap_or_default(), &wish.venue)?;
        self.leave(conn);
        let ticket = self.lobby.add(wish);
        self.set_doing(conn, Doing::Seeking(ticket));
        if falls_back {
            self.house.timers.set(Timer::Bot(conn), self.house.now.saturating_add(bot_after));
        }
        let bot_after_ms = falls_back.then_some(bot_after.as_millis() as u64);
        self.answer(conn, Event::Waiting { bot_after_ms })
    }

    pub(super) fn fall_back_to_bot(&mut self, conn: ConnId) {
        if let Some(Doing::Seeking(ticket)) = self.guests.get(&conn).map(|guest| guest.doing)
            && let Some(wish) = self.lobby.get(ticket).cloned()
            && let Err(refusal) = self.pair(&wish, None)
        {
            self.refuse(conn, refusal);
        }
    }

    /// Seats the first with the second, or else with the bot.
    fn pair(&mut self, first: &Wish, second: Option<&Wish>) -> Verdict {
        let other = second.unwrap_or(first);
        let game = opened(first.rules.or(other.rules).unwrap_or_default(), &first.venue)?;
        let terms = Terms {
            clock: first.clock.or(other.clock),
            opening: game.moves().len(),
            private: first.venue.room.is_some(),
            seed: first.seed.or(other.seed).unwrap_or_else(|| self.rng.u64(..)),
        };
        let lot = || if fastrand::Rng::with_seed(terms.seed).bool() { Side::X } else { Side::O };
        let side = first.side.or(other.side.map(|side| !side)).unwrap_or_else(lot);

        let Some(x) = self.seat_for(first.conn, None) else { return Ok(()) };
        let o = second.and_then(|second| self.seat_for(second.conn, Some(&x)));
        let seats = BySide { x, o: o.unwrap_or_else(|| Seat::bot(first.level)) };
        let id = self.next_id();
        let seats = if side == Side::X { seats } else { seats.swapped() };
        self.open(Table::new(id, game, terms, seats));
        Ok(())
    }

    fn seat_for(&mut self, conn: ConnId, facing: Option<&Seat>) -> Option<Seat> {
        self.leave(conn);
        let guest = self.guests.get(&conn)?;
        let name = names::apart_from(&guest.name, facing.map(Seat::name).into_iter());
        Some(Seat::person(name, guest.secret, conn))
    }

    pub(super) fn rematch(&mut self, doing: Doing) -> Verdict {
        if let Some(finished) = self.at_seat(doing, Table::offer_rematch)?
            && let Some(table) = self.tables.remove(&finished)
        {
            let id = self.next_id();
            self.open(table.rematch(id));
        }
        Ok(())
    }

    fn next_id(&mut self) -> GameId {
        self.next_game += 1;
        GameId(self.next_game - 1)
    }

    fn open(&mut self, mut table: Box<Table>) {
        let id = table.id();
        for (conn, side) in table.audience() {
            self.set_doing(conn, side.map_or(Doing::Watching(id), |side| Doing::Seated(id, side)));
        }
        table.begin(&mut self.house);
        self.tables.insert(id, table);
    }

    pub(super) fn set_doing(&mut self, conn: ConnId, doing: Doing) {
        if let Some(guest) = self.guests.get_mut(&conn) {
            guest.doing = doing;
        }
    }
}

/// The game after the opening, which must leave something to play for.
fn opened(rules: Rules, venue: &Venue) -> Verdict<Game> {
    let fault = match Game::from_moves(rules, &venue.opening) {
        Ok(game) if game.ending().is_none() => return Ok(game),
        Ok(_) => "its last move ends the game".to_owned(),
        Err(cause) => cause.to_string(),
    };
    let message = format!("give an opening that can be played on {rules}: {fault}");
    Err(Refusal::new(ErrorCode::BadMessage, message))
}
