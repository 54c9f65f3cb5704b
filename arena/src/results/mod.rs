//! From finished games to a summary: counts, Elo, ratings and the sequential test.

mod csv;
mod groups;
mod json;
mod ratings;
mod sample;
mod sprt;
mod tables;
mod tally;
mod text;

use inarow_records::SavedGame;

use self::ratings::Rating;
pub(crate) use self::sprt::Decision;
pub use self::sprt::Sprt;
pub(crate) use self::tables::Grid;
pub(crate) use self::tally::Tally;
pub(crate) use self::text::{counted, running_score};
use crate::LeftOut;

/// What some games show of their players.
pub struct Summary {
    tally: Tally,
    sprt: Option<Sprt>,
    /// By the tally's index.
    ratings: Vec<Rating>,
    /// Which matches it joins, in a sentence, if they are several.
    joined: Option<String>,
    left_out: Vec<LeftOut>,
}

impl Summary {
    pub(crate) fn new(tally: Tally, sprt: Option<Sprt>) -> Self {
        let ratings = ratings::fit(tally.player_count(), &tally.duels());
        Self { tally, sprt, ratings, joined: None, left_out: Vec::new() }
    }

    pub(crate) fn joining(self, joined: Option<String>) -> Self {
        Self { joined, ..self }
    }

    pub(crate) fn leaving_out(self, left_out: Vec<LeftOut>) -> Self {
        Self { left_out, ..self }
    }

    /// How many there are.
    pub fn games(&self) -> u64 {
        self.tally.games()
    }

    /// What a reader of the figures must be told, if they rest on few different games.
    pub fn warning(&self) -> Option<String> {
        let (repeats, pairs) = (self.tally.repeated_pairs, self.tally.pairs);
        self.tally.is_mostly_repeats().then(|| {
            format!(
                "{repeats} of {pairs} pairs of games REPEAT an earlier pair move for move, so no \
                 margin can be trusted and no test is decided. Give the match more openings"
            )
        })
    }

    /// The players' indices: two in their own order, and more with the highest rating first.
    fn ranking(&self) -> Vec<usize> {
        let mut order = self.tally.order();
        if order.len() > 2 {
            order.sort_by_key(|&index| (-10.0 * self.ratings[index].elo).round() as i64);
        }
        order
    }
}

/// What the loser did, in one word, if the game is a forfeit.
pub(crate) fn forfeit_kind(saved: &SavedGame) -> Option<String> {
    let reason = saved.reason().filter(|reason| reason.is_forfeit())?;
    Some(if saved.over_memory { "memory".into() } else { reason.to_string() })
}
