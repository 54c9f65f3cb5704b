//! Who sits at a table, and what happens when they go and come back.

use inarow_protocol::{Event, Level, Outcome, Reason, Side};

use super::Table;
use crate::hub::timers::Timer;
use crate::hub::{ConnId, House, Player, Secret, names};

#[derive(Debug)]
pub(in crate::hub) struct Seat {
    name: String,
    player: Player,
    pub(super) presence: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Here(ConnId),
    /// The seat is held, and the clock runs.
    Away,
    /// The seat is held after a restart, which is no fault of the player's: the clock stands still.
    Awaited,
    /// Nobody will come: the player has gone for good, or is the bot.
    Vacant,
}

impl Seat {
    pub(in crate::hub) fn person(name: String, secret: Secret, conn: ConnId) -> Self {
        Self { name, player: Player::Person(secret), presence: Presence::Here(conn) }
    }

    pub(in crate::hub) fn bot(level: Level) -> Self {
        Self { name: names::BOT.into(), player: Player::Bot(level), presence: Presence::Vacant }
    }

    pub(super) fn kept(name: &str, player: Player) -> Self {
        match player {
            Player::Bot(level) => Self::bot(level),
            Player::Person(_) => Self { name: name.into(), player, presence: Presence::Awaited },
        }
    }

    pub(in crate::hub) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn conn(&self) -> Option<ConnId> {
        match self.presence {
            Presence::Here(conn) => Some(conn),
            _ => None,
        }
    }
}

impl Table {
    pub(in crate::hub) fn name(&self, side: Side) -> &str {
        self.seats[side].name()
    }

    pub(in crate::hub) fn player(&self, side: Side) -> Player {
        self.seats[side].player
    }

    pub(in crate::hub) fn is_deserted(&self) -> bool {
        Side::BOTH.iter().all(|&side| self.seats[side].presence == Presence::Vacant)
            && self.gallery.conns().next().is_none()
    }

    /// The player's connection is gone.
    pub(in crate::hub) fn hold_seat(&mut self, side: Side, house: &mut House) {
        self.seats[side].presence = Presence::Away;
        self.start_grace(side, house);
        if !self.is_live() {
            self.lapse_offers(Some(side), house);
        } else if let Some(away) = self.away(side, house) {
            tracing::info!(game = self.id.0, %side, "player away");
            self.tell_all(&away, house);
        }
    }

    pub(super) fn start_grace(&self, side: Side, house: &mut House) {
        let until = house.now.saturating_add(house.settings.grace);
        house.timers.set(Timer::Grace(self.id, side), until);
    }

    fn away(&self, side: Side, house: &House) -> Option<Event> {
        let until = house.timers.due(Timer::Grace(self.id, side))?;
        Some(Event::Away { side, grace_ms: until.saturating_sub(house.now).as_millis() as u64 })
    }

    /// The player is back on a new connection, whether or not the old one was missed.
    pub(in crate::hub) fn take_seat(&mut self, side: Side, conn: ConnId, house: &mut House) {
        let before = std::mem::replace(&mut self.seats[side].presence, Presence::Away);
        house.timers.cancel(Timer::Grace(self.id, side));
        if self.is_live() && !matches!(before, Presence::Here(_)) {
            tracing::info!(game = self.id.0, %side, "player back");
            self.tell_all(&Event::Back { side }, house);
        }
        self.seats[side].presence = Presence::Here(conn);
        if self.is_live() && before == Presence::Awaited && self.turn() == side {
            self.begin_turn(house);
        }
        self.catch_up(conn, Some(side), house);
        self.repeat_offers(side, house);
    }

    /// Shows the table as it stands to one who has just come to it.
    pub(super) fn catch_up(&self, conn: ConnId, you: Option<Side>, house: &mut House) {
        house.effects.send(conn, self.started(you, house));
        let news = match self.ended() {
            Some(ended) => [Some(ended), None],
            None => Side::BOTH.map(|side| self.away(side, house)),
        };
        news.into_iter().flatten().for_each(|event| house.effects.send(conn, event));
    }

    /// The player is gone for good, and loses the game if it is not over.
    pub(in crate::hub) fn give_up_seat(&mut self, side: Side, house: &mut House) {
        if self.is_live() {
            // Neither came back after a restart, so neither left first.
            let both = Side::BOTH.iter().all(|&s| self.seats[s].presence == Presence::Awaited);
            let result = if both { Outcome::Draw } else { Outcome::win_for(!side) };
            self.ranked &= !both;
            self.finish(result, Reason::Abandoned, house);
        }
        self.seats[side].presence = Presence::Vacant;
        self.lapse_offers(Some(side), house);
    }
}
