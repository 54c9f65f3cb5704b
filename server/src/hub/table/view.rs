//! A table as players, spectators and the lobby are shown it.

use inarow_protocol::v2::GameListing;
use inarow_protocol::{BySide, GameId, Side};

use super::{Phase, Table};
use crate::hub::ConnId;
use crate::hub::context::Context;
use crate::rate::Moment;

/// Sorts a tournament's games first, its top boards first, and then games between people.
pub(in crate::hub) type Prominence = (bool, bool, GameId);

impl Table {
    pub(in crate::hub) fn listing(&self) -> GameListing {
        let BySide { x, o } = self.names();
        GameListing::new(self.id, self.rules(), x, o, self.moves().len() as u16)
            .clock(self.terms.clock)
            .start(self.start())
            .tournament(self.terms.tournament)
    }

    pub(in crate::hub) fn board(&self, now: Moment) -> GameListing {
        let listing = self.listing().moves(self.moves().to_vec());
        let listing = listing.left_ms(self.left_ms(now));
        match &self.phase {
            Phase::Ended(ended) => listing.result(ended.result).line(ended.line.clone()),
            _ => listing.turn(Some(self.actor()).filter(|&side| !self.is_awaited(side))),
        }
    }

    pub(in crate::hub) fn is_public(&self) -> bool {
        !self.terms.private
    }

    pub(in crate::hub) fn prominence(&self) -> Prominence {
        (self.terms.tournament.is_none(), self.has_bot(), self.id)
    }

    /// Shows the table as it stands to one who has just come to it.
    pub(super) fn catch_up(&self, conn: ConnId, you: Option<Side>, context: &mut Context) {
        let title = self.terms.tournament.and_then(|id| context.tournament_names.get(&id));
        let started = (self.referee.started(self.id, self.names()))
            .you(you)
            .clock(self.terms.clock)
            .left_ms(self.left_ms(context.now))
            .level(self.level())
            .rated(self.stakes.rated)
            .ratings(self.ratings)
            .tournament(self.terms.tournament)
            .tournament_name(title.cloned())
            .asked(you.map(|side| self.offers.made_by(side)).unwrap_or_default());
        self.show(conn, started, context);
        if let Phase::Ended(ended) = &self.phase {
            context.send(conn, ended.as_ref().clone());
        }
        let is_awaited = self.is_live() || self.terms.tournament.is_none();
        for side in Side::BOTH.into_iter().filter(|&side| is_awaited && self.is_held(side)) {
            context.send(conn, self.away(side, context));
        }
    }

    pub(super) fn left_ms(&self, now: Moment) -> Option<BySide<u64>> {
        self.clocks.as_ref().map(|clocks| clocks.left_ms(now))
    }
}
