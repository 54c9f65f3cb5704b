//! A tournament as it is shown: its standings with their tie-breaks, and its pairings.

use std::cmp::Reverse;

use inarow_protocol::v2::{self, Format, Stage};
use inarow_protocol::{Outcome, Side};

use super::{Tournament, round_robin};
use crate::hub::context::Context;
use crate::hub::saved::Pairing;
use crate::hub::timers::Timer;
use crate::limits::MAX_ARENA_GAMES_SHOWN;
use crate::rate::Moment;

/// How much of a tournament to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Head,
    /// The standings, and the round that is being played.
    Present,
    CrossTable,
}

/// Both in quarter points, so that they are whole numbers.
#[derive(Clone, Copy, Default)]
struct TieBreaks {
    buchholz: u32,
    sonneborn_berger: u32,
}

impl Tournament {
    pub(super) fn shown(&self, detail: Detail, context: &Context) -> v2::Tournament {
        let head = &self.head;
        let until = |moment: Moment| moment.saturating_sub(context.now).as_millis() as u64;
        let is_running = head.stage == Stage::Running;
        let next_round = context.timers.due(Timer::Pair(head.id)).filter(|_| !self.is_arena());
        let rounds = match head.format {
            Format::RoundRobin if is_running => {
                Some(head.round + round_robin::rounds_left(&self.active(), &self.played()))
            }
            Format::RoundRobin | Format::Swiss if self.is_finished() => Some(head.round),
            _ => head.rounds,
        };
        let shown = v2::Tournament::new(
            head.id,
            head.format,
            head.stage,
            head.round,
            head.rules,
            head.clock,
        )
        .entrants(self.active().len() as u32)
        .rounds(rounds)
        .start(head.start.unless_plain())
        .next_round_ms(next_round.map(until))
        .ends_in_ms(self.ends_at.filter(|_| is_running && !head.stopping).map(until))
        .stopping(is_running && head.stopping);
        if detail == Detail::Head {
            return shown;
        }
        let tie_breaks = self.tie_breaks();
        let order = self.ranking(&tie_breaks);
        let mut rank_of = vec![0; self.entrants.len()];
        order.iter().zip(0..).for_each(|(&place, rank)| rank_of[place] = rank);
        let players = order.iter().map(|&place| self.line(place, tie_breaks[place]));
        let older = if self.is_arena() {
            self.pairings.len().saturating_sub(MAX_ARENA_GAMES_SHOWN)
        } else {
            0
        };
        let is_present =
            |it: &Pairing| if self.is_arena() { !it.over } else { it.round == head.round };
        let pairings = (self.pairings.iter().enumerate())
            .filter(|&(at, it)| is_present(it) || (detail == Detail::CrossTable && at >= older))
            .map(|(_, it)| {
                let pairing = v2::Pairing::new(it.round, rank_of[it.x]).o(it.o.map(|o| rank_of[o]));
                pairing
                    .game(it.game)
                    .result(it.result)
                    .over(it.over)
                    .deserted(it.game.is_some_and(|game| context.deserted.contains(&game)))
            });
        shown.players(players.collect::<Vec<_>>()).pairings(pairings.collect::<Vec<_>>())
    }

    fn line(&self, place: usize, tie_breaks: TieBreaks) -> v2::Entrant {
        let (entrant, entry) = (&self.entrants[place], &self.entrants[place].entry);
        v2::Entrant::new(&entry.name, f64::from(entrant.half_points()) / 2.0)
            .wins(entry.wins)
            .draws(entry.draws)
            .losses(entry.losses)
            .buchholz(f64::from(tie_breaks.buchholz) / 4.0)
            .sonneborn_berger(f64::from(tie_breaks.sonneborn_berger) / 4.0)
            .kind(entry.kind)
            .withdrawn(entry.withdrawn)
            .missed(entry.missed)
    }

    /// An arena has none: its players have different numbers of games.
    fn tie_breaks(&self) -> Vec<TieBreaks> {
        let mut all = vec![TieBreaks::default(); self.entrants.len()];
        for pairing in self.pairings.iter().filter(|_| !self.is_arena()) {
            let (Some(o), Some(result)) = (pairing.o, pairing.result) else { continue };
            for (side, one, other) in [(Side::X, pairing.x, o), (Side::O, o, pairing.x)] {
                let half_points = match result {
                    Outcome::Draw => 1,
                    _ => 2 * u32::from(result.winner() == Some(side)),
                };
                all[one].buchholz += 2 * self.entrants[other].half_points();
                all[one].sonneborn_berger += half_points * self.entrants[other].half_points();
            }
        }
        all
    }

    /// The entrants best first, without those who withdrew before they were ever paired.
    fn ranking(&self, tie_breaks: &[TieBreaks]) -> Vec<usize> {
        let mut was_paired = vec![false; self.entrants.len()];
        for place in self.pairings.iter().flat_map(|it| [it.x].into_iter().chain(it.o)) {
            was_paired[place] = true;
        }
        let mut order: Vec<_> = (0..self.entrants.len()).collect();
        order.retain(|&place| {
            let entry = &self.entrants[place].entry;
            !entry.withdrawn || was_paired[place] || entry.wins + entry.draws + entry.losses > 0
        });
        order.sort_by_key(|&place| {
            let (entrant, ties) = (&self.entrants[place], tie_breaks[place]);
            let buchholz = if self.head.format == Format::Swiss { ties.buchholz } else { 0 };
            let merit =
                (entrant.half_points(), buchholz, ties.sonneborn_berger, entrant.entry.wins);
            (Reverse(merit), entrant.entry.losses, Reverse(entrant.entry.rating))
        });
        order
    }
}
