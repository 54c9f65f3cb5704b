//! Puzzles: positions with a proven win, or a proven threat to meet.

mod answer;
mod maker;
#[cfg(test)]
mod tests;
mod theme;
mod training;

use inarow_engine::Value;
use inarow_protocol::{Cell, Game, Rules, Side};
use serde::{Deserialize, Serialize};

pub use self::answer::{Progress, Response};
pub use self::maker::Maker;
pub use self::theme::Theme;
pub use self::training::Training;
use crate::Coach;
use crate::line::play_out;
use crate::mistake::is_loss_nearer;
use crate::verdict::weigh;
use crate::weigher::{Weighed, Weigher, is_hopeless, is_loss, is_win};
use crate::words::moves_to_win;

/// A longer win is not one that a person can be asked to find.
const LONGEST_WIN: u16 = 25;
/// The plies of best play after a mistake in which a proof is looked for.
const MOST_TO_A_PROOF: usize = 11;

/// A position, and what the side to move is to do in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Puzzle {
    /// The rules.
    pub rules: Rules,
    /// The moves that lead to the position.
    pub moves: Vec<Cell>,
    /// The plies to the win, at most. In a defence, to the loss that threatens.
    pub plies: u16,
    /// First moves that are proven to win, though others may win too. In a
    /// defence, the move that holds.
    pub solutions: Vec<Cell>,
    /// What it is about.
    pub theme: Theme,
    /// The rating of a player who would solve it half of the time.
    pub rating: i32,
    /// The player's mistake, if it comes from their own game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played: Option<Cell>,
}

impl Puzzle {
    /// The puzzle in the move numbered `ply`, if that missed a proven win, or is proven to lose
    /// where another move holds. Where its loss is proven only some moves later, the puzzle is to
    /// punish it from there.
    pub(crate) fn from_mistake(coach: &mut Coach, game: &Game, ply: usize) -> Option<Self> {
        let (&cell, moves) = game.moves().get(..ply)?.split_last()?;
        let before = Game::from_moves(game.rules(), moves).ok()?;
        let (position, mut weigher) = (before.position(), coach.weigher());
        let verdict = weigh(&mut weigher, position, cell, false)?;
        let better = *verdict.better.first().filter(|_| verdict.grade.is_error())?;
        let puzzle = match (verdict.best, verdict.value) {
            // The move that was played would be accepted.
            (_, Value::Win { .. }) => return None,
            (Value::Win { .. }, value) if !is_loss_nearer(value, verdict.best) => {
                let puzzle = Self::win(&mut weigher, &before, (better, verdict.best))?;
                puzzle.with_wins_of(&weigher.ranking(position))
            }
            (_, Value::Loss { plies }) if !is_loss(weigher.worth(position, better)) => {
                Self::defence(&before, better, plies)
            }
            (_, value) if is_hopeless(value) => {
                let after = Game::from_moves(game.rules(), &game.moves()[..ply]).ok()?;
                Self::punishment(&mut weigher, after)?
            }
            _ => return None,
        };
        (!puzzle.solutions.contains(&cell)).then_some(Self { played: Some(cell), ..puzzle })
    }

    /// The game up to the puzzle's position, unless its moves are impossible or end the game.
    pub fn game(&self) -> Option<Game> {
        Game::from_moves(self.rules, &self.moves).ok().filter(|game| game.ending().is_none())
    }

    /// The side that is to solve it.
    pub fn side(&self) -> Side {
        Side::after(self.moves.len())
    }

    /// What to do, in a sentence.
    pub fn task(&self) -> String {
        let side = self.side();
        match (self.theme, self.played) {
            (Theme::Defence, None) => format!("{side} to play: every move loses but one."),
            (Theme::Defence, Some(cell)) => {
                format!("In your game {cell} lost by force. Find a defence for {side}.")
            }
            (_, None) => format!("{side} to play, and win within {}.", moves_to_win(self.plies)),
            (_, Some(cell)) if self.moves.contains(&cell) => {
                let moves = moves_to_win(self.plies);
                format!("Your {cell} leads to this. Punish it: as {side}, win within {moves}.")
            }
            (_, Some(cell)) => {
                let moves = moves_to_win(self.plies);
                format!("In your game you played {cell}. {side} could win within {moves}.")
            }
        }
    }

    /// The puzzle of a move, if that is proven to win soon enough.
    fn win(weigher: &mut Weigher<'_>, game: &Game, (first, value): Weighed) -> Option<Self> {
        let Value::Win { plies: plies @ ..=LONGEST_WIN } = value else { return None };
        let position = game.position();
        let (theme, rating) = theme::of_win(position, &play_out(weigher, position, first));
        let (rules, moves) = (game.rules(), game.moves().to_vec());
        Some(Self { rules, moves, plies, solutions: vec![first], theme, rating, played: None })
    }

    /// The first proven win for the side to move along best play.
    fn punishment(weigher: &mut Weigher<'_>, mut game: Game) -> Option<Self> {
        for turn in 0..MOST_TO_A_PROOF {
            let choice = weigher.first_choice(game.position())?;
            let is_block = game.position().would_win(choice.0, !game.turn()?);
            if turn % 2 == 0
                && !is_block
                && let Some(puzzle) = Self::win(weigher, &game, choice)
            {
                return Some(puzzle);
            }
            game.play(choice.0).ok()?;
        }
        None
    }

    fn defence(game: &Game, holds: Cell, plies: u16) -> Self {
        Self {
            rules: game.rules(),
            moves: game.moves().to_vec(),
            plies,
            solutions: vec![holds],
            theme: Theme::Defence,
            rating: theme::rating_of_length(plies.min(LONGEST_WIN)),
            played: None,
        }
    }

    fn with_wins_of(mut self, ranking: &[Weighed]) -> Self {
        let first = self.solutions[0];
        let wins = ranking.iter().filter(|&&(cell, value)| cell != first && is_win(value));
        self.solutions.extend(wins.map(|&(cell, _)| cell));
        self
    }
}
