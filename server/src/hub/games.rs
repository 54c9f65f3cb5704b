//! The one way in which a game starts, and the one in which the hub hears of its end.

use inarow_protocol::v2::Start;
use inarow_protocol::{BySide, GameId, Side};

use super::challenges::Leaving;
use super::connection::{Doing, Holder};
use super::ids::Seat;
use super::refusal::Handled;
use super::table::{GamePlan, Occupant, Participant, Table};
use super::{ConnId, Hub, LiveGame, Stakes, names};

impl Hub {
    pub(super) fn start_game(&mut self, mut plan: GamePlan) -> GameId {
        if plan.terms.auto_level {
            self.choose_level(&mut plan);
        }
        let GamePlan { referee, terms, players, first, spectators } = plan;
        let guests = players.iter().filter_map(|player| match player {
            Participant::Guest(conn) => self.guests.get(*conn),
            _ => None,
        });
        self.pace.charge(guests, self.context.now);
        self.last.game += 1;
        let id = GameId(self.last.game);
        let [one, mut other] = players.map(|participant| self.occupant(participant));
        let members = [one.player.member(), other.player.member()];
        let mut ranked = members[0].is_none() || members[0] != members[1];
        let name = names::apart_from(&other.name, [one.name.as_str()].into_iter());
        // An older database may have two members whose names fold alike, and both keep theirs.
        let are_two_members = ranked && !members.contains(&None);
        if name != other.name && !are_two_members {
            // The standings go by name, and this one may be someone else's.
            ranked &= self.is_owned(&name).is_ok_and(|owned| !owned);
            other.name = name;
        }
        let is_fair =
            terms.clock.is_some() && (referee.opening == 0 || referee.start != Start::Plain);
        let stakes = Stakes { ranked, rated: ranked && is_fair && !members.contains(&None) };

        let occupants = BySide { x: one, o: other };
        let occupants = if first == Side::X { occupants } else { occupants.swapped() };
        let mut table = Table::new(id, referee, terms, stakes, occupants, first, spectators);
        for (conn, seat) in table.audience() {
            let doing = seat.map_or(Doing::Watching(id), |seat| Doing::Seated(id, seat));
            self.guests.set_doing(conn, doing);
        }
        table.begin(&mut self.context);
        self.tables.insert(id, table);
        id
    }

    fn occupant(&mut self, participant: Participant) -> Occupant {
        match participant {
            Participant::Bot(level) => Occupant::bot(level),
            Participant::Absent(member, name) => Occupant::absent(member, name),
            Participant::Guest(conn) => {
                self.leave(conn);
                self.drop_challenges(conn, Leaving::ToPlay);
                self.stop_job(conn);
                Occupant::guest(conn, &self.guests[conn])
            }
        }
    }

    pub(super) fn check_pace(&self, conn: ConnId) -> Handled {
        self.pace.check(&self.guests[conn], self.context.now)
    }

    pub(super) fn rematch(&mut self, conn: ConnId, doing: Doing) -> Handled {
        self.check_pace(conn)?;
        let agreed = self.at_seat(doing, Table::offer_rematch)?;
        if let Some(table) = agreed.and_then(|finished| self.tables.remove(&finished)) {
            self.start_game(table.into_rematch());
        }
        Ok(())
    }

    pub(super) fn restore_game(&mut self, saved: LiveGame) {
        let table = Table::restore(saved, &mut self.context);
        for seat in [Seat::First, Seat::Second] {
            if let Some(secret) = table.secret_at(seat) {
                self.holders.insert(secret, Holder::Seat(table.id(), seat));
            }
        }
        self.tables.insert(table.id(), table);
    }

    /// Tells the tournaments and the players what has followed from each game's end.
    pub(super) fn settle_ended_games(&mut self) {
        if self.context.ended.is_empty() {
            return;
        }
        let ended = std::mem::take(&mut self.context.ended);
        // First, so that a result and its place in a tournament are stored together.
        ended.iter().for_each(|end| self.score_tournament_game(end));
        for end in ended {
            if end.aborted {
                self.clear_table(end.game);
            } else {
                self.keep_last_look(end.game);
            }
            let players = || [end.conns.x, end.conns.o].into_iter().flatten();
            if end.rated
                && let Ok(Ok(Some(rated))) =
                    self.context.store_and_read().map(|past| past.rated(end.game))
            {
                self.context.broadcast(players().collect(), rated);
            }
            players().for_each(|conn| self.call_to_tournament_game(conn));
        }
    }

    /// Sends everyone away from a table whose game was called off.
    fn clear_table(&mut self, game: GameId) {
        let Some(table) = self.tables.get(&game) else { return };
        let present: Vec<_> = table.audience().map(|(conn, _)| conn).collect();
        let held: Vec<_> = table.held_seats().collect();
        present.into_iter().for_each(|conn| self.leave(conn));
        held.into_iter().for_each(|seat| self.end_grace(game, seat));
    }
}
