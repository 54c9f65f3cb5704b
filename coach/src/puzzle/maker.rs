//! Finds puzzles in quick games of the bot against itself.

use fastrand::Rng;
use inarow_engine::{Engine, Limits, Value};
use inarow_protocol::{Game, Level, Rules, Side};

use super::theme::rating_of_length;
use super::{Puzzle, Theme};
use crate::weigher::{Weighed, Weigher, is_loss, is_win, scaled};
use crate::{Coach, tactics};

/// The shares of a search's limits that a move of a game gets, the look for a win in each of its
/// positions, and the look for other solutions.
const FOR_A_MOVE: f64 = 0.003;
const FOR_A_LOOK: f64 = 0.014;
const FOR_SOLUTIONS: f64 = 0.15;
/// The players' levels, in tenths. Weak ones leave short wins, and stronger ones long ones.
const LEVELS: std::ops::RangeInclusive<u8> = 14..=34;
const LONGEST_GAME: usize = 100;
/// After so many positions with no puzzle, the rules are taken to have none of the kind.
const MOST_POSITIONS: usize = 12_000;
/// How far from the rating asked for a puzzle may be, for each game that has been played.
const LEEWAY: i32 = 150;
const TRIES_A_GAME: usize = 4;
/// A puzzle has at most so many moves that win or nearly do, or there is nothing to find.
const MOST_SOLUTIONS: usize = 3;
const NEARLY_WON: f64 = 0.85;
/// The expected score that the only defence must keep.
const HOLDS: f64 = 0.15;

/// The search for one puzzle. The same arguments find the same puzzle.
#[derive(Clone, Debug)]
pub struct Maker {
    rules: Rules,
    themes: Vec<Theme>,
    rating: i32,
    rng: Rng,
    games: i32,
    positions: usize,
}

/// A position that may make a puzzle, with what one quick search made of it.
struct Lead {
    game: Game,
    choice: Weighed,
    /// The length of the win, or of the loss that followed.
    plies: u16,
}

impl Maker {
    /// Looks for a puzzle of one of the themes, with about this rating.
    pub fn new(rules: Rules, themes: &[Theme], rating: i32, seed: u64) -> Self {
        let themes = themes.iter().copied().filter(|theme| theme.fits(rules)).collect();
        Self { rules, themes, rating, rng: Rng::with_seed(seed), games: 0, positions: 0 }
    }

    /// Whether further steps are not worth taking.
    pub fn has_given_up(&self) -> bool {
        self.themes.is_empty() || self.positions >= MOST_POSITIONS
    }

    /// Plays one game, and returns the puzzle in it if there is one.
    pub fn step(&mut self, Coach { engine, limits }: &mut Coach) -> Option<Puzzle> {
        self.games += 1;
        let mut leads = self.play(engine, limits);
        leads.sort_by_key(|lead| rating_of_length(lead.plies).abs_diff(self.rating));
        let mut tries = 0;
        for lead in leads {
            let Some(puzzle) = self.draft(engine, &lead, limits) else { continue };
            let proven = match puzzle.theme {
                Theme::Defence => only_defence(engine, &lead.game, limits),
                _ => with_solutions(engine, &lead.game, puzzle, limits),
            };
            tries += 1;
            if proven.is_some() || tries == TRIES_A_GAME {
                return proven.filter(|it| self.is_wanted(it) && !limits.stop.is_raised());
            }
        }
        None
    }

    fn play(&mut self, engine: &mut Engine, limits: &Limits) -> Vec<Lead> {
        let (for_a_move, for_a_look) = (scaled(limits, FOR_A_MOVE), scaled(limits, FOR_A_LOOK));
        let level = Level::from_tenths(self.rng.u8(LEVELS) & !1).unwrap_or(Level::MIN);
        // Only a side that fails to block leaves a win in one.
        let is_careless = self.themes == [Theme::One]
            || self.themes.contains(&Theme::One) && self.rating < rating_of_length(2) + LEEWAY;
        let level = if is_careless { Level::MIN } else { level };
        let (mut game, mut leads, mut last) = (Game::new(self.rules), Vec::new(), None);
        while game.ending().is_none() && game.moves().len() < LONGEST_GAME {
            self.positions += 1;
            let position = *game.position();
            if self.themes == [Theme::Trap] {
                leads.extend(trap_after(&game, engine, &for_a_look));
            }
            let look = engine.choose(&position, Level::MAX, 0, &for_a_look);
            let Some(look) = look else { break };
            // Best play from a win on keeps the positions sharp, and makes one of every length.
            let played = if is_careless || !is_win(look.value) && !is_loss(look.value) {
                engine.choose(&position, level, self.rng.u64(..), &for_a_move)
            } else {
                None
            };
            let lead = Lead { game: game.clone(), choice: (look.cell, look.value), plies: 0 };
            if let Value::Win { plies } = look.value {
                leads.extend(last.take().map(|held: Lead| Lead { plies: plies + 1, ..held }));
                // A block that is forced is nothing to find.
                if plies == 1 || !position.would_win(look.cell, !position.turn()) {
                    leads.push(Lead { plies, ..lead });
                }
            } else {
                last = (!is_loss(look.value)).then_some(lead);
            }
            if limits.stop.is_raised() || game.play(played.map_or(look.cell, |it| it.cell)).is_err()
            {
                break;
            }
        }
        leads
    }

    /// The puzzle that a lead would make, before the costly part of its proof, if it is wanted.
    fn draft(&self, engine: &mut Engine, lead: &Lead, limits: &Limits) -> Option<Puzzle> {
        let puzzle = match lead.choice.1 {
            Value::Win { .. } if self.themes == [Theme::Defence] => return None,
            _ if self.themes == [Theme::Trap] && lead.game.turn() == Some(Side::X) => return None,
            Value::Win { .. } => {
                let limits = scaled(limits, FOR_A_LOOK);
                Puzzle::win(&mut Weigher::new(engine, &limits), &lead.game, lead.choice)?
            }
            _ => Puzzle::defence(&lead.game, lead.choice.0, lead.plies),
        };
        Some(puzzle).filter(|puzzle| self.is_wanted(puzzle))
    }

    fn is_wanted(&self, puzzle: &Puzzle) -> bool {
        self.themes.contains(&puzzle.theme)
            && (puzzle.rating - self.rating).abs() <= LEEWAY * self.games
    }
}

/// A game seldom holds a trap, so X is also made to walk into one beside the game.
fn trap_after(game: &Game, engine: &mut Engine, limits: &Limits) -> Option<Lead> {
    tactics::steps_into_a_trap(game.position()).into_iter().find_map(|cell| {
        let mut game = game.clone();
        game.play(cell).ok()?;
        let look = engine.choose(game.position(), Level::MAX, 0, limits)?;
        let Value::Win { plies } = look.value else { return None };
        let is_trap = tactics::is_trap(game.position(), look.cell);
        is_trap.then_some(Lead { game, choice: (look.cell, look.value), plies })
    })
}

fn with_solutions(
    engine: &mut Engine,
    game: &Game,
    puzzle: Puzzle,
    limits: &Limits,
) -> Option<Puzzle> {
    let ranking = Weigher::new(engine, &scaled(limits, FOR_SOLUTIONS)).ranking(game.position());
    let strong = ranking.iter().filter(|(_, value)| value.expected_score() >= NEARLY_WON).count();
    (strong <= MOST_SOLUTIONS && 2 * strong <= ranking.len()).then(|| puzzle.with_wins_of(&ranking))
}

/// The puzzle of a position in which every legal move but one is proven to lose.
fn only_defence(engine: &mut Engine, game: &Game, limits: &Limits) -> Option<Puzzle> {
    let (position, shorter) = (game.position(), scaled(limits, FOR_SOLUTIONS));
    let ranking = Weigher::new(engine, &shorter).ranking(position);
    let [(holds, _), (_, Value::Loss { plies }), ..] = ranking[..] else { return None };
    let value = Weigher::new(engine, limits).worth(position, holds);
    if value.expected_score() < HOLDS || is_win(value) {
        return None;
    }
    let shortest = scaled(limits, FOR_A_LOOK);
    let mut weigher = Weigher::new(engine, &shortest);
    (position.legal_cells().filter(|&cell| ranking.iter().all(|&(near, _)| near != cell)))
        .all(|far| is_loss(weigher.worth(position, far)))
        .then(|| Puzzle::defence(game, holds, plies))
}
