//! One player's puzzles under one rule set: a rating, and the puzzles that wait for them.

use inarow_protocol::Cell;
use serde::{Deserialize, Serialize};

use super::{Puzzle, Theme};

const FIRST_RATING: i32 = 900;
const RATINGS: std::ops::RangeInclusive<i32> = 400..=3000;
/// The most that one puzzle moves the rating: at first, and once it has settled.
const STAKES: (u32, u32) = (160, 50);
/// A failed puzzle comes back after so many others, or so many seconds.
const REST: (u32, u64) = (3, 3600);
/// A mistake whose puzzle is rated further above the player than this waits for them to get there.
const REACH: i32 = 600;
const MOST_WAITING: usize = 100;
const MOST_MET: usize = 1000;

/// A player's rating, and the puzzles that they have yet to solve.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Training {
    /// On the scale of the puzzles' ratings.
    pub rating: i32,
    /// The puzzles that were solved, or failed.
    pub tried: u32,
    /// The puzzles that were solved.
    pub solved: u32,
    /// The oldest first.
    waiting: Vec<Waiting>,
    /// The keys of the puzzles that were tried, the oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    met: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Waiting {
    puzzle: Puzzle,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed: Option<Failure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Failure {
    /// The count of puzzles tried, with this one.
    tried: u32,
    /// Seconds since 1970.
    at: u64,
}

impl Default for Training {
    fn default() -> Self {
        Self { rating: FIRST_RATING, tried: 0, solved: 0, waiting: Vec::new(), met: Vec::new() }
    }
}

impl Training {
    /// Puts a puzzle first in line, unless it waits already or has been tried.
    pub fn add(&mut self, puzzle: Puzzle) {
        let is_new = self.waiting.iter().all(|waiting| waiting.puzzle.moves != puzzle.moves);
        if is_new && !self.met.contains(&key(&puzzle)) {
            self.push(Waiting { puzzle, failed: None });
        }
    }

    /// The waiting puzzles of these themes whose time has come, in the order to pose them, each
    /// with whether it was failed before. `now` is in seconds since 1970.
    pub fn due(&self, themes: &[Theme], now: u64) -> impl Iterator<Item = (&Puzzle, bool)> {
        let has_rested = move |failed: Failure| {
            self.tried.saturating_sub(failed.tried) >= REST.0
                || now.saturating_sub(failed.at) >= REST.1
        };
        (self.waiting.iter().rev())
            .filter(move |it| themes.contains(&it.puzzle.theme))
            .filter(move |it| {
                it.failed.map_or(it.puzzle.rating <= self.rating.saturating_add(REACH), has_rested)
            })
            .map(|it| (&it.puzzle, it.failed.is_some()))
    }

    /// The rating to ask a new puzzle for: about one that is solved two times in three.
    pub(crate) fn next_rating(&self, seed: u64) -> i32 {
        self.rating.clamp(*RATINGS.start(), *RATINGS.end())
            + fastrand::Rng::with_seed(seed).i32(-300..=100)
    }

    /// Counts an attempt, and returns the change of rating. A second attempt changes none.
    pub fn note(&mut self, puzzle: &Puzzle, is_solved: bool, now: u64) -> i32 {
        let place = self.waiting.iter().position(|it| it.puzzle.moves == puzzle.moves);
        let was_failed = place.is_some_and(|place| self.waiting.remove(place).failed.is_some());
        let key = key(puzzle);
        let is_repeat = was_failed || self.met.contains(&key);
        self.met.retain(|&other| other != key);
        self.met.push(key);
        self.met.drain(..self.met.len().saturating_sub(MOST_MET));
        let (before, gap) = (self.rating, f64::from(puzzle.rating) - f64::from(self.rating));
        if !is_repeat {
            let stake = STAKES.0.saturating_sub(self.tried.saturating_mul(10)).max(STAKES.1);
            let surprise = f64::from(u8::from(is_solved)) - 1.0 / (1.0 + 10_f64.powf(gap / 400.0));
            let rating = before.saturating_add((f64::from(stake) * surprise).round() as i32);
            self.rating = rating.clamp(*RATINGS.start(), *RATINGS.end());
        }
        self.tried = self.tried.saturating_add(1);
        self.solved = self.solved.saturating_add(is_solved.into());
        if !is_solved {
            let failed = Some(Failure { tried: self.tried, at: now });
            self.push(Waiting { puzzle: puzzle.clone(), failed });
        }
        self.rating.saturating_sub(before)
    }

    fn push(&mut self, waiting: Waiting) {
        self.waiting.push(waiting);
        self.waiting.drain(..self.waiting.len().saturating_sub(MOST_WAITING));
    }
}

/// The same for a position however it came about. Keys are stored, so this must not change.
fn key(puzzle: &Puzzle) -> u32 {
    let stone = |(index, cell): (usize, &Cell)| [index as u8 % 2, cell.column(), cell.row()];
    let mut stones: Vec<_> = puzzle.moves.iter().enumerate().map(stone).collect();
    stones.sort_unstable();
    crc32fast::hash(stones.as_flattened())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_rated_once_and_once_solved_it_waits_no_more() {
        let [first, transposed] =
            [["a1", "a2", "b1", "b2"], ["b1", "b2", "a1", "a2"]].map(|moves| {
                let puzzle = serde_json::json!({"rules": "3,3,3", "moves": moves, "plies": 1,
                "solutions": ["c1"], "theme": "one", "rating": 900});
                serde_json::from_value::<Puzzle>(puzzle).unwrap()
            });
        let mut training = Training::default();
        assert_eq!(training.note(&first, true, 0), 80);
        training.add(first.clone());
        assert_eq!(training.due(&Theme::ALL, 0).count(), 0);
        assert_eq!([training.note(&first, true, 0), training.note(&transposed, false, 0)], [0, 0]);
    }
}
