//! Tournaments. A [`SavedTournament`] has the entrants and the games, from which `score` works out
//! the table and `pairing` who meets whom. A [`Tournament`] adds who is where, and the hub starts
//! the games.

mod desk;
mod entries;
mod mending;
mod pairing;
mod rounds;
#[cfg(test)]
mod samples;
mod score;
mod terms;
mod view;

use std::time::Duration;

use inarow_protocol::v2::{ErrorCode, Format, Stage, TournamentId};
use inarow_protocol::{BySide, Outcome, Side};

use super::context::Context;
use super::ids::MemberId;
use super::io::GameEnd;
use super::refusal::{Handled, Refusal};
use super::saved_tournament::{Entry, Pairing, SavedTournament, TournamentHead};
use super::timers::Timer;
use super::{Change, ConnId, Hub, names};
use crate::limits::KEPT_PAIRINGS;
use crate::rate::Moment;

/// The standings go to every entrant and name every entrant, so the time between two sendings
/// grows with the square of their number: a second for the largest tournament.
const REST_PER_LINE: Duration = Duration::from_micros(15);

#[derive(Debug)]
pub(super) struct Tournament {
    saved: SavedTournament,
    /// One for each of its entries.
    entrants: Vec<Entrant>,
    /// When an arena stops pairing.
    ends_at: Option<Moment>,
    /// When an arena last checked that some of its players are here, and so that its time runs.
    timed_at: Moment,
    /// When the entrants may next be sent the standings.
    rested_at: Moment,
    /// What tells the request that made it from a repeat.
    once: Option<u64>,
}

#[derive(Debug)]
struct Entrant {
    fold: String,
    /// The connection that entered, which gets the games as long as it lasts.
    conn: Option<ConnId>,
    playing: bool,
    /// When their last game ended.
    free_since: Option<Moment>,
}

impl Entrant {
    fn new(entry: &Entry) -> Self {
        Self { fold: names::fold(&entry.name), conn: None, playing: false, free_since: None }
    }

    fn waited(&self, now: Moment) -> Duration {
        self.free_since.map_or(Duration::MAX, |since| now.saturating_sub(since))
    }
}

impl Tournament {
    fn new(saved: SavedTournament, now: Moment) -> Self {
        let mut entrants: Vec<_> = saved.entries.iter().map(Entrant::new).collect();
        for pairing in saved.pairings.iter().filter(|pairing| !pairing.over) {
            pairing.players().for_each(|(_, at)| entrants[at].playing = true);
        }
        let mut tournament =
            Self { saved, entrants, ends_at: None, timed_at: now, rested_at: now, once: None };
        tournament.run_time(now);
        tournament
    }

    fn id(&self) -> TournamentId {
        self.saved.head.id
    }

    pub(super) fn title(&self) -> String {
        self.saved.head.title()
    }

    fn is(&self, format: Format) -> bool {
        self.saved.head.format == format
    }

    fn is_finished(&self) -> bool {
        self.saved.head.stage == Stage::Finished
    }

    fn has_games_in_progress(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.playing)
    }

    /// Whether a round's game is being played, and not merely kept.
    pub(super) fn is_in_a_round(&self, context: &Context) -> bool {
        let mut open =
            self.saved.pairings.iter().rev().filter(|it| !it.over).filter_map(|it| it.game);
        !self.is(Format::Arena)
            && self.has_games_in_progress()
            && open.any(|game| !context.deserted.contains(&game))
    }

    fn entrant_of(&self, member: MemberId) -> Option<usize> {
        self.saved.entries.iter().position(|entry| entry.member == member)
    }

    /// Lets an arena's minutes run from now if it is under way, and else stops them.
    fn run_time(&mut self, now: Moment) {
        let head = &mut self.saved.head;
        head.time_left = self.ends_at.map(|end| end.saturating_sub(now)).or(head.time_left);
        let runs = head.stage == Stage::Running && !head.held;
        (self.ends_at, self.timed_at) = (head.time_left.filter(|_| runs).map(|it| now + it), now);
    }

    /// Stores the head, with the time that an arena has left.
    pub(super) fn keep(&mut self, context: &mut Context) {
        if let Some(end) = self.ends_at {
            self.saved.head.time_left = Some(end.saturating_sub(context.now));
        }
        context.keep(Change::Tournament(Box::new(self.saved.head.clone())));
    }

    /// Stores the head, and has the entrants told.
    fn publish(&mut self, context: &mut Context) {
        self.keep(context);
        self.announce(context);
    }

    /// Publishes a change that the room's screen turns to.
    fn make_news(&mut self, context: &mut Context) {
        context.tournament_news += 1;
        self.saved.head.news = context.tournament_news;
        self.publish(context);
    }

    fn change_entry(&mut self, at: usize, context: &mut Context, change: impl FnOnce(&mut Entry)) {
        change(&mut self.saved.entries[at]);
        context.keep(Change::Entry(self.id(), at, Box::new(self.saved.entries[at].clone())));
        self.announce(context);
    }

    /// Has the entrants told, as soon as they may be.
    fn announce(&self, context: &mut Context) {
        context.timers.set_by(Timer::Standings(self.id()), self.rested_at.max(context.now));
    }

    fn rest(&mut self, now: Moment) {
        self.rested_at = now + REST_PER_LINE * self.entrants.len().pow(2) as u32;
    }

    /// Stores a pairing, which is new or takes the place of the one with its serial.
    fn put(&mut self, pairing: Pairing, context: &mut Context) {
        context.keep(Change::Pairing(self.id(), Box::new(pairing)));
        let pairings = &mut self.saved.pairings;
        match pairings.binary_search_by_key(&pairing.serial, |it| it.serial) {
            Ok(at) => pairings[at] = pairing,
            Err(at) => pairings.insert(at, pairing),
        }
        if pairings.len() > KEPT_PAIRINGS
            && let Some(oldest) = pairings.iter().position(|it| it.over)
            && let Some(oldest) = pairings.remove(oldest)
        {
            self.saved.count_as_older(&oldest, 1);
        }
        if !pairing.over {
            pairing.players().for_each(|(_, at)| self.entrants[at].playing = true);
        }
        self.announce(context);
    }

    /// A pairing's side as it was at the table, where swap2 may have changed it.
    fn at_table(&self, pairing: &Pairing, members: BySide<Option<MemberId>>, side: Side) -> Side {
        if members.o == Some(self.saved.entries[pairing.x].member) { !side } else { side }
    }

    /// A game's result by the sides of its pairing.
    fn as_paired(
        &self,
        pairing: &Pairing,
        members: BySide<Option<MemberId>>,
        result: Outcome,
    ) -> Outcome {
        result
            .winner()
            .map_or(result, |side| Outcome::win_for(self.at_table(pairing, members, side)))
    }

    fn score(&mut self, end: &GameEnd, context: &mut Context) {
        let of_game = |pairing: &&Pairing| pairing.game == Some(end.game) && !pairing.over;
        let Some(&pairing) = self.saved.pairings.iter().rev().find(of_game) else { return };
        let result = end.result.map(|result| self.as_paired(&pairing, end.members, result));
        let no_show = end.no_shows.x || end.no_shows.o;
        self.put(Pairing { result, over: true, no_show, ..pairing }, context);
        for (side, at) in pairing.players() {
            (self.entrants[at].playing, self.entrants[at].free_since) = (false, Some(context.now));
            let side = self.at_table(&pairing, end.members, side);
            // One who did not show up is withdrawn, so that nobody else waits for them. But an arena
            // pairs only those who are there, and before a round by hand the organiser sees who is.
            let is_excused =
                self.saved.head.manual || self.is(Format::Arena) && end.conns[side].is_none();
            if end.no_shows[side] && !is_excused && !self.saved.entries[at].withdrawn {
                self.change_entry(at, context, |entry| {
                    (entry.withdrawn, entry.missed) = (true, Some(pairing.round));
                });
            }
        }
    }
}

impl Hub {
    fn add_tournament(&mut self, tournament: Tournament) {
        let TournamentHead { id, name, news, .. } = &tournament.saved.head;
        self.context.tournament_news = self.context.tournament_news.max(*news);
        self.context.tournament_names.extend(name.clone().map(|name| (*id, name)));
        self.tournaments.insert(*id, tournament);
    }

    /// Lends a tournament to something that needs the rest of the hub too.
    fn with_tournament<T>(
        &mut self,
        id: TournamentId,
        act: impl FnOnce(&mut Self, &mut Tournament) -> Handled<T>,
    ) -> Handled<T> {
        let Some(mut tournament) = self.tournaments.remove(&id) else {
            // A tournament that has left memory is read from the register. It stays in memory only
            // if `act` has changed it, which shows in the standings that wait to be sent.
            let saved = self.context.store_and_read()?.tournament(id)?;
            let mut tournament =
                Tournament::new(saved.ok_or_else(|| no_such(id))?, self.context.now);
            let outcome = act(self, &mut tournament);
            if self.context.timers.due(Timer::Standings(id)).is_some() {
                self.add_tournament(tournament);
            }
            return outcome;
        };
        let outcome = act(self, &mut tournament);
        self.tournaments.insert(id, tournament);
        outcome
    }

    /// Makes a change to a tournament that is not finished, and answers with it as it then stands.
    fn change_tournament(
        &mut self,
        conn: ConnId,
        id: TournamentId,
        change: impl FnOnce(&mut Self, &mut Tournament) -> Handled,
    ) -> Handled {
        self.with_tournament(id, |hub, tournament| {
            if tournament.is_finished() {
                return Err(Refusal::not_allowed(format!("{} is finished", tournament.title())));
            }
            change(hub, tournament)?;
            hub.answer(conn, hub.shown(tournament, view::Detail::Present))
        })
    }
}

fn no_such(id: TournamentId) -> Refusal {
    Refusal::new(ErrorCode::NoSuchTournament, format!("there is no tournament {id}: list them"))
}
