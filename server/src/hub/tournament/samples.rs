//! Tournaments for the tests of scores and pairings.

use std::collections::VecDeque;

use inarow_protocol::Outcome;
use inarow_protocol::v2::{Format, Stage, TournamentId};

use super::{Entry, Pairing, SavedTournament, TournamentHead};

impl SavedTournament {
    /// A running tournament with no games yet, whose players are in the order of their ratings.
    pub(super) fn sample(format: Format, players: usize) -> Self {
        let terms = inarow_protocol::v2::CreateTournament::new(format).clock("60".parse().ok());
        let head = super::terms::checked_head(TournamentId(1), &terms, Default::default()).unwrap();
        let entry = |at: usize| Entry {
            name: format!("p{at}"),
            rating: 2000 - at as i32,
            ..Entry::default()
        };
        let (head, entries) =
            (TournamentHead { stage: Stage::Running, ..head }, (0..players).map(entry).collect());
        Self { head, entries, pairings: VecDeque::new() }
    }

    /// Adds a finished game or a bye to the current round.
    pub(super) fn add(
        &mut self,
        x: usize,
        o: Option<usize>,
        result: Option<Outcome>,
    ) -> &mut Pairing {
        let (round, result) = (self.head.round, result.filter(|_| o.is_some()));
        self.pairings.push_back(Pairing { round, x, o, result, over: true, ..Pairing::default() });
        self.pairings.back_mut().unwrap()
    }
}
