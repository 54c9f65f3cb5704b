//! What players and the organiser ask of tournaments.

use std::time::Duration;

use inarow_protocol::v2::{
    self, CreateTournament, ErrorCode, Format, Stage, TournamentId, Tournaments,
};

use super::standings::Detail;
use super::terms::checked_head;
use super::{Entrant, Tournament};
use crate::hub::refusal::{Handled, Refusal};
use crate::hub::{ConnId, Entry, Hub, MemberId, SavedTournament};
use crate::limits::{MAX_ENTRANTS, MAX_ROUND_ROBIN, MAX_TOURNAMENTS};

impl Hub {
    pub(in crate::hub) fn create_tournament(
        &mut self,
        conn: ConnId,
        terms: &CreateTournament,
    ) -> Handled {
        let is_repeated =
            |it: &&Tournament| it.once.is_some() && it.once == terms.once && !it.is_finished();
        if let Some(made) = self.tournaments.values().find(is_repeated) {
            return self.answer_with(conn, made.head.id);
        }
        let id = TournamentId(self.last.tournament + 1);
        let head = checked_head(id, terms, self.context.settings.house)?;
        self.context.readers.check(conn, head.rules, Some(head.start))?;
        if self.tournaments.values().filter(|it| !it.is_finished()).count() >= MAX_TOURNAMENTS {
            let message = format!("{MAX_TOURNAMENTS} tournaments are not finished: stop one first");
            return Err(Refusal::new(ErrorCode::Crowded, message));
        }
        self.last.tournament = head.id.0;
        let saved = SavedTournament { head, entries: Vec::new(), pairings: Vec::new() };
        let mut tournament =
            Tournament { once: terms.once, ..Tournament::new(saved, self.context.now) };
        tournament.keep(&mut self.context);
        let shown = tournament.shown(Detail::Present, &self.context);
        self.tournaments.insert(head.id, tournament);
        let mut at_boards = self.followers.without_lists();
        at_boards.retain(|&other| other != conn);
        self.context.broadcast(at_boards, shown.clone());
        self.answer(conn, shown)
    }

    pub(in crate::hub) fn start_tournament(&mut self, conn: ConnId, id: TournamentId) -> Handled {
        self.check_unfinished(id)?;
        let Some(tournament) = self.tournaments.get_mut(&id) else { return Ok(()) };
        let entrants = tournament.active().len();
        if tournament.head.stage != Stage::Open {
            return Err(Refusal::not_allowed(format!("tournament {id} has started already")));
        }
        if entrants < 2 && !tournament.is_arena() {
            return Err(Refusal::not_allowed("wait until two players have entered"));
        }
        tracing::info!(tournament = id.0, entrants, "tournament started");
        let head = &mut tournament.head;
        if head.format == Format::Swiss {
            // One round more than a knockout, as far as the field has fresh pairs.
            let enough = entrants.next_power_of_two().ilog2() + 1;
            head.rounds.get_or_insert(enough.min(entrants.next_multiple_of(2) as u32 - 1));
        }
        head.stage = Stage::Running;
        tournament.timed_at = self.context.now;
        tournament.ends_at = head.time_left.map(|time| self.context.now + time);
        tournament.keep(&mut self.context);
        tournament.announce(&mut self.context);
        self.pair_tournament(id);
        self.answer_with(conn, id)
    }

    pub(in crate::hub) fn stop_tournament(&mut self, conn: ConnId, id: TournamentId) -> Handled {
        self.check_unfinished(id)?;
        let Some(tournament) = self.tournaments.get_mut(&id) else { return Ok(()) };
        tournament.head.stopping = true;
        // Two who never came would keep it from ending.
        for game in tournament.pairings.iter().filter_map(|it| it.game.filter(|_| !it.over)) {
            if self.context.deserted.contains(&game)
                && let Some(table) = self.tables.get_mut(&game).filter(|table| !table.has_begun())
            {
                table.end_by_ruling(None, &mut self.context);
            }
        }
        if tournament.has_games_in_progress() {
            tournament.keep(&mut self.context);
            tournament.announce(&mut self.context);
        } else {
            tournament.finish(&mut self.context);
        }
        self.answer_with(conn, id)
    }

    pub(in crate::hub) fn enter(&mut self, conn: ConnId, id: TournamentId) -> Handled {
        self.check_unfinished(id)?;
        let guest = &self.guests[conn];
        let member = guest.member.ok_or_else(|| {
            Refusal::not_allowed("a tournament needs a name with a key: say hello with one")
        })?;
        let is_in = |it: &Tournament| {
            it.place_of(member).is_some_and(|at| !it.entrants[at].entry.withdrawn)
        };
        let mut others =
            self.tournaments.values().filter(|it| it.head.id != id && !it.is_finished());
        if let Some(other) = others.find(|it| is_in(it)).map(|it| it.head.id) {
            return Err(Refusal::not_allowed(format!(
                "you are in tournament {other}: withdraw first"
            )));
        }
        let Some(tournament) = self.tournaments.get_mut(&id) else { return Ok(()) };
        self.context.readers.check(conn, tournament.head.rules, Some(tournament.head.start))?;
        if tournament.head.stopping {
            return Err(Refusal::not_allowed(format!("tournament {id} starts no more games")));
        }
        let is_round_robin = tournament.head.format == Format::RoundRobin;
        let most = if is_round_robin { MAX_ROUND_ROBIN } else { MAX_ENTRANTS };
        let place = tournament.place_of(member).unwrap_or(tournament.entrants.len());
        if place >= most {
            let message = format!("tournament {id} has its {most} players");
            return Err(Refusal::new(ErrorCode::Crowded, message));
        }
        if place == tournament.entrants.len() {
            let rating = self.context.store_and_read()?.rating(member, tournament.head.rules)?;
            let (name, kind) = (guest.name.clone(), guest.kind);
            let entry = Entry { member, name, kind, rating, ..Entry::default() };
            tournament.entrants.push(Entrant::new(entry));
        }
        tournament.entrants[place].conn = Some(conn);
        tournament.set_withdrawn(place, false, &mut self.context);
        if tournament.is_arena() {
            tournament.schedule(Duration::ZERO, &mut self.context);
        }
        self.answer_with(conn, id)
    }

    /// A game in progress is still played out.
    pub(in crate::hub) fn withdraw(&mut self, conn: ConnId, id: TournamentId) -> Handled {
        self.check_unfinished(id)?;
        let Some(tournament) = self.tournaments.get_mut(&id) else { return Ok(()) };
        let place = self.guests[conn].member.and_then(|member| tournament.place_of(member));
        let place = place
            .ok_or_else(|| Refusal::not_allowed(format!("you have not entered tournament {id}")))?;
        tournament.set_withdrawn(place, true, &mut self.context);
        self.answer_with(conn, id)
    }

    pub(in crate::hub) fn withdraw_everywhere(&mut self, member: MemberId) {
        for tournament in self.tournaments.values_mut().filter(|it| !it.is_finished()) {
            if let Some(place) = tournament.place_of(member) {
                tournament.set_withdrawn(place, true, &mut self.context);
            }
        }
    }

    /// Tells one who has just come that they have missed a round, or have a game waiting.
    pub(in crate::hub) fn repeat_tournament_news(&mut self, conn: ConnId) {
        let Some(member) = self.guests[conn].member else { return };
        let is_called =
            self.held_seats(member).any(|(it, _)| self.tables[&it].tournament().is_some());
        for tournament in self.tournaments.values().filter(|it| !it.is_finished()) {
            let entrant = tournament.place_of(member).map(|place| &tournament.entrants[place]);
            if entrant.is_some_and(|it| it.entry.missed.is_some() || it.playing && is_called) {
                self.context.send(conn, tournament.shown(Detail::Present, &self.context));
            }
        }
    }

    pub(in crate::hub) fn show_tournament(&mut self, conn: ConnId, id: TournamentId) -> Handled {
        let shown = match self.tournaments.get(&id) {
            Some(tournament) => tournament.shown(Detail::CrossTable, &self.context),
            None => {
                let saved =
                    self.context.store_and_read()?.tournament(id)?.ok_or_else(|| no_such(id))?;
                Tournament::new(saved, self.context.now).shown(Detail::CrossTable, &self.context)
            }
        };
        self.context.readers.check(conn, shown.rules, shown.start)?;
        self.answer(conn, shown)
    }

    pub(in crate::hub) fn tournament_list(&self) -> Tournaments {
        let all = self.tournaments.values().rev().map(|it| it.shown(Detail::Head, &self.context));
        Tournaments::new(all.collect::<Vec<_>>())
    }

    /// The newest that is running, or else the newest.
    pub(in crate::hub) fn featured_tournament(&self) -> Option<v2::Tournament> {
        let featured =
            self.tournaments.values().max_by_key(|it| it.head.stage == Stage::Running)?;
        Some(featured.shown(Detail::Present, &self.context))
    }

    fn check_unfinished(&self, id: TournamentId) -> Handled {
        match self.tournaments.get(&id) {
            Some(tournament) if !tournament.is_finished() => Ok(()),
            _ if !(1..=self.last.tournament).contains(&id.0) => Err(no_such(id)),
            _ => Err(Refusal::not_allowed(format!("tournament {id} is finished"))),
        }
    }

    fn answer_with(&mut self, conn: ConnId, id: TournamentId) -> Handled {
        let tournament = self.tournaments.get(&id).ok_or_else(|| no_such(id))?;
        let shown = tournament.shown(Detail::Present, &self.context);
        self.answer(conn, shown)
    }
}

fn no_such(id: TournamentId) -> Refusal {
    Refusal::new(ErrorCode::NoSuchTournament, format!("there is no tournament {id}: list them"))
}
