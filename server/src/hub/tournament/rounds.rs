//! Running a tournament: when to pair, starting its games, and when it is over.

use std::cmp::Reverse;
use std::time::Duration;

use inarow_protocol::v2::{Format, Stage, TournamentId};
use inarow_protocol::{BySide, Side};

use super::standings::Detail;
use super::{Entrant, Pair, Tournament, arena, round_robin, swiss};
use crate::hub::context::Context;
use crate::hub::house::opened;
use crate::hub::io::GameEnd;
use crate::hub::table::{GamePlan, Participant};
use crate::hub::timers::Timer;
use crate::hub::{ConnId, Hub, SavedTournament, Terms, TournamentHead};
use crate::limits::{MAX_DEVICES, MAX_TOURNAMENTS};

/// How often an arena looks for players who have come or become free.
const ARENA_TICK: Duration = Duration::from_secs(1);

/// How long two who have just met wait for another game to end, before they meet again.
const ARENA_PATIENCE: Duration = Duration::from_secs(30);

impl Tournament {
    pub(super) fn played(&self) -> Vec<Pair> {
        self.pairings.iter().map(|pairing| (pairing.x, pairing.o)).collect()
    }

    /// The next round of a Swiss or a round robin, unless it has had its last.
    fn next_round(&self) -> Option<Vec<Pair>> {
        let mut field = self.active();
        if self.head.format == Format::RoundRobin {
            return round_robin::pair(&field, &self.played());
        }
        let rounds_left =
            self.head.rounds?.checked_sub(self.head.round).filter(|&left| left > 0)?;
        field.sort_by_key(|&place| {
            Reverse((self.entrants[place].half_points(), self.entrants[place].entry.rating))
        });
        let contender = |place: usize| swiss::Contender {
            place,
            half_points: self.entrants[place].half_points(),
            balance: self.entrants[place].entry.balance,
        };
        swiss::pair(&Vec::from_iter(field.into_iter().map(contender)), &self.played(), rounds_left)
    }

    /// Whether no more games will start, whoever enters.
    fn has_paired_all(&self, context: &Context) -> bool {
        self.head.stopping
            || self.ends_at.is_some_and(|end| end <= context.now)
            || match self.head.format {
                Format::Swiss => self.head.rounds.is_some_and(|rounds| self.head.round >= rounds),
                Format::RoundRobin => round_robin::rounds_left(&self.active(), &self.played()) == 0,
                _ => false,
            }
    }

    /// Sets the time of the next pairing, if a running tournament is due one.
    pub(super) fn schedule(&self, pause: Duration, context: &mut Context) {
        if self.head.stage == Stage::Running && (self.is_arena() || !self.has_games_in_progress()) {
            let pause = if self.has_paired_all(context) { Duration::ZERO } else { pause };
            context.timers.set_by(Timer::Pair(self.head.id), context.now + pause);
        }
    }

    pub(super) fn finish(&mut self, context: &mut Context) {
        tracing::info!(tournament = self.head.id.0, "tournament finished");
        self.head.stage = Stage::Finished;
        context.timers.cancel(Timer::Pair(self.head.id));
        self.keep(context);
        self.announce(context);
    }
}

impl Hub {
    /// A game that was lost with a damaged row counts for nobody.
    pub(in crate::hub) fn restore_tournament(&mut self, saved: SavedTournament) {
        let open = saved.pairings.iter().filter(|pairing| !pairing.over);
        let lost: Vec<_> =
            open.filter_map(|it| it.game.filter(|g| !self.tables.contains_key(g))).collect();
        let mut tournament = Tournament::new(saved, self.context.now);
        for game in lost {
            let (members, no_shows, conns) = Default::default();
            let tournament_id = Some(tournament.head.id);
            let end = GameEnd {
                game,
                result: None,
                aborted: true,
                rated: false,
                tournament: tournament_id,
                members,
                no_shows,
                conns,
            };
            tournament.score(&end, &mut self.context);
        }
        tournament.schedule(tournament.head.pause, &mut self.context);
        self.tournaments.insert(tournament.head.id, tournament);
    }

    pub(in crate::hub) fn score_tournament_game(&mut self, end: &GameEnd) {
        if let Some(tournament) = end.tournament.and_then(|id| self.tournaments.get_mut(&id)) {
            tournament.score(end, &mut self.context);
            tournament.schedule(tournament.head.pause, &mut self.context);
        }
    }

    pub(in crate::hub) fn pair_tournament(&mut self, id: TournamentId) {
        let Some(mut tournament) = self.tournaments.remove(&id) else { return };
        self.time_arena(&mut tournament);
        if tournament.has_paired_all(&self.context) {
            if !tournament.has_games_in_progress() {
                tournament.finish(&mut self.context);
            }
        } else if tournament.is_arena() {
            let pairs = self.arena_pairs(&tournament);
            self.start_pairs(&mut tournament, pairs);
            tournament.schedule(ARENA_TICK, &mut self.context);
        } else if let Some(pairs) = tournament.next_round() {
            tournament.head.round += 1;
            self.start_pairs(&mut tournament, pairs);
        } else {
            tournament.finish(&mut self.context);
        }
        self.tournaments.insert(id, tournament);
    }

    /// Stores the time that an arena has left, which stands still while all its players are away.
    fn time_arena(&mut self, tournament: &mut Tournament) {
        let Some(end) = tournament.ends_at.filter(|&end| end > tournament.timed_at) else { return };
        let passed =
            self.context.now - std::mem::replace(&mut tournament.timed_at, self.context.now);
        let is_here = |place: usize| self.conns_of(&tournament.entrants[place]).next().is_some();
        let active = tournament.active();
        if !active.is_empty() && !active.into_iter().any(is_here) {
            tournament.ends_at = Some(end + passed);
        } else {
            tournament.keep(&mut self.context);
        }
    }

    fn arena_pairs(&self, tournament: &Tournament) -> Vec<Pair> {
        let waited = |entrant: &Entrant| {
            entrant.free_since.map_or(Duration::MAX, |since| self.context.now.saturating_sub(since))
        };
        let mut free = tournament.active();
        free.retain(|&place| {
            let entrant = &tournament.entrants[place];
            !entrant.playing
                && waited(entrant) >= tournament.head.pause
                && self
                    .free_conn(entrant, &tournament.head)
                    .is_some_and(|it| self.check_pace(it).is_ok())
        });
        if free.len() < 2 {
            return Vec::new();
        }
        free.sort_by_key(|&place| Reverse(waited(&tournament.entrants[place])));
        let others_will_come = tournament.has_games_in_progress();
        let waiter = |place: usize| {
            let entrant = &tournament.entrants[place];
            let takes_anyone = !others_will_come || waited(entrant) >= ARENA_PATIENCE;
            arena::Waiter { place, balance: entrant.entry.balance, takes_anyone }
        };
        arena::pair(&Vec::from_iter(free.into_iter().map(waiter)), &tournament.played())
    }

    fn start_pairs(&mut self, tournament: &mut Tournament, pairs: Vec<Pair>) {
        let head = tournament.head;
        for &(x, o) in &pairs {
            let seed = self.rng.u64(..);
            let opening = opened(head.rules, head.start, &[], seed).ok();
            let game = o.zip(opening).map(|(o, referee)| {
                let BySide { x, o } =
                    BySide { x, o }.map(|at| self.participant(&tournament.entrants[at], &head));
                let terms = Terms {
                    clock: Some(head.clock),
                    seed,
                    tournament: Some(head.id),
                    round: Some(head.round).filter(|&round| round > 0),
                    ..Terms::default()
                };
                self.start_game(GamePlan::new(referee, terms, [x, o], Side::X))
            });
            tournament.add_pairing((x, o.filter(|_| game.is_some())), game, &mut self.context);
        }
        if !pairs.is_empty() {
            tournament.keep(&mut self.context);
            tournament.announce(&mut self.context);
        }
    }

    fn participant(&self, entrant: &Entrant, head: &TournamentHead) -> Participant {
        let absent = || Participant::Absent(entrant.entry.member, entrant.entry.name.clone());
        self.free_conn(entrant, head).map_or_else(absent, Participant::Guest)
    }

    fn conns_of(&self, entrant: &Entrant) -> impl Iterator<Item = ConnId> {
        let member = Some(entrant.entry.member);
        let named = self.guests.named(&entrant.fold).take(MAX_DEVICES);
        named.filter(move |(_, guest)| guest.member == member).map(|(conn, _)| conn)
    }

    /// The connection that entered if it is free, or else the entrant's latest that is.
    fn free_conn(&self, entrant: &Entrant, head: &TournamentHead) -> Option<ConnId> {
        let free = self.conns_of(entrant).filter(|&conn| {
            let knows = self.context.readers.knows(conn);
            knows.can_read(head.rules, Some(head.start)) && !self.is_playing(&self.guests[conn])
        });
        free.max_by_key(|&conn| (Some(conn) == entrant.conn, conn))
    }

    pub(in crate::hub) fn send_standings(&mut self, id: TournamentId) {
        let Some(tournament) = self.tournaments.get(&id) else { return };
        let conns = tournament.entrants.iter().flat_map(|entrant| self.conns_of(entrant)).collect();
        let shown = tournament.shown(Detail::Present, &self.context);
        self.context.broadcast(conns, shown);
        self.tournaments.entry(id).and_modify(|tournament| tournament.rest(self.context.now));
        // Older ones are read from the register when they are asked for.
        let finished =
            self.tournaments.values().rev().filter(|tournament| tournament.is_finished());
        if let Some(old) = finished.map(|it| it.head.id).filter(|&it| it != id).nth(MAX_TOURNAMENTS)
        {
            self.tournaments.remove(&old);
        }
    }
}
