//! The positions that a check asks: all of a small board's, a sample, or the user's own.

use std::collections::HashSet;
use std::path::Path;

use fastrand::Rng;
use inarow_protocol::{Game, Rules};

use super::judge::{Judge, NODES_TO_ASK, NODES_TO_JUDGE, Question, wins_at_once};
use crate::{Control, bad_input};

pub(super) const MAX_POSITIONS: u32 = 1_000_000;
/// On a board with no more cells every position is asked, unless a sample is wanted.
const TINY_BOARD: usize = 9;
const DEFAULT_SAMPLE: usize = 500;
/// How many positions are drawn for each that is wanted, before the sample is left short.
const TRIES: usize = 20;
/// With gravity, at most one position in so many is lost, or has a win at once.
const FEW: usize = 5;

/// Where a check's positions come from.
pub(super) enum Positions {
    /// From games under these rules: so many, or by default as many as suit the board.
    Made(Rules, Option<usize>),
    /// From the user.
    Given(Vec<Game>),
}

impl Positions {
    /// The rules that a player must at least be able to play.
    pub(super) fn rules(&self) -> Option<Rules> {
        match self {
            Self::Made(rules, _) => Some(*rules),
            Self::Given(games) => games
                .iter()
                .map(Game::rules)
                .min_by_key(|rules| rules.run() == 5 && !rules.has_gravity()),
        }
    }

    pub(super) fn questions(&self, seed: u64, control: &Control) -> anyhow::Result<Vec<Question>> {
        let mut judge = Judge::new(control);
        let mut questions = Vec::new();
        match *self {
            Self::Made(rules, None) if rules.area() <= TINY_BOARD => {
                for game in every(rules) {
                    questions.extend(judge.question(&game, NODES_TO_JUDGE));
                }
            }
            Self::Made(rules, wanted) => {
                let (wanted, mut seen) = (wanted.unwrap_or(DEFAULT_SAMPLE), HashSet::new());
                let mut random = Rng::with_seed(seed);
                let drawn = std::iter::repeat_with(|| any(rules, &mut random)).take(TRIES * wanted);
                for game in drawn.filter(|game| seen.insert(*game.position())) {
                    if questions.len() == wanted || control.is_halted() {
                        break;
                    }
                    // Where every move loses none is wrong, and with gravity that is half of all.
                    let tells = |it: &Question| {
                        !rules.has_gravity() || !it.is_lost() || questions.len().is_multiple_of(FEW)
                    };
                    questions.extend(judge.question(&game, NODES_TO_ASK).filter(tells));
                }
            }
            Self::Given(ref games) => {
                for game in games {
                    questions.extend(judge.question(game, NODES_TO_JUDGE));
                }
                if let left_out @ 1.. = games.len() - questions.len() {
                    control.warn(format!(
                        "positions that are over, or too hard to solve, are left out: {left_out}"
                    ));
                }
            }
        }
        if questions.is_empty() && !control.is_halted() {
            return Err(bad_input("there is no position that the solver can judge"));
        }
        Ok(questions)
    }
}

pub(super) fn read(path: &Path, rules: Rules) -> anyhow::Result<Vec<Game>> {
    let mut games = Vec::new();
    for line in inarow_records::lines(path)? {
        let line = line?;
        let at_line =
            |cause| bad_input(format!("{}, line {}: {cause}", path.display(), line.number));
        if games.len() == MAX_POSITIONS as usize {
            return Err(at_line(format!("a file may hold at most {MAX_POSITIONS} positions")));
        }
        let game = inarow_records::parse_position(&line.text, rules);
        games.push(game.map_err(|cause| at_line(cause.to_string()))?);
    }
    Ok(games)
}

/// One game for each unfinished position, those with the fewest stones first.
fn every(rules: Rules) -> Vec<Game> {
    let (mut games, mut seen, mut next) = (vec![Game::new(rules)], HashSet::new(), 0);
    while let Some(game) = games.get(next).cloned() {
        for cell in game.position().free_cells() {
            let mut child = game.clone();
            if child.play(cell).is_ok() && child.turn().is_some() && seen.insert(*child.position())
            {
                games.push(child);
            }
        }
        next += 1;
    }
    games
}

/// An unfinished game of random moves. They keep near each other, so that they make threats.
fn any(rules: Rules, random: &mut Rng) -> Game {
    const MOST_STONES: usize = 50;
    let mut game = Game::new(rules);
    let stones = random.usize(..rules.area().min(MOST_STONES));
    for _ in 0..10 * stones {
        let cell = match random.choice(game.moves()) {
            _ if rules.has_gravity() => game.position().landing(random.u8(..rules.width())),
            Some(near) => near.offset(random.i8(-2..=2), random.i8(-2..=2)),
            None => rules.cell_at(random.usize(..rules.area())),
        };
        // Random discs soon leave a win that nobody takes, and then any program finds the move.
        let may_leave_a_win =
            !rules.has_gravity() || game.moves().len() + 1 == stones && stones.is_multiple_of(FEW);
        let is_wrong = |game: &Game| {
            game.turn().is_none_or(|side| !may_leave_a_win && wins_at_once(game, side))
        };
        if cell.is_some_and(|cell| game.play(cell).is_ok()) && is_wrong(&game) {
            game.undo();
        }
        if game.moves().len() == stones {
            break;
        }
    }
    game
}
