//! Wins, draws and losses by name.

use std::cmp::Reverse;
use std::collections::HashMap;

use inarow_protocol::{BySide, Outcome, Side, Standing};

use crate::limits::{MAX_STANDINGS, MAX_TOP};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Score {
    wins: u64,
    draws: u64,
    losses: u64,
}

impl Score {
    fn column(&mut self, side: Side, result: Outcome) -> &mut u64 {
        match result.winner() {
            Some(winner) if winner == side => &mut self.wins,
            Some(_) => &mut self.losses,
            None => &mut self.draws,
        }
    }

    /// Best first: a win is worth two draws, and fewer losses break a tie.
    fn rank(self) -> (Reverse<u64>, u64) {
        (Reverse(2 * self.wins + self.draws), self.losses)
    }
}

#[derive(Debug, Default)]
pub(super) struct Standings(HashMap<String, Score>);

impl Standings {
    pub(super) fn count(&mut self, names: BySide<&str>, result: Outcome) {
        // Names cost nothing to make up, so the worse half is forgotten when there are too many.
        if self.0.len() >= MAX_STANDINGS {
            let best = self.best(MAX_STANDINGS / 2);
            *self = best.into_iter().collect();
        }
        for side in Side::BOTH {
            *self.0.entry(names[side].to_owned()).or_default().column(side, result) += 1;
        }
    }

    /// Takes back a result that was counted.
    pub(super) fn discount(&mut self, names: BySide<&str>, result: Outcome) {
        for side in Side::BOTH {
            let Some(score) = self.0.get_mut(names[side]) else { continue };
            let column = score.column(side, result);
            *column = column.saturating_sub(1);
            if *score == Score::default() {
                self.0.remove(names[side]);
            }
        }
    }

    pub(super) fn top(&self) -> Vec<Standing> {
        self.best(MAX_TOP)
    }

    fn best(&self, count: usize) -> Vec<Standing> {
        let mut all: Vec<_> = self.0.iter().map(|(name, score)| (score.rank(), name)).collect();
        if count < all.len() {
            all.select_nth_unstable(count);
            all.truncate(count);
        }
        all.sort_unstable();
        let standing = |(_, name): (_, &String)| {
            let Score { wins, draws, losses } = self.0[name];
            Standing { name: name.clone(), wins, draws, losses }
        };
        all.into_iter().map(standing).collect()
    }
}

impl FromIterator<Standing> for Standings {
    fn from_iter<I: IntoIterator<Item = Standing>>(standings: I) -> Self {
        let entry = |Standing { name, wins, draws, losses }| (name, Score { wins, draws, losses });
        Self(standings.into_iter().map(entry).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_names_take_bounded_memory_and_the_best_stay() {
        let mut standings = Standings::default();
        for number in 0..2 * MAX_STANDINGS {
            standings.count(BySide { x: "ada", o: &number.to_string() }, Outcome::X);
            assert!(standings.0.len() <= MAX_STANDINGS + 1);
        }
        let top = standings.top();
        assert_eq!((top.len(), top[0].name.as_str(), top[0].wins), (MAX_TOP, "ada", 20_000));
    }
}
