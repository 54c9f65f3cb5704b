//! What the server remembers of one player's study.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use inarow_coach::{Mistake, Puzzle, Theme, Training};
use inarow_protocol::v2::MistakeCount;
use inarow_protocol::{GameId, Rules};
use serde::{Deserialize, Serialize};

/// The sets of rules whose puzzles are remembered. One more takes the place of the least used.
const MAX_RULE_SETS: usize = 8;

/// A game is counted again only once this many others have been reviewed.
const MAX_REVIEWED: usize = 200;

/// A failed puzzle comes back after some others. The hub has no calendar to bring it back sooner.
const NO_TIME: u64 = 0;

#[derive(Debug)]
pub(crate) enum Note {
    /// A puzzle from the player's own game.
    Found(Puzzle),
    /// A puzzle is over, solved or not.
    Tried(Puzzle, bool),
    Reviewed(GameId, Vec<Mistake>),
}

/// It is stored as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Notebook {
    puzzles: BTreeMap<Rules, Training>,
    mistakes: BTreeMap<String, u32>,
    reviewed: VecDeque<GameId>,
}

impl Notebook {
    pub(crate) fn add(&mut self, note: Note) {
        match note {
            Note::Found(puzzle) => self.training(puzzle.rules).add(puzzle),
            Note::Tried(puzzle, is_solved) => {
                self.training(puzzle.rules).note(&puzzle, is_solved, NO_TIME);
            }
            Note::Reviewed(game, _) if self.reviewed.contains(&game) => {}
            Note::Reviewed(game, mistakes) => {
                self.reviewed.truncate(MAX_REVIEWED - 1);
                self.reviewed.push_front(game);
                for mistake in mistakes {
                    *self.mistakes.entry(mistake.name().into()).or_default() += 1;
                }
            }
        }
    }

    pub(crate) fn training(&mut self, rules: Rules) -> &mut Training {
        if self.puzzles.len() >= MAX_RULE_SETS
            && !self.puzzles.contains_key(&rules)
            && let Some((&least, _)) = self.puzzles.iter().min_by_key(|(_, it)| it.tried)
        {
            self.puzzles.remove(&least);
        }
        self.puzzles.entry(rules).or_default()
    }

    /// The first of the player's own and failed puzzles whose time has come.
    pub(crate) fn due(&self, rules: Rules) -> Option<Puzzle> {
        self.puzzles.get(&rules)?.due(&Theme::ALL, NO_TIME).next().map(|(puzzle, _)| puzzle.clone())
    }

    pub(crate) fn mistakes(&self) -> Vec<MistakeCount> {
        let counts = self.mistakes.iter().map(|(name, &count)| MistakeCount::new(name, count));
        let mut counts: Vec<_> = counts.collect();
        counts.sort_by_key(|it| Reverse(it.count));
        counts
    }
}
