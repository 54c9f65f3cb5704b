//! Running a tournament: when to pair, starting its games, and when it is over.

use std::cmp::Reverse;
use std::time::Duration;

use inarow_protocol::v2::{Format, Stage, TournamentId};
use inarow_protocol::{BySide, Side};

use super::pairing::{Pair, arena};
use super::{Pairing, SavedTournament, Tournament, TournamentHead};
use crate::hub::context::Context;
use crate::hub::house::opened;
use crate::hub::io::GameEnd;
use crate::hub::table::{GamePlan, Participant};
use crate::hub::timers::Timer;
use crate::hub::{Change, ConnId, Hub, Terms};
use crate::limits::MAX_DEVICES;
use crate::rate::Moment;

/// How often an arena or a knockout looks for players who have come or have rested.
const TICK: Duration = Duration::from_secs(1);

/// How long an arena's player waits for another game to end, before they take any opponent.
const ARENA_PATIENCE: Duration = Duration::from_secs(30);

/// The longest pause between the games of a knockout's tie.
const TIE_PAUSE: Duration = Duration::from_secs(5);

impl Tournament {
    /// The games that a knockout's ties need next.
    pub(super) fn tie_games(&self) -> Vec<Pair> {
        let games = self.saved.bracket().into_iter().filter_map(|tie| tie.next_game);
        games.map(|(x, o)| (x, Some(o))).collect()
    }

    pub(super) fn is_between_rounds(&self) -> bool {
        !self.is(Format::Arena) && !self.has_games_in_progress() && self.tie_games().is_empty()
    }

    /// Whether nothing happens in it until the organiser says so.
    pub(super) fn is_waiting(&self) -> bool {
        let TournamentHead { stage, held, manual, .. } = self.saved.head;
        stage == Stage::Running
            && (held && !self.has_games_in_progress() || manual && self.is_between_rounds())
    }

    /// Whether no more games will start, unless somebody enters.
    pub(super) fn has_paired_all(&self, now: Moment) -> bool {
        self.saved.head.stopping
            || self.ends_at.is_some_and(|end| end <= now)
            || !self.is(Format::Arena)
                && self.saved.rounds_left() == 0
                && self.tie_games().is_empty()
    }

    /// Sets the time at which it is next paired or ended, if it goes on by itself. That is after
    /// this pause at the latest.
    pub(super) fn schedule(&self, pause: Duration, context: &mut Context) {
        let head = &self.saved.head;
        let wait = if head.stage != Stage::Running || head.held {
            return;
        } else if self.has_paired_all(context.now) {
            Duration::ZERO
        } else if !self.tie_games().is_empty() {
            pause.min(TIE_PAUSE)
        } else if self.is(Format::Arena) || !self.has_games_in_progress() && !head.manual {
            pause
        } else {
            return;
        };
        context.timers.set_by(Timer::Pair(head.id), context.now + wait);
    }

    pub(super) fn set_held(&mut self, held: bool, context: &mut Context) {
        self.saved.head.held = held;
        self.run_time(context.now);
        context.timers.cancel(Timer::Pair(self.id()));
        self.schedule(self.saved.head.pause, context);
        self.publish(context);
    }

    pub(super) fn finish(&mut self, context: &mut Context) {
        tracing::info!(tournament = self.id().0, "tournament finished");
        (self.saved.head.stage, self.saved.head.held) = (Stage::Finished, false);
        context.timers.cancel(Timer::Pair(self.id()));
        self.make_news(context);
    }
}

impl Hub {
    /// A game that was lost with a damaged row counts for nobody.
    pub(in crate::hub) fn restore_tournament(&mut self, mut saved: SavedTournament) {
        for pairing in saved.pairings.iter_mut().filter(|pairing| !pairing.over) {
            if pairing.game.is_some_and(|game| !self.tables.contains_key(&game)) {
                pairing.over = true;
                self.context.keep(Change::Pairing(saved.head.id, Box::new(*pairing)));
            }
        }
        let tournament = Tournament::new(saved, self.context.now);
        tournament.schedule(tournament.saved.head.pause, &mut self.context);
        self.add_tournament(tournament);
    }

    pub(in crate::hub) fn score_tournament_game(&mut self, end: &GameEnd) {
        if let Some(tournament) = end.tournament.and_then(|id| self.tournaments.get_mut(&id)) {
            tournament.score(end, &mut self.context);
            if tournament.is_between_rounds() {
                // A tie's timer may still run, and must not cut the pause short.
                self.context.timers.cancel(Timer::Pair(tournament.id()));
            }
            tournament.schedule(tournament.saved.head.pause, &mut self.context);
        }
    }

    pub(in crate::hub) fn pair_tournament(&mut self, id: TournamentId) {
        let Some(mut tournament) = self.tournaments.remove(&id) else { return };
        self.go_on(&mut tournament);
        self.tournaments.insert(id, tournament);
    }

    /// Does whatever a running tournament is due.
    pub(super) fn go_on(&mut self, tournament: &mut Tournament) {
        self.time_arena(tournament);
        let (now, rest) = (self.context.now, tournament.saved.head.pause.min(TIE_PAUSE));
        if tournament.has_paired_all(now) {
            if !tournament.has_games_in_progress() {
                tournament.finish(&mut self.context);
            }
        } else if tournament.is(Format::Arena) {
            let pairs = self.arena_pairs(tournament);
            self.start_pairs(tournament, pairs);
            tournament.schedule(TICK, &mut self.context);
        } else if !tournament.is_between_rounds() {
            let mut pairs = tournament.tie_games();
            pairs.retain(|&(x, _)| tournament.entrants[x].waited(now) >= rest);
            self.start_pairs(tournament, pairs);
            tournament.schedule(TICK, &mut self.context);
        } else if !tournament.saved.head.manual && !self.begin_round(tournament) {
            // One who is only left out will be back, so it is not over.
            if tournament.saved.available() == tournament.saved.active() {
                tournament.finish(&mut self.context);
            } else {
                tournament.set_held(true, &mut self.context);
            }
        }
    }

    /// Starts the next round. If none can be paired, it changes nothing and says so.
    pub(super) fn begin_round(&mut self, tournament: &mut Tournament) -> bool {
        let is_knockout = tournament.is(Format::Knockout);
        let pairs = if is_knockout { Some(Vec::new()) } else { tournament.saved.next_round() };
        let Some(pairs) = pairs else { return false };
        let (round, context) = (tournament.saved.head.round + 1, &mut self.context);
        for tie in tournament.saved.bracket().into_iter().filter(|tie| tie.round == round) {
            for at in tie.players.into_iter().flatten() {
                tournament.change_entry(at, context, |entry| entry.reached = round);
            }
        }
        for at in 0..tournament.entrants.len() {
            if tournament.saved.entries[at].left_out {
                tournament.change_entry(at, context, |entry| entry.left_out = false);
            }
        }
        (tournament.saved.head.round, tournament.saved.head.held) = (round, false);
        context.timers.cancel(Timer::Pair(tournament.id()));
        tournament.make_news(context);
        let pairs = if is_knockout { tournament.tie_games() } else { pairs };
        self.start_pairs(tournament, pairs);
        // A round of walkovers has no game whose end would lead on.
        tournament.schedule(tournament.saved.head.pause, &mut self.context);
        true
    }

    /// Stores the time that an arena has left, which stands still while all its players are away.
    fn time_arena(&mut self, tournament: &mut Tournament) {
        let Some(end) = tournament.ends_at.filter(|&end| end > tournament.timed_at) else { return };
        let passed =
            self.context.now - std::mem::replace(&mut tournament.timed_at, self.context.now);
        let active = tournament.saved.active();
        if !active.is_empty() && !active.into_iter().any(|at| self.is_connected(tournament, at)) {
            tournament.ends_at = Some(end + passed);
        } else {
            tournament.keep(&mut self.context);
        }
    }

    fn arena_pairs(&self, tournament: &Tournament) -> Vec<Pair> {
        let waited = |at: usize| tournament.entrants[at].waited(self.context.now);
        let mut free = tournament.saved.active();
        free.retain(|&at| {
            !tournament.entrants[at].playing
                && waited(at) >= tournament.saved.head.pause
                && self.free_conn(tournament, at).is_some_and(|it| self.check_pace(it).is_ok())
        });
        if free.len() < 2 {
            return Vec::new();
        }
        free.sort_by_key(|&at| Reverse(waited(at)));
        let others_will_come = tournament.has_games_in_progress();
        let waiter = |entrant: usize| arena::Waiter {
            entrant,
            takes_anyone: !others_will_come || waited(entrant) >= ARENA_PATIENCE,
        };
        arena::pair(&tournament.saved, free.into_iter().map(waiter).collect())
    }

    fn start_pairs(&mut self, tournament: &mut Tournament, pairs: Vec<Pair>) {
        for (x, o) in pairs {
            let serial = tournament.saved.pairings.back().map_or(1, |last| last.serial + 1);
            let round = tournament.saved.head.round;
            self.start_pairing(tournament, Pairing { serial, round, x, o, ..Pairing::default() });
        }
    }

    /// Gives a pairing its game, unless it is a bye.
    pub(super) fn start_pairing(&mut self, tournament: &mut Tournament, pairing: Pairing) {
        let (head, seed) = (&tournament.saved.head, self.rng.u64(..));
        let opening = opened(head.rules, head.start, &[], seed).ok();
        let game = pairing.o.zip(opening).map(|(o, referee)| {
            let BySide { x, o } =
                BySide { x: pairing.x, o }.map(|at| self.participant(tournament, at));
            let terms = Terms {
                clock: Some(tournament.saved.clock_of(&pairing)),
                seed,
                tournament: Some(head.id),
                round: Some(pairing.round).filter(|&round| round > 0),
                ..Terms::default()
            };
            self.start_game(GamePlan::new(referee, terms, [x, o], Side::X))
        });
        tournament.put(Pairing { game, over: game.is_none(), ..pairing }, &mut self.context);
    }

    fn participant(&self, tournament: &Tournament, at: usize) -> Participant {
        let entry = &tournament.saved.entries[at];
        let absent = || Participant::Absent(entry.member, entry.name.clone());
        self.free_conn(tournament, at).map_or_else(absent, Participant::Guest)
    }

    pub(super) fn conns_of(
        &self,
        tournament: &Tournament,
        at: usize,
    ) -> impl Iterator<Item = ConnId> {
        let member = Some(tournament.saved.entries[at].member);
        let named = self.guests.named(&tournament.entrants[at].fold).take(MAX_DEVICES);
        named.filter(move |(_, guest)| guest.member == member).map(|(conn, _)| conn)
    }

    pub(super) fn is_connected(&self, tournament: &Tournament, at: usize) -> bool {
        self.conns_of(tournament, at).next().is_some()
    }

    /// The connection that entered if it is free, or else the entrant's latest that is.
    fn free_conn(&self, tournament: &Tournament, at: usize) -> Option<ConnId> {
        let head = &tournament.saved.head;
        let free = self.conns_of(tournament, at).filter(|&conn| {
            let knows = self.context.readers.knows(conn);
            knows.can_read(head.rules, Some(head.start)) && !self.is_playing(&self.guests[conn])
        });
        free.max_by_key(|&conn| (Some(conn) == tournament.entrants[at].conn, conn))
    }
}
