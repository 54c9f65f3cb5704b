//! A game's moves, and when and how it ends.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Cell, MoveError, Position, Rules, Side, Variant};

/// Who won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// X won.
    X,
    /// O won.
    O,
    /// Nobody did.
    Draw,
}

impl Outcome {
    /// A win for this side.
    pub fn win_for(side: Side) -> Self {
        match side {
            Side::X => Self::X,
            Side::O => Self::O,
        }
    }

    /// The side that won, unless it was a draw.
    pub fn winner(self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self == Self::win_for(side))
    }
}

/// Why a game ended. It displays as it is written on the wire and in records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// A side made its line.
    Line,
    /// The side to move has no legal move, as when the board is full.
    Full,
    /// The loser resigned.
    Resign,
    /// The players agreed to a draw.
    Agreement,
    /// The loser ran out of time.
    Time,
    /// The loser left.
    Abandoned,
    /// The loser's program died.
    Crash,
    /// The loser made an illegal move, or a foul in renju.
    Illegal,
}

impl Reason {
    /// Whether the game was lost by a fault and not on the board.
    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::Time | Self::Abandoned | Self::Crash | Self::Illegal)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// Who won.
    pub result: Outcome,
    /// Why.
    pub reason: Reason,
    /// The winning cells, when a line decided it.
    pub line: Option<Vec<Cell>>,
}

/// A list of moves that no game could have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {ply}: {cause}")]
pub struct MovesError {
    /// The number of the first bad move, from 1.
    pub ply: usize,
    /// What is wrong with it.
    pub cause: MoveError,
}

/// The moves of one game, each checked against the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    position: Position,
    moves: Vec<Cell>,
    ending: Option<Ending>,
}

impl Game {
    /// A game on the empty board.
    pub fn new(rules: Rules) -> Self {
        Self { position: Position::new(rules), moves: Vec::new(), ending: None }
    }

    /// The game after these moves. The last may end it.
    pub fn from_moves(rules: Rules, moves: &[Cell]) -> Result<Self, MovesError> {
        let mut game = Self::new(rules);
        for (index, &cell) in moves.iter().enumerate() {
            game.play(cell).map_err(|cause| MovesError { ply: index + 1, cause })?;
        }
        Ok(game)
    }

    /// The rules of the game.
    pub fn rules(&self) -> Rules {
        self.position.rules()
    }

    /// The stones as they stand.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// The side to move, until the game is over.
    pub fn turn(&self) -> Option<Side> {
        self.ending.is_none().then(|| self.position.turn())
    }

    /// How the game ended on the board, once it has.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// The free cells that the side to move may not take; none once the game is over.
    pub fn forbidden(&self) -> Vec<Cell> {
        if self.ending.is_some() { Vec::new() } else { self.position.forbidden() }
    }

    /// Plays a move for the side to move. A refused move changes nothing. A foul is played, and
    /// loses: a [`Referee`](crate::Referee) refuses it.
    pub fn play(&mut self, cell: Cell) -> Result<(), MoveError> {
        let side = self.turn().ok_or(MoveError::GameOver(cell))?;
        let foul = self.position.foul(cell);
        self.position = self.position.after(cell)?;
        self.moves.push(cell);
        // A line comes first: the move that fills the board may also win.
        let line = self.position.line_through(cell, side);
        let (result, reason) = match line {
            Some(_) => (Outcome::win_for(side), Reason::Line),
            None if foul.is_some() => (Outcome::win_for(!side), Reason::Illegal),
            None if self.has_no_move() => (Outcome::Draw, Reason::Full),
            None => return Ok(()),
        };
        self.ending = Some(Ending { result, reason, line });
        Ok(())
    }

    /// Takes back the last move, and returns it.
    pub fn undo(&mut self) -> Option<Cell> {
        let cell = self.moves.pop()?;
        self.position.take_back(cell);
        self.ending = None;
        Some(cell)
    }

    fn has_no_move(&self) -> bool {
        self.moves.len() == self.rules().area()
            || self.rules().variant() == Variant::Renju
                && self.position.legal_cells().next().is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{format_moves, parse_moves};

    fn game(rules: &str, moves: &str) -> Result<Game, MovesError> {
        Game::from_moves(rules.parse().unwrap(), &parse_moves(moves).unwrap())
    }

    fn line(rules: &str, moves: &str) -> Option<String> {
        Some(format_moves(game(rules, moves).unwrap().ending()?.line.as_ref()?))
    }

    #[test]
    fn a_line_on_the_last_free_cell_wins() {
        assert_eq!(line("3,3,3", "a1 b2 c1 b1 b3 a2 c2 a3 c3").unwrap(), "c1 c2 c3");
    }

    #[test]
    fn a_longer_line_wins_and_none_wraps_round_the_edge() {
        let moves = "a8 m1 b8 n1 c8 o1 e8 a2 f8 b2";
        assert_eq!(line("gomoku", moves), None);
        assert_eq!(line("gomoku", &format!("{moves} d8")).unwrap(), "a8 b8 c8 d8 e8 f8");
    }

    #[test]
    fn nothing_is_forbidden_once_the_game_is_over() {
        let moves = "g8 a1 i8 b1 h7 c1 h9 d1";
        assert_eq!(format_moves(&game("renju", moves).unwrap().forbidden()), "h8");
        let lost = game("renju", &format!("{moves} o15 e1")).unwrap();
        assert_eq!((lost.position().forbidden().len(), lost.forbidden().len()), (1, 0));
    }

    #[test]
    fn a_bad_move_is_named() {
        for (moves, message) in [
            ("b2 b2", "move 2: b2 is already taken"),
            ("d1", "move 1: d1 is off the board, which runs from a1 to c3"),
            ("a1 a2 b1 b2 c1 c2", "move 6: the game is over before c2"),
        ] {
            assert_eq!(game("3,3,3", moves).unwrap_err().to_string(), message);
        }
    }

    #[test]
    fn tictactoe_has_its_known_number_of_games() {
        fn count(game: &mut Game, tally: &mut [u32; 3]) {
            if let Some(ending) = game.ending() {
                tally[ending.result as usize] += 1;
                return;
            }
            for cell in game.rules().cells() {
                if game.play(cell).is_ok() {
                    count(game, tally);
                    game.undo();
                }
            }
        }
        let mut tally = [0; 3];
        count(&mut Game::new(Rules::TICTACTOE), &mut tally);
        assert_eq!(tally, [131_184, 77_904, 46_080]);
    }
}
