//! Who may have the bot's and the coach's help, while people are playing each other.

use super::connection::Doing;
use super::refusal::{Handled, Refusal};
use super::{ConnId, Hub};

impl Hub {
    /// Refuses one who is in a game against a person, on any device or with their seat held.
    pub(super) fn check_may_be_helped(&self, conn: ConnId) -> Handled {
        let asker = &self.guests[conn];
        let devices = asker.member.into_iter().flat_map(|member| {
            let named = self.guests.named(&asker.fold).map(|(_, guest)| guest);
            named.filter(move |guest| guest.member == Some(member))
        });
        let seated = devices.chain([asker]).filter_map(|guest| guest.doing.seat());
        let held = asker.member.into_iter().flat_map(|member| self.held_seats(member));
        let mut games = seated.chain(held).map(|(game, _)| game);
        match games.find(|game| self.tables.get(game).is_some_and(|it| it.is_between_people())) {
            Some(game) => Err(Refusal::not_allowed(format!(
                "you are playing a person in game {game}: the bot and the coach wait until it is over"
            ))),
            None => Ok(()),
        }
    }

    /// For a request that may make the bot move, in a game that began before the other.
    pub(super) fn check_may_play_on(&self, conn: ConnId, doing: Doing) -> Handled {
        let table = doing.seat().and_then(|(game, _)| self.tables.get(&game));
        if table.is_some_and(|it| it.has_bot()) { self.check_may_be_helped(conn) } else { Ok(()) }
    }

    /// For whatever says something of a position that the asker has set up.
    pub(super) fn check_may_analyse(&self, conn: ConnId) -> Handled {
        self.check_may_set_position(conn).and_then(|()| self.check_may_be_helped(conn))
    }

    /// During a round, any position that is set up may be one from a player's board.
    pub(super) fn check_may_set_position(&self, conn: ConnId) -> Handled {
        let in_round = self.tournaments.values().find(|it| it.is_in_a_round(&self.context));
        match in_round.filter(|_| !self.guests[conn].organiser) {
            Some(tournament) => Err(Refusal::not_allowed(format!(
                "{} is playing a round: analysis and set positions wait until it is over",
                tournament.title()
            ))),
            None => Ok(()),
        }
    }
}
