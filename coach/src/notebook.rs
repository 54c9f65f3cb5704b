//! What the coach remembers of one learner: the mistakes in their latest games, and their puzzles.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use inarow_protocol::{Cell, GameId, Rules};
use serde::{Deserialize, Serialize};

use crate::{Findings, Mistake, OwnGame, Puzzle, Training};

/// The latest games whose mistakes are counted.
pub const COUNTED_GAMES: usize = 10;
/// The latest games whose findings are kept.
const KEPT_GAMES: usize = 50;

/// A change to a notebook. Two programs that share one each add their notes to the stored copy,
/// and so lose none of each other's.
#[derive(Clone, Debug)]
pub enum Note {
    /// A game was looked at. On a server it has a number.
    Findings(Findings, Option<GameId>),
    /// One of a game's leads was followed.
    Lead {
        /// The game's rules.
        rules: Rules,
        /// Its moves.
        moves: Vec<Cell>,
        /// The number of the move.
        ply: usize,
        /// What came of it.
        puzzle: Option<Puzzle>,
    },
    /// A puzzle was solved at the first try, or was not.
    Tried {
        /// Which.
        puzzle: Puzzle,
        /// Whether it was solved.
        is_solved: bool,
        /// When, in seconds since 1970.
        at: u64,
    },
}

/// A learner's notebook. It is stored as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Notebook {
    /// The one that was looked at last comes last.
    games: Vec<Findings>,
    puzzles: BTreeMap<Rules, Training>,
    #[serde(skip_serializing_if = "Option::is_none")]
    totals: Option<Totals>,
}

/// Mistakes that a database of format 2 had summed over these games, whatever their rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Totals {
    games: Vec<GameId>,
    mistakes: BTreeMap<Mistake, u32>,
}

impl Notebook {
    /// Takes a note in, and returns the points that it adds to the learner's puzzle rating.
    pub fn add(&mut self, note: Note) -> i32 {
        match note {
            Note::Findings(findings, game) => self.add_findings(findings, game),
            Note::Lead { rules, moves, ply, puzzle } => {
                let games =
                    self.games.iter_mut().filter(|it| it.rules == rules && it.moves == moves);
                games.for_each(|findings| findings.leads.retain(|&lead| lead != ply));
                if let Some(puzzle) = puzzle {
                    self.puzzles.entry(rules).or_default().add(puzzle);
                }
            }
            Note::Tried { puzzle, is_solved, at } => {
                return self.puzzles.entry(puzzle.rules).or_default().note(&puzzle, is_solved, at);
            }
        }
        0
    }

    /// Replaces a game's earlier findings, unless those are of the same moves and as thorough.
    fn add_findings(&mut self, mut findings: Findings, game: Option<GameId>) {
        // The totals have counted it already.
        if self.totals.as_ref().zip(game).is_some_and(|(it, game)| it.games.contains(&game)) {
            findings.mistakes.clear();
        }
        findings.game = game;
        let is_alike = |it: &Findings| it.is_of(findings.rules, &findings.moves, findings.you);
        let is_same = |it: &Findings| it.game.zip(game).map_or(is_alike(it), |(a, b)| a == b);
        let is_as_good = |it: &Findings| is_alike(it) && it.reviewed >= findings.reviewed;
        if self.games.iter().any(|other| is_same(other) && is_as_good(other)) {
            return;
        }
        self.games.retain(|other| !is_same(other));
        self.games.push(findings);
        self.games.drain(..self.games.len().saturating_sub(KEPT_GAMES));
    }

    /// What was found in a game, if it has been looked at.
    pub fn findings_of(&self, own: &OwnGame) -> Option<&Findings> {
        self.games.iter().find(|it| it.is_of(own.game.rules(), own.game.moves(), own.you))
    }

    /// The games under these rules that have been looked at, the latest first.
    pub fn findings(&self, rules: Rules) -> impl Iterator<Item = &Findings> {
        self.games.iter().rev().filter(move |it| it.rules == rules)
    }

    /// How often each kind of mistake comes in the first [`COUNTED_GAMES`] of these, the commonest
    /// first. Totals from an older database are added while there are fewer games than that.
    pub fn mistakes<'a>(&self, games: impl Iterator<Item = &'a Findings>) -> Vec<(Mistake, u32)> {
        let games: Vec<_> = games.take(COUNTED_GAMES).collect();
        let totals = self.totals.as_ref().filter(|_| games.len() < COUNTED_GAMES);
        let mut counts = totals.map(|it| it.mistakes.clone()).unwrap_or_default();
        for &kind in games.iter().flat_map(|findings| &findings.mistakes) {
            let count = counts.entry(kind).or_default();
            *count = count.saturating_add(1);
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts
    }

    /// The learner's puzzles under each rule set that they have had any of.
    pub fn puzzles(&self) -> &BTreeMap<Rules, Training> {
        &self.puzzles
    }

    /// Forgets the puzzles of the least used rule sets but `kept`, until at most so many are left.
    pub fn limit_rule_sets(&mut self, most: usize, kept: Rules) {
        while self.puzzles.len() > most
            && let Some((&least, _)) =
                self.puzzles.iter().filter(|it| *it.0 != kept).min_by_key(|it| it.1.tried)
        {
            self.puzzles.remove(&least);
        }
    }
}

impl Note {
    /// The rules that it is about.
    pub fn rules(&self) -> Rules {
        match self {
            Self::Findings(findings, _) => findings.rules,
            Self::Lead { rules, .. } => *rules,
            Self::Tried { puzzle, .. } => puzzle.rules,
        }
    }
}

#[cfg(test)]
mod tests {
    use inarow_protocol::Side;

    use super::Mistake::{MissedWin, WeakMove};
    use super::*;

    fn found(rules: Rules, number: usize, reviewed: bool, mistakes: &[Mistake]) -> Note {
        let (moves, mistakes) = (Vec::from_iter(rules.cell_at(number)), mistakes.into());
        let findings =
            Findings { game: None, rules, moves, you: Side::X, reviewed, mistakes, leads: vec![] };
        Note::Findings(findings, Some(GameId(number as u64)))
    }

    fn counts(notebook: &Notebook, rules: Rules) -> Vec<(Mistake, u32)> {
        notebook.mistakes(notebook.findings(rules))
    }

    #[test]
    fn mistakes_are_counted_over_the_latest_games_of_one_rule_set() {
        let mut notebook = Notebook::default();
        notebook.add(found(Rules::GOMOKU, 0, true, &[MissedWin]));
        notebook.add(found(Rules::RENJU, 1, true, &[MissedWin]));
        for number in (2..12).chain(2..12) {
            notebook.add(found(Rules::GOMOKU, number, true, &[WeakMove]));
        }
        assert_eq!(counts(&notebook, Rules::GOMOKU), [(WeakMove, 10)]);
        assert_eq!(counts(&notebook, Rules::RENJU), [(MissedWin, 1)]);
    }

    #[test]
    fn a_game_is_known_by_its_number_and_not_by_its_moves() {
        let mut notebook = Notebook::default();
        for (game, moves, kind) in [(1, 0, MissedWin), (1, 5, WeakMove), (2, 5, WeakMove)] {
            let Note::Findings(findings, _) = found(Rules::GOMOKU, moves, true, &[kind]) else {
                panic!()
            };
            notebook.add(Note::Findings(findings, Some(GameId(game))));
        }
        assert_eq!(counts(&notebook, Rules::GOMOKU), [(WeakMove, 2)]);
    }

    #[test]
    fn a_game_in_the_totals_is_counted_once_however_often_it_is_looked_at() {
        let mistakes = [(MissedWin, 3), (WeakMove, 2)];
        let totals = Some(Totals { games: vec![GameId(1)], mistakes: mistakes.into() });
        let mut notebook = Notebook { totals, ..Notebook::default() };
        for (reviewed, kinds) in [(false, &[MissedWin][..]), (true, &[MissedWin, WeakMove])] {
            notebook.add(found(Rules::GOMOKU, 1, reviewed, kinds));
            assert_eq!(counts(&notebook, Rules::GOMOKU), mistakes);
        }
        for number in 2..11 {
            notebook.add(found(Rules::GOMOKU, number, true, &[]));
        }
        assert_eq!(counts(&notebook, Rules::GOMOKU), []);
    }
}
