//! Where the next puzzle comes from: those that wait, the player's games, or the bot's.

use std::collections::HashSet;

use inarow_coach::{Maker, Puzzle, Theme};
use inarow_engine::{Engine, Limits};
use inarow_protocol::{Cell, Game, Rules};
use inarow_records::SavedGame;

use crate::sparring::history;
use crate::sparring::notebook::{self, Notebook};

/// How many games, and how many of their mistakes, are looked at before the bot's games serve.
const SKIMS: usize = 2;
const LEADS: usize = 2;
/// After so many puzzles in a row that were posed already, the rules have no others.
const MOST_REPEATS: usize = 30;

pub(super) struct Supply {
    pub(super) rules: Rules,
    themes: Vec<Theme>,
    rng: fastrand::Rng,
    /// The player's latest games under the rules, the newest last.
    games: Vec<SavedGame>,
    posed: HashSet<Vec<Cell>>,
}

impl Supply {
    pub(super) fn new(rules: Rules, themes: Vec<Theme>, seed: u64, games: Vec<SavedGame>) -> Self {
        Self { rules, themes, rng: fastrand::Rng::with_seed(seed), games, posed: HashSet::new() }
    }

    /// The next puzzle for the player, with whether they have failed it before.
    pub(super) fn personal(
        &mut self,
        notebook: &mut Notebook,
        engine: &mut Engine,
        limits: &Limits,
    ) -> Option<(Puzzle, bool)> {
        let mut skims = 0;
        // The last game comes before the leads that older ones have left.
        let mut is_last_game = self.posed.is_empty();
        while std::mem::take(&mut is_last_game)
            || skims < SKIMS && self.newest_lead(notebook).is_none()
        {
            let Some(game) = self.games.pop() else { break };
            if notebook.findings_of(&game).is_none() {
                skims += 1;
                let findings = notebook::skim(engine, &game);
                notebook.change(|pages| findings.iter().for_each(|it| pages.add(it.clone())));
            }
        }
        for _ in 0..LEADS {
            if self.due(notebook).is_none() {
                self.follow_lead(notebook, engine, limits);
            }
        }
        if let Some((puzzle, is_repeat)) = self.due(notebook) {
            self.posed.insert(puzzle.moves.clone());
            return Some((puzzle, is_repeat));
        }
        let training = notebook.pages().puzzles.get(&self.rules).cloned().unwrap_or_default();
        let rating = training.next_rating(self.rng.u64(..));
        Some((self.made(rating, engine, limits)?, false))
    }

    /// The next of a series that depends on the seed alone, and climbs through the ratings.
    pub(super) fn seeded(&mut self, engine: &mut Engine, limits: &Limits) -> Option<Puzzle> {
        self.made(650 + 100 * (self.posed.len() % 10) as i32, engine, limits)
    }

    /// Lets a puzzle be posed again in this sitting.
    pub(super) fn take_back(&mut self, puzzle: &Puzzle) {
        self.posed.remove(&puzzle.moves);
    }

    fn due(&self, notebook: &Notebook) -> Option<(Puzzle, bool)> {
        let mut due = notebook.pages().puzzles.get(&self.rules)?.due(&self.themes, history::now());
        let is_sound = |it: &Puzzle| it.game().is_some() && !it.solutions.is_empty();
        due.find(|&(it, _)| is_sound(it) && !self.posed.contains(&it.moves))
            .map(|(puzzle, is_repeat)| (puzzle.clone(), is_repeat))
    }

    /// A game's moves, and the number of one that may make a puzzle.
    fn newest_lead(&self, notebook: &Notebook) -> Option<(Vec<Cell>, usize)> {
        let mut games = notebook.pages().games.iter().rev().filter(|it| it.rules == self.rules);
        games.find_map(|findings| Some((findings.moves.clone(), *findings.leads.first()?)))
    }

    fn follow_lead(&self, notebook: &mut Notebook, engine: &mut Engine, limits: &Limits) {
        let Some((moves, ply)) = self.newest_lead(notebook) else { return };
        let game = Game::from_moves(self.rules, &moves).ok();
        let puzzle = game.and_then(|game| Puzzle::from_mistake(engine, &game, ply, limits));
        notebook.change(|pages| {
            let games = pages.games.iter_mut().filter(|findings| findings.moves == moves);
            games.for_each(|findings| findings.leads.retain(|&lead| lead != ply));
            let training = pages.puzzles.entry(self.rules).or_default();
            puzzle.iter().for_each(|puzzle| training.add(puzzle.clone()));
        });
    }

    fn made(&mut self, rating: i32, engine: &mut Engine, limits: &Limits) -> Option<Puzzle> {
        let mut maker = Maker::new(self.rules, &self.themes, rating, self.rng.u64(..));
        let mut repeats = 0;
        while !maker.has_given_up() && repeats < MOST_REPEATS {
            match maker.step(engine, limits) {
                Some(puzzle) if self.posed.insert(puzzle.moves.clone()) => return Some(puzzle),
                Some(_) => repeats += 1,
                None => {}
            }
        }
        None
    }
}
