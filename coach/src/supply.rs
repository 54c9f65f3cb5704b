//! Where the next puzzle comes from: those that wait, the learner's games, or the bot's.

use std::collections::HashSet;

use inarow_protocol::{Cell, Game, GameId, Rules};

use crate::{Attempt, Coach, Findings, Maker, Note, Notebook, OwnGame, Puzzle, Theme};

/// The latest games in which a learner's mistakes are looked for.
pub const SEARCHED_GAMES: usize = 20;
/// For one puzzle, so many games are skimmed before the bot's games serve.
const SKIMS: usize = 2;
/// For one puzzle, so many leads are followed before the bot's games serve.
const LEADS: usize = 2;
/// After so many puzzles in a row that were posed already, the rules have no others.
const MOST_REPEATS: usize = 30;

/// The puzzles of one sitting. None is posed twice in it, unless it was failed.
#[derive(Clone, Debug)]
pub struct Supply {
    rules: Rules,
    themes: Vec<Theme>,
    rng: fastrand::Rng,
    /// The learner's games that have yet to be looked at, the newest last. None in a seeded series.
    games: Option<Vec<(OwnGame, Option<GameId>)>>,
    posed: HashSet<Vec<Cell>>,
    search: Search,
}

/// How far the search for the next puzzle has come.
#[derive(Clone, Debug, Default)]
struct Search {
    games: usize,
    skims: usize,
    leads: usize,
    maker: Option<Maker>,
    repeats: usize,
}

/// What one short step of the search has come to.
#[derive(Debug)]
pub enum Supplied {
    /// The next puzzle.
    Puzzle(Box<Attempt>),
    /// None yet. Add any note to the notebook, and take another step.
    NotYet(Option<Note>),
    /// The rules hold no further puzzle of these themes.
    Exhausted,
}

impl Supply {
    /// A series that depends on the seed alone, and climbs through the ratings.
    pub fn seeded(rules: Rules, themes: Vec<Theme>, seed: u64) -> Self {
        let (rng, posed) = (fastrand::Rng::with_seed(seed), HashSet::new());
        Self { rules, themes, rng, games: None, posed, search: Search::default() }
    }

    /// A series for one learner, with the newest of their `games` first. Those that they failed
    /// come first, then their own mistakes, and then puzzles a little below their rating.
    pub fn personal(
        rules: Rules,
        themes: Vec<Theme>,
        seed: u64,
        mut games: Vec<(OwnGame, Option<GameId>)>,
    ) -> Self {
        games.retain(|(own, _)| own.game.rules() == rules);
        games.reverse();
        Self { games: Some(games), ..Self::seeded(rules, themes, seed) }
    }

    /// The rules of its puzzles.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Whether it is a learner's own series of such puzzles.
    pub fn is_personal_for(&self, rules: Rules, themes: &[Theme]) -> bool {
        self.games.is_some() && self.rules == rules && self.themes == themes
    }

    /// The number of puzzles that it will not pose again.
    pub fn posed(&self) -> usize {
        self.posed.len()
    }

    /// Lets the puzzle come back in this sitting, if the learner failed it.
    pub fn take_back(&mut self, attempt: &Attempt) {
        if self.games.is_some() && attempt.is_solved() == Some(false) {
            self.posed.remove(&attempt.puzzle.moves);
        }
    }

    /// Takes one step towards the next puzzle. `now` is in seconds since 1970.
    pub fn step(&mut self, notebook: &Notebook, coach: &mut Coach, now: u64) -> Supplied {
        if self.games.is_some() && self.search.maker.is_none() {
            if let Some((own, id)) = self.game_to_skim(notebook) {
                let findings = Findings::skim(coach, &own);
                return Supplied::NotYet(findings.map(|it| Note::Findings(it, id)));
            }
            if let Some(attempt) = self.due(notebook, now) {
                return self.pose(attempt);
            }
            if self.search.leads < LEADS
                && let Some((moves, ply)) = self.newest_lead(notebook)
            {
                self.search.leads += 1;
                let game = Game::from_moves(self.rules, moves).ok();
                let puzzle = game.and_then(|game| Puzzle::from_mistake(coach, &game, ply));
                let (rules, moves) = (self.rules, moves.into());
                return Supplied::NotYet(Some(Note::Lead { rules, moves, ply, puzzle }));
            }
        }
        let mut maker = self.search.maker.take().unwrap_or_else(|| self.maker(notebook));
        if maker.has_given_up() || self.search.repeats >= MOST_REPEATS {
            return Supplied::Exhausted;
        }
        match maker.step(coach).and_then(|puzzle| Attempt::new(puzzle, false)) {
            Some(attempt) if !self.posed.contains(&attempt.puzzle.moves) => {
                return self.pose(attempt);
            }
            Some(_) => self.search.repeats += 1,
            None => {}
        }
        self.search.maker = Some(maker);
        Supplied::NotYet(None)
    }

    fn pose(&mut self, attempt: Attempt) -> Supplied {
        self.posed.insert(attempt.puzzle.moves.clone());
        self.search = Search::default();
        Supplied::Puzzle(Box::new(attempt))
    }

    fn game_to_skim(&mut self, notebook: &Notebook) -> Option<(OwnGame, Option<GameId>)> {
        loop {
            // The last game comes before the leads that older ones have left.
            let is_last_game = self.posed.is_empty() && self.search.games == 0;
            let lacks_leads = self.search.leads == 0 && self.newest_lead(notebook).is_none();
            if !(is_last_game || lacks_leads && self.search.skims < SKIMS) {
                return None;
            }
            let next = self.games.as_mut()?.pop()?;
            self.search.games += 1;
            if notebook.findings_of(&next.0).is_none() {
                self.search.skims += 1;
                return Some(next);
            }
        }
    }

    fn due(&self, notebook: &Notebook, now: u64) -> Option<Attempt> {
        let due = notebook.puzzles().get(&self.rules)?.due(&self.themes, now);
        due.filter(|(puzzle, _)| !self.posed.contains(&puzzle.moves))
            .find_map(|(puzzle, is_repeat)| Attempt::new(puzzle.clone(), is_repeat))
    }

    /// A game's moves, and the number of one that may make a puzzle.
    fn newest_lead<'a>(&self, notebook: &'a Notebook) -> Option<(&'a [Cell], usize)> {
        notebook.findings(self.rules).find_map(|it| Some((&it.moves[..], *it.leads.first()?)))
    }

    fn maker(&mut self, notebook: &Notebook) -> Maker {
        let rating = if self.games.is_some() {
            let training = notebook.puzzles().get(&self.rules).cloned().unwrap_or_default();
            training.next_rating(self.rng.u64(..))
        } else {
            650 + 100 * (self.posed.len() % 10) as i32
        };
        Maker::new(self.rules, &self.themes, rating, self.rng.u64(..))
    }
}
