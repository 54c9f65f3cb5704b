//! Tournaments. A [`Tournament`] keeps the score, the three formats say who meets whom, and the hub
//! starts the games.

mod arena;
mod requests;
mod round_robin;
mod rounds;
mod standings;
mod swiss;
mod terms;

use std::collections::VecDeque;
use std::time::Duration;

use inarow_protocol::v2::{Format, Stage};
use inarow_protocol::{GameId, Outcome, Side};

use super::context::Context;
use super::ids::MemberId;
use super::io::GameEnd;
use super::saved::{Change, Entry, Pairing, SavedTournament, TournamentHead};
use super::timers::Timer;
use super::{ConnId, names};
use crate::limits::KEPT_PAIRINGS;
use crate::rate::Moment;

/// The standings go to every entrant and name every entrant, so the time between two sendings
/// grows with the square of their number: a second for the largest tournament.
const REST_PER_LINE: Duration = Duration::from_micros(15);

/// Two entrants by their places in the order of entry, X first. One alone has a bye.
type Pair = (usize, Option<usize>);

#[derive(Debug)]
pub(super) struct Tournament {
    head: TournamentHead,
    entrants: Vec<Entrant>,
    /// The latest, which in a Swiss or a round robin are all.
    pairings: VecDeque<Pairing>,
    /// When an arena stops pairing.
    ends_at: Option<Moment>,
    /// When it was last seen whether an arena's time runs.
    timed_at: Moment,
    /// When the entrants may next be sent the standings.
    rested_at: Moment,
    /// What tells the request that made it from a repeat.
    once: Option<u64>,
}

#[derive(Debug)]
struct Entrant {
    entry: Entry,
    fold: String,
    /// The connection that entered, which gets the games as long as it lasts.
    conn: Option<ConnId>,
    playing: bool,
    /// When their last game ended.
    free_since: Option<Moment>,
}

impl Entrant {
    fn new(entry: Entry) -> Self {
        let fold = names::fold(&entry.name);
        Self { entry, fold, conn: None, playing: false, free_since: None }
    }

    fn half_points(&self) -> u32 {
        2 * (self.entry.wins + self.entry.byes) + self.entry.draws
    }
}

impl Tournament {
    fn new(SavedTournament { head, entries, pairings }: SavedTournament, now: Moment) -> Self {
        let mut entrants: Vec<_> = entries.into_iter().map(Entrant::new).collect();
        for pairing in pairings.iter().filter(|pairing| !pairing.over) {
            [pairing.x].into_iter().chain(pairing.o).for_each(|at| entrants[at].playing = true);
        }
        let ends_at = head.time_left.filter(|_| head.stage == Stage::Running).map(|t| now + t);
        Self {
            head,
            entrants,
            pairings: pairings.into(),
            ends_at,
            timed_at: now,
            rested_at: now,
            once: None,
        }
    }

    fn is_arena(&self) -> bool {
        self.head.format == Format::Arena
    }

    fn is_finished(&self) -> bool {
        self.head.stage == Stage::Finished
    }

    fn has_games_in_progress(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.playing)
    }

    /// Whether a game of a Swiss or a round robin is being played, and not merely kept.
    pub(super) fn is_in_a_round(&self, context: &Context) -> bool {
        let mut open = self.pairings.iter().rev().filter(|it| !it.over).filter_map(|it| it.game);
        !self.is_arena()
            && self.has_games_in_progress()
            && open.any(|game| !context.deserted.contains(&game))
    }

    fn place_of(&self, member: MemberId) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.entry.member == member)
    }

    /// The places of those who are still paired.
    fn active(&self) -> Vec<usize> {
        (0..self.entrants.len()).filter(|&at| !self.entrants[at].entry.withdrawn).collect()
    }

    /// Stores the head, with the time that an arena has left.
    pub(super) fn keep(&mut self, context: &mut Context) {
        if let Some(end) = self.ends_at {
            self.head.time_left = Some(end.saturating_sub(context.now));
        }
        context.keep(Change::Tournament(Box::new(self.head)));
    }

    fn keep_entry(&self, place: usize, context: &mut Context) {
        let entry = Box::new(self.entrants[place].entry.clone());
        context.keep(Change::Entry(self.head.id, place, entry));
    }

    /// Has the entrants told, as soon as they may be.
    fn announce(&self, context: &mut Context) {
        context.timers.set_by(Timer::Standings(self.head.id), self.rested_at.max(context.now));
    }

    fn rest(&mut self, now: Moment) {
        self.rested_at = now + REST_PER_LINE * self.entrants.len().pow(2) as u32;
    }

    fn set_withdrawn(&mut self, place: usize, withdrawn: bool, context: &mut Context) {
        self.entrants[place].entry.withdrawn = withdrawn;
        self.entrants[place].entry.missed = None;
        self.keep_entry(place, context);
        self.announce(context);
    }

    /// Notes a game that has just started, or a bye.
    fn add_pairing(&mut self, (x, o): Pair, game: Option<GameId>, context: &mut Context) {
        let serial = self.pairings.back().map_or(1, |last| last.serial + 1);
        let (round, over) = (self.head.round, o.is_none());
        let pairing = Pairing { serial, round, x, o, game, result: None, over };
        context.keep(Change::Pairing(self.head.id, Box::new(pairing)));
        self.pairings.push_back(pairing);
        if self.pairings.len() > KEPT_PAIRINGS
            && let Some(oldest) = self.pairings.iter().position(|pairing| pairing.over)
        {
            self.pairings.remove(oldest);
        }
        let Some(o) = o else {
            self.entrants[x].entry.byes += 1;
            return self.keep_entry(x, context);
        };
        for (place, turn) in [(x, 1), (o, -1)] {
            self.entrants[place].playing = true;
            self.entrants[place].entry.balance += turn;
            self.keep_entry(place, context);
        }
    }

    /// One who did not show up is withdrawn, so that nobody else waits for them.
    fn score(&mut self, end: &GameEnd, context: &mut Context) {
        let of_game = |pairing: &&mut Pairing| pairing.game == Some(end.game) && !pairing.over;
        let Some(pairing) = self.pairings.iter_mut().rev().find(of_game) else { return };
        // Swap2 may have changed the sides since the pairing.
        let swapped = end.members.o == Some(self.entrants[pairing.x].entry.member);
        let at_table = |side: Side| if swapped { !side } else { side };
        let winner = |result: Outcome| result.winner().map(at_table);
        pairing.result = end.result.map(|it| winner(it).map_or(Outcome::Draw, Outcome::win_for));
        pairing.over = true;
        let pairing = *pairing;
        context.keep(Change::Pairing(self.head.id, Box::new(pairing)));
        for (side, place) in Side::BOTH.into_iter().zip([pairing.x].into_iter().chain(pairing.o)) {
            let Entrant { entry, playing, free_since, .. } = &mut self.entrants[place];
            (*playing, *free_since) = (false, Some(context.now));
            let no_show = end.no_shows[at_table(side)];
            match pairing.result.map(Outcome::winner) {
                Some(Some(winner)) if winner == side => entry.wins += 1,
                Some(None) => entry.draws += 1,
                Some(Some(_)) => entry.losses += 1,
                None => {}
            }
            // An arena pairs only those who are there, and a program that restarts should stay in.
            let is_excused =
                self.head.format == Format::Arena && end.conns[at_table(side)].is_none();
            if no_show && !is_excused && !entry.withdrawn {
                (entry.withdrawn, entry.missed) = (true, Some(pairing.round));
            }
            self.keep_entry(place, context);
        }
        self.announce(context);
    }
}

/// The two in the order that shares the first move best. If that is no help, as they are given.
fn with_sides(one: usize, other: usize, balance_of: impl Fn(usize) -> i32) -> Pair {
    if balance_of(one) > balance_of(other) { (other, Some(one)) } else { (one, Some(other)) }
}
